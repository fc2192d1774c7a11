"""The numbers of `recap`: the weights that a captured head gives to the opening question."""

from attnviz.lesson.computed.attention import Run
from attnviz.lesson.measured import verdicts
from attnviz.lesson.measured.opening_question import Opening
from attnviz.lesson.model import Pronoun
from attnviz.lesson.words import plain_form
from attnviz.notation.rich import Content, token
from attnviz.notation.tables import Table


class CapturedAnswer:
    """The weights with which one head answers the opening question.

    `answers` holds the place of the expected word if the head found it, and is empty otherwise.
    """

    def __init__(self, pronoun: Pronoun) -> None:
        self._pronoun, self._opening = pronoun, Opening.answered(pronoun)
        opening = self._opening
        self.follow = opening.follow
        self.answers = [] if opening.answer is None else [opening.answer]
        self.weights = Table.of(opening.weights, opening.axis(), role="weight", decimals=3)

    def asks_about(self, run: Run) -> bool:
        """Whether a run follows the same word through the same sentence, punctuation aside."""
        opening = self._opening
        ours, theirs = (
            [
                (word, i == follow)
                for i, word in enumerate(map(plain_form, words))
                if any(map(str.isalnum, word))
            ]
            for words, follow in ((opening.words, opening.follow), (run.tokens, run.follow))
        )
        return ours == theirs

    @property
    def has_both_kinds(self) -> bool:
        """Whether the lesson has a head with the causal mask, and a head without it."""
        return len({it.causal for it in self._pronoun.captures}) > 1

    @property
    def facts(self) -> dict[str, Content]:
        opening, rest = self._opening, verdicts.WEIGHT(1 - self.weights.values.sum())
        return {
            "asked": token(opening.words[self.follow], "focus"),
            "found": bool(self.answers),
            **Opening.doubts(self._pronoun),
            "authored": not opening.model,
            "parked": rest.printed > 0,
            "rest": rest,
            "top": [verdicts.WEIGHT(opening.weights[i]) for i in self.answers],
            "answer": [token(opening.words[i], bold=True) for i in self.answers],
            "model": token(opening.model.rpartition("/")[2]),
        }
