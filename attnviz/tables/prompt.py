"""A real model's guesses after its prompt, and after that prompt is cut short or changed."""

from collections.abc import Sequence

import regex

from attnviz.lesson.measured.inspection import Guess, Inspection, Variation
from attnviz.lesson.measured.token_text import readable
from attnviz.notation.arithmetic import per_cent
from attnviz.notation.axes import Axis
from attnviz.notation.numbers import Notation
from attnviz.notation.rich import Content, Rich, Span, plain, rich, token
from attnviz.notation.tables import Table
from attnviz.tables.head import Names
from attnviz.tables.senses import model_name

QUIMBLE = "We named the robot Quimble. Everyone liked Qu"  # whose name is known to be made up
COPIED, LAST = "attended", "focus"  # the colours of the token to be copied, and of the last token
SMALLEST_GPT_2 = 12, 768  # its blocks and its width
LISTED = 5  # of the likeliest tokens
NEGLIGIBLE = 0.0005  # a chance that would be printed as 0 per cent


def in_per_cent(chance: float) -> Rich:
    """A chance in per cent, without the sign. Near 0 or 100 it is “< 0.1” or “> 99.9”."""
    if chance < NEGLIGIBLE:
        return rich("< ", Notation(1)(0.1))
    if chance >= 1 - NEGLIGIBLE:
        return rich("> ", Notation(1)(99.9))
    return rich(per_cent(Notation()(chance)))


def said_in_per_cent(names: Names, chance: float) -> Rich:
    """Like `in_per_cent`, but with “under” and “over” in words, for use in a sentence."""
    *bound, number = in_per_cent(chance)
    return rich([names("under" if chance < 0.5 else "over"), " "] if bound else "", number)


def quoted(text: str, role: str | None = None) -> Span:
    """A token as a sentence quotes it."""
    return token(readable(text), role)


def answer_role(inspection: Inspection) -> str:
    """The answer's colour, which matches its copy in the prompt if there is one."""
    return "weight" if inspection.copied is None else COPIED


def is_fetched(inspection: Inspection) -> bool:
    """Whether heads look at the answer's copy, and its chance more than halves without them."""
    half = inspection.answer.probability / 2
    return inspection.has_copying_head and inspection.ablations[-1].answer_probability < half


def prompt_facts(inspection: Inspection) -> dict[str, Content]:
    """Placeholders and outcomes that all the chapters on a real model's prompt share."""
    name, sizes = model_name(inspection.model), inspection.sizes
    return {
        "name": name,
        "smallest": name.text == "GPT-2" and (sizes.blocks, sizes.d_model) == SMALLEST_GPT_2,
        "guess": quoted(inspection.answer.token, answer_role(inspection)),
        "last": quoted(inspection.tokens[-1], LAST),
        "quimble": inspection.prompt == QUIMBLE and inspection.repeats,
    }


def guesses_table(guesses: Sequence[Guess], prompt: str = "") -> Table:
    """A column of chances. If a guess continues the prompt's last word, its label shows both."""
    ending = regex.search(r"(?<!\S)\p{Latin}{1,12}\Z", prompt)

    def label(text: str) -> Rich:
        carries_on = ending and regex.fullmatch(r"\p{Ll}+", text)
        return rich(token(ending[0], "muted") if ending and carries_on else "", quoted(text))

    rows = Axis(len(guesses), [label(it.token) for it in guesses])
    return Table.of([it.probability for it in guesses], rows, role="weight")


def _shared_start(one: str, other: str) -> int:
    """How many characters two texts have in common at their start."""
    shortest = min(len(one), len(other))
    return next((place for place in range(shortest) if one[place] != other[place]), shortest)


class PromptTables:
    """A real model's guesses after its prompt, and the ranges of characters to colour in it."""

    def __init__(self, names: Names, inspection: Inspection) -> None:
        self._names, self._it = names, inspection
        # The pieces stand alone here, because joined to “Qu”, one of the built-in ones is rude.
        self.guesses = guesses_table(inspection.next[:LISTED])

    def guesses_after(self, changed: Variation) -> Table:
        return guesses_table(changed.next[:LISTED], changed.prompt)

    def guesses_and_answer(self, changed: Variation) -> tuple[Table, int]:
        """The likeliest tokens after a changed prompt, and the row of the original answer.

        That answer is added at the end if it is not among them.
        """
        guesses, answer = changed.next[:LISTED], self._it.answer.token
        if answer not in [it.token for it in guesses]:
            guesses = [*guesses, Guess(answer, changed.answer_probability)]
        return guesses_table(guesses, changed.prompt), [it.token for it in guesses].index(answer)

    def ending(self, text: str) -> range:
        """The characters of the prompt's last token, if this text ends with them too."""
        last = self._it.prompt[self._it.spans[-1][0] :]
        return range(len(text) - len(last) * text.endswith(last), len(text))

    def copy(self) -> range:
        """The characters of the answer's copy in the prompt."""
        return range(0) if self._it.copied is None else range(*self._it.spans[self._it.copied])

    def change(self, other: Variation) -> range:
        """The characters of another prompt that differ. A changed copy is included whole."""
        old, new = self._it.prompt, other.prompt
        start = _shared_start(old, new)
        stop = len(new) - _shared_start(old[start:][::-1], new[start:][::-1])
        if start in (copy := self.copy()):
            return range(copy.start, max(stop, copy.stop + len(new) - len(old)))
        return range(start, stop)

    def shortened_facts(self, shortened: Variation) -> dict[str, Content]:
        before, after = self._it.answer.probability, shortened.answer_probability
        listed, favourite = {it.token for it in shortened.next[:LISTED]}, shortened.next[0]
        is_quimble = self._it.prompt == QUIMBLE and favourite.probability < 0.1
        return {
            "old_chance": said_in_per_cent(self._names, before),
            "new_chance": said_in_per_cent(self._names, after),
            "favourite": quoted(favourite.token),
            "sentence": self._it.prompt == QUIMBLE and shortened.prompt == "Everyone liked Qu",
            "nowhere": after < NEGLIGIBLE and shortened.answer_rank > LISTED,
            "falls": after < before,
            "steady": plain(in_per_cent(before)) == plain(in_per_cent(after)),
            "quirk": is_quimble and "irk" in listed,
            "unmoved": favourite.token == self._it.answer.token,
        }

    def other_facts(self, other: Variation) -> dict[str, Content]:
        """Facts that compare the guess after a changed prompt with the original guess."""
        it, favourite = self._it, other.next[0]
        pairs = zip(it.tokens, other.tokens, strict=False)
        swaps = [(old, new) for old, new in pairs if old != new]
        is_swap = len(it.tokens) == len(other.tokens) and len(swaps) == 1
        is_quandor = (it.prompt, other.prompt) == (QUIMBLE, QUIMBLE.replace("imble", "andor"))
        return {
            "old": quoted(swaps[0][0]) if is_swap else "",
            "new": quoted(swaps[0][1], COPIED) if is_swap else "",
            "favourite": quoted(favourite.token, COPIED if it.follows_the_change else "weight"),
            "chance": said_in_per_cent(self._names, favourite.probability),
            "quandor": is_quandor,
            "swapped": is_swap,
            "new_name": is_quandor and it.follows_the_change,
            "follows": it.follows_the_change,
            "unmoved": favourite.token == it.answer.token,
        }
