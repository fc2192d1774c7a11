"""Which words of the source each word of a translation attends to."""

from dataclasses import replace

from attnviz.lesson.computed.cross import Cross
from attnviz.notation.axes import Axis
from attnviz.notation.rich import rich
from attnviz.script.facts import leaders, mostly
from attnviz.tables.block import CrossTables
from attnviz.tables.head import Names

# The one example that the narration can translate, and the word that each of its words looks at.
ENGLISH = ["the", "black", "cat", "sleeps"]
FRENCH = {"le": "cat", "chat": "black", "noir": "sleeps"}
LAST_FRENCH = "dort"


class TranslationTables(CrossTables):
    """A translation's cross-attention. `looks_at` has the source word that each word weighs most.

    `is_french` holds if the words and their attention match `FRENCH`, and no number is random.
    """

    def __init__(self, names: Names, cross: Cross) -> None:
        super().__init__(names, cross)
        rows = self.weights.values
        self.looks_at = [leaders(row, self.weights.notation)[0] for row in rows]
        looks = [cross.source.tokens[j] for j in self.looks_at]
        self.is_french = (
            [*zip(cross.tokens, looks, strict=True)] == [*FRENCH.items()]
            and cross.source.tokens == ENGLISH
            and cross.follow == len(rows) - 1
            and not any(cross.origin.values())
            and all(mostly(row.max()) for row in rows)
        )

    @property
    def with_next(self) -> Axis:
        """The words that are written, and then a place for the one that is still to come."""
        words = self.words
        labels = [*words.labels, rich(LAST_FRENCH if self.is_french else "…")]
        keep = [*words.keep, *(i + 1 for i in words.keep)]
        return replace(words, length=len(labels), labels=labels, keep=keep, followed=None)

    @property
    def as_one_text(self) -> Axis:
        """The source and then the words that are written, with the last of those followed."""
        labels = [it.name(i) for it in (self.source_words, self.words) for i in range(it.length)]
        last = len(labels) - 1
        return Axis(len(labels), labels, [0, last], last)
