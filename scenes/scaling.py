"""Why scores are divided by √d_k: dot products of wide vectors spread out."""

import math
from functools import cached_property

import numpy as np

from attnviz.core import Array, sample_spread
from attnviz.stage import (
    MAIN,
    STAGE,
    Chart,
    Drawable,
    ExampleTables,
    Gap,
    Histogram,
    LessonScene,
    Notation,
    NumberLine,
    Rich,
    RunTables,
    Size,
    Table,
    Tempo,
    facts,
    keyed,
    write,
)

SHADES = {2: "faint", 64: "muted", 512: "ink"}  # the widths that are sampled
REACH = 3.6  # standard deviations on either side of 0


class Scaling(LessonScene):
    def construct(self) -> None:
        run = self.walkthrough
        t, d_k, sharpness = RunTables(self.label, run), run.head.d_k, run.passage.sharpness
        sharpening = facts.sharpening(sharpness)

        self.beat("question", d_k=d_k).show(t.scores.ringed(), formula=self.label("formula"))
        self.small_example()

        far = REACH * math.sqrt(max(SHADES))
        self.beat("spread", count=len(self.samples[min(SHADES)][0]))
        names = {width: self.label("width", d_k=width) for width in SHADES}
        self.show(self.spreads(names, self.label("axis"), far, divided=False), tempo=Tempo.SLOW)
        axis = self.beat("divide").label("axis")
        for reach in (far, REACH):
            self.show(self.spreads(names, axis, reach), tempo=Tempo.SLOW)
        self.beat("coincide", narrowest=min(SHADES))
        self.show(self.spreads(names, axis, REACH, together=True), tempo=Tempo.SLOW)

        unchanged = math.isclose(sharpness, math.sqrt(d_k))
        self.beat("matrix", d_k=d_k, unchanged=unchanged, **sharpening)
        self.show(t.scores.ringed(), "→", t.scaled.bare.ringed().empty).fill(t.scaled)
        self.work(t.scaled.worked(run.follow, t.favourite))
        self.beat("ranking", flat=sharpness == 0).show(led(t.scores), "→", led(t.scaled.bare))
        self.beat("formula", **sharpening).show(t.scaled.ringed(), formula=self.label("formula"))

    def small_example(self) -> None:
        t, d_k = ExampleTables(self.label, self.example), self.example.d_k
        self.beat("example", d_k=d_k, root=Notation(4, short=True)(math.sqrt(d_k)), unit=d_k == 1)
        before, row = t.scores.across(0).named(self.label("heading_score")), t.head.scores[0]
        after = t.scaled.across(0).named(self.label("divided"))
        self.show(Chart.of(MAIN, before, None)).show(Chart.of(MAIN, before, after, reach=row))
        self.work(after.worked(int(np.abs(row).argmax())))

    @cached_property
    def samples(self) -> dict[int, tuple[Array, Array]]:
        return {d_k: sample_spread(self.seed, d_k) for d_k in SHADES}

    def spreads(
        self,
        names: dict[int, Rich],
        axis: Rich,
        reach: float,
        *,
        divided: bool = True,
        together: bool = False,
    ) -> Drawable:
        legend, plot = STAGE.columns(1, 4)
        *lanes, foot = plot.rows(2, 2, 2, 1, gap=Gap.TIGHT)
        ruler = NumberLine(foot, reach, axis)
        figure: list[Drawable] = [ruler]
        for (d_k, shade), lane in zip(SHADES.items(), lanes, strict=True):
            samples = self.samples[d_k][divided]
            box = plot._replace(bottom=lanes[-1].bottom) if together else lane
            extent = REACH * (1 if divided else math.sqrt(d_k))
            name, note = legend._replace(top=lane.top, bottom=lane.bottom).rows(1, 1)
            measured = self.label("measured", spread=Notation()(samples.std()))
            figure += [
                keyed(Histogram(box, ruler, samples, extent, shade), "samples", d_k),
                write(name, names[d_k], size=Size.LARGE, align="left"),
                write(note, measured, size=Size.BODY, align="left"),
            ]
        return figure


def led(table: Table) -> Table:
    leaders = [facts.leaders(row) for row in table.values]
    return table.lit(lambda i, j: j in leaders[i])
