"""The sentence that opens the lesson: the numbers shown for it, and the facts for its wording."""

from attnviz.lesson.computed.attention import trace_passage
from attnviz.lesson.measured.opening_question import Opening
from attnviz.lesson.model import Pronoun
from attnviz.lesson.words import PRONOUNS, plain_form
from attnviz.notation.direction import quoted
from attnviz.notation.rich import Content, joined, token
from attnviz.notation.tables import Table

LONGEST_QUESTION = 4  # words
ENTRIES = 3  # of each word's vector


class HookTables:
    """The opening sentence and its question. A word is given by its place in `opening.words`.

    `meant` is the candidate that the followed word stands for, if the lesson says, and `rival` is
    another candidate. `reworded` is the sentence with an ending that makes it stand for the rival,
    or is empty if there is no such ending.
    """

    def __init__(self, pronoun: Pronoun) -> None:
        self.capture = capture = next(iter(pronoun.captures), None)
        self.opening = opening = Opening.of(pronoun)
        self.words, self.last = opening.words, len(opening.stem)
        self.meant: int | None
        if capture:  # a word's numbers are the model's own: the value of its first piece
            expected = () if capture.expect is None else capture.words.pieces(capture.expect)
            meant = (i for i in opening.candidates if opening.starts[i] in expected)
            self.meant, vectors = next(meant, None), [capture.v[i] for i in opening.starts]
        else:
            assert pronoun.passage
            self.meant, vectors = opening.candidates[0], trace_passage(pronoun.passage).x.tolist()
        self.numbers = Table.of(
            [vector[:ENTRIES] for vector in vectors], opening.axis(), decimals=1
        )
        self.rival = next((i for i in opening.candidates if i != self.meant), None)
        self.reworded: list[str] = []
        if opening.endings and self.meant is not None and self.rival is not None:
            self.reworded = [*opening.stem, opening.endings[self.rival]]
            self.reworded += self.words[self.last + 1 :]

    def facts(self) -> dict[str, Content]:
        """Placeholders and outcomes for every beat."""
        forms, follow = [*map(plain_form, self.words)], self.opening.follow
        rest = [word for word in self.words[follow + 1 :] if any(map(str.isalnum, word))]
        described = 1 < len(rest) <= LONGEST_QUESTION and rest[0] in ("is", "was")
        nouns = [i for i in (self.meant, self.rival) if i is not None]
        return {
            "sentence_text": self._quotation(),
            "pronoun": forms[follow] in PRONOUNS,
            "described": forms[follow] == "it" and described,
            "description": joined(" ", map(token, rest)),
            "known": self.meant is not None and self.rival is not None,
            "definite": all(i > 0 and forms[i - 1] == "the" for i in nouns),
            "flips": bool(self.reworded),
            "new_ending": [token(word, bold=True) for word in self.reworded[self.last :][:1]],
            "two": len(self.opening.candidates) == 2,
        }

    def _quotation(self) -> Content:
        """The whole sentence, since the question cannot be answered from a part of it."""
        words = self.capture.sentence.split() if self.capture else self.words
        return quoted(joined(" ", map(token, words))), "." * words[-1][-1:].isalnum()
