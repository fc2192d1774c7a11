"""Writes a lesson about one sentence, in which a made-up head finds what one word means."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from string import Template

from attnviz.builtin import CONFIG
from attnviz.errors import InputError
from attnviz.lesson.file.fields import MAX_TOKENS, check_text, checked_token
from attnviz.lesson.measured.capture import Capture
from attnviz.lesson.measured.verdicts import unread_ending
from attnviz.lesson.words import PRONOUNS, locate, matches, plain_form, without_punctuation

OTHER_EXAMPLES = ("meaning", "training", "contexts", "senses", "sharpness")
MEANT, RIVAL, FOLLOWED = [2, -0.3, 0], [-0.3, 2, 0], [0.3, 0.3, 1]
# The other words get a little of each feature, so that no row of the grid is all zeros.
FILLERS = ([0.1, -0.2, 0], [-0.2, 0.1, 0], [0.1, -0.1, 0], [-0.2, -0.1, 0], [-0.1, -0.2, 0])


@dataclass(frozen=True)
class OwnExample:
    """A sentence, and the places in it of the followed word, the one it means, and a rival."""

    tokens: list[str]
    follow: int
    meant: int
    rival: int
    axes: list[str]  # what the meant word is, and what the rival is

    @classmethod
    def of(
        cls, sentence: str, follow: str, meant: str, rival: str, axes: str | None
    ) -> "OwnExample":
        """Read the options of `attnviz init`. Each word may be given by its position instead."""
        check_text("--sentence", sentence)
        tokens = sentence.split()
        if len(tokens) < 3:
            raise InputError("--sentence: needs at least three words.")
        _check_tokens("--sentence", tokens)
        options = {"--follow": follow, "--means": meant, "--not": rival}
        places = [locate(word, tokens, option) for option, word in options.items()]
        forms = [*map(plain_form, tokens)]
        if len({forms[place] for place in places}) < len(places):
            raise InputError("--follow, --means and --not need three different words.")
        if len(copies := matches(follow, forms)) > 1:
            raise InputError(
                f"--follow: the sentence has “{follow}” more than once. Give its position "
                f"instead: {' or '.join(str(place + 1) for place in copies)}."
            )
        tokens, places = _with_punctuation_apart(tokens, places)
        if len(tokens) > MAX_TOKENS:
            raise InputError(f"--sentence: has {len(tokens)} tokens. The limit is {MAX_TOKENS}.")
        names = [f"{tokens[place]}-like" for place in places[1:]]
        return cls(tokens, places[0], places[1], places[2], names if axes is None else _axes(axes))

    def lesson(self, file: str, capture: Capture | None = None, capture_file: str = "") -> str:
        """The text of the lesson file. A `capture` gives it a chapter on a real model."""
        word = self.tokens[self.follow]
        words = [self.tokens[self.meant], self.tokens[self.rival]]
        is_repeated = len(matches(word, self.tokens)) > 1
        values = {
            "title": f"What does “{word}” mean?",
            "drop": [*OTHER_EXAMPLES, *_beats_without_evidence(capture)],
            "words": words,
            "captures": [capture_file] if capture else [],
            "sentence": " ".join(self.tokens),
            "follow": self.follow + 1 if is_repeated else word,
            "features": [*self.axes, "a pronoun" if plain_form(word) in PRONOUNS else "itself"],
            "axes": self.axes,
            "asker": word,
        }
        typed = {key: _typed(value) for key, value in values.items()}
        if not capture:
            typed["captures"] += ' # no model was asked. With one, take "pronoun" out of `drop`'
        ending = "" if capture else 'parts.evidence.title = "Back to the question"\n'
        template = Template((CONFIG / "example_template.toml").read_text(encoding="utf-8"))
        return template.substitute(
            typed, file=_typed(file)[1:-1], ending=ending, embeddings=self._embeddings()
        )

    def _embeddings(self) -> str:
        """A line for each different word, with the three that matter first."""
        chosen = {self.meant: MEANT, self.rival: RIVAL, self.follow: FOLLOWED}
        rows: dict[str, Sequence[float]] = {
            plain_form(self.tokens[place]): row for place, row in chosen.items()
        }
        others = [it for it in dict.fromkeys(map(plain_form, self.tokens)) if it not in rows]
        rows |= zip(others, cycle(FILLERS))
        return "\n".join(
            f"{word if re.fullmatch('[a-z0-9_-]+', word) else _typed(word)} = {row}"
            for word, row in rows.items()
        )


def _with_punctuation_apart(words: list[str], places: list[int]) -> tuple[list[str], list[int]]:
    """The tokens, and the new places of the chosen words, which have to be quoted on their own.

    Punctuation after one of those becomes a token of its own. The final stop is left out.
    """
    tokens: list[str] = []
    starts = []
    for place, word in enumerate([*words[:-1], without_punctuation(words[-1])]):
        stem = without_punctuation(word) if place in places else word
        starts.append(len(tokens))
        tokens += filter(None, [stem, word[len(stem) :]])
    return tokens, [starts[place] for place in places]


def _axes(text: str) -> list[str]:
    check_text("--axes", text)
    names = [" ".join(name.split()) for name in text.split(",")]
    if len(names) != 2 or not all(names) or names[0] == names[1]:
        raise InputError(
            "--axes: needs two different names with a comma between them, as in "
            '--axes "alive,a place". The first describes --means, and the second --not.'
        )
    _check_tokens("--axes", names)
    return names


def _check_tokens(option: str, tokens: Sequence[str]) -> None:
    try:
        for token in tokens:
            checked_token(token)
    except ValueError as error:
        raise InputError(f"{option}: {error}") from error


def _beats_without_evidence(capture: Capture | None) -> list[str]:
    """The beats of `pronoun` that one capture, or none, cannot play. No other may promise them."""
    if capture is None:
        return ["pronoun"]
    return ["pronoun.carried"] + ["pronoun.blind"] * (unread_ending(capture) is None)


def _typed(value: object) -> str:
    """Text, a number or a list on one line. JSON writes these as TOML does."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")
