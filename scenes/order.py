"""Without positions or a mask, shuffling the words only shuffles the result."""

from collections.abc import Sequence

from attnviz.core import draw_shuffle
from attnviz.lesson import Run
from attnviz.stage import (
    MAIN,
    Box,
    Drawable,
    LessonScene,
    RunTables,
    Size,
    Tempo,
    arithmetic,
    facts,
    lay_out,
    rich,
    sentence_of,
    write,
)

SHUFFLES = 8  # are tried, since one may only swap two copies of a word
NAMES = ("original", "shuffled")


def shuffle_of(words: Sequence[str]) -> list[int]:
    return max(
        (draw_shuffle(seed, len(words)) for seed in range(SHUFFLES)),
        key=lambda order: sum(words[i] != word for i, word in zip(order, words, strict=True)),
    )


class Order(LessonScene):
    def construct(self) -> None:
        run = self.walkthrough.but(causal=False, positions="none")
        order = shuffle_of(run.passage.entries)
        plain, placed = ([it, it.reordered(order)] for it in (run, run.but(positions="sinusoidal")))

        self.beat("plain").show(self.figure(MAIN, run, "original"))
        self.beat("shuffle", single=len(order) == 1).show(self.both(plain), tempo=Tempo.SLOW)
        self.beat("same").compare(plain)

        changed = facts.compare(*(it.head.output[it.follow] for it in placed)).differing
        self.beat("positions", changed=bool(changed)).show(self.both(placed), tempo=Tempo.SLOW)
        self.compare(placed)

    def both(self, runs: Sequence[Run]) -> Drawable:
        return [*map(self.figure, MAIN.columns(1, 1), runs, NAMES)]

    def figure(self, box: Box, run: Run, name: str) -> Drawable:
        """A sentence over its weights and outputs."""
        top, body = box.rows(1, 6.5)
        t = RunTables(self.label, run, keep=[run.follow])
        heading = rich(self.label(name), "   ", role="muted"), sentence_of(run)
        tables = lay_out(body, [t.weights.ringed(), t.output.bare.ringed()])
        return [write(top, heading, size=Size.BODY, bold=True, lines=2), tables]

    def compare(self, runs: Sequence[Run]) -> None:
        """Set the followed word's two outputs against each other."""
        rows = [run.head.output[run.follow] for run in runs]
        found = facts.compare(*rows)
        one, other = (arithmetic.vector([*map(found.notation, it)], "focus", room=3) for it in rows)
        sign = "≠" if found.differing else "=" if found.exact else "≈"
        self.conclude(self.label("output_of"), ":   ", one, f"   {sign}   ", other)
