"""The beats of `mlp` in which a neuron that says “and” is built by hand."""

from dataclasses import replace

from attnviz.illustrations.activation import NeuronSketch, TotalAxis
from attnviz.illustrations.clue_sheet import ClueSheet
from attnviz.notation.rich import plain, rich
from attnviz.stage import BlockScene, Content, Tempo
from attnviz.stage import figures as fig
from attnviz.tables.clue_square import bias, bystander, made_up_square
from attnviz.tables.clues import Clues
from attnviz.tables.mlp import curve

REACH = 2.4  # of the axis that the neuron stands on
LIFT, SIDEWAYS = 0.5, 0.25  # the slopes of the flat sheet, and of the one that is added to it


class HandMadeNeuron:
    """Plays its beats on the chapter's `scene`, with the chapter's placeholders and outcomes."""

    def __init__(self, scene: BlockScene, clues: Clues | None, values: dict[str, Content]) -> None:
        self.scene, self.clues, self.values, self.label = scene, clues, values, scene.label
        cases = [self.label(it) for it in ("neither", "either", "both")]
        self.square = made_up_square(scene.block, clues, cases)
        self.axis = TotalAxis(-REACH, REACH, self.label("score"))

    def play(self) -> None:
        self.count_the_clues()
        self.bend()
        self.push()
        self.take_the_bend_away()

    def sketch(self) -> NeuronSketch:
        """The neuron, as far as its bias."""
        clues = [self.label(it) for it in ("first_input", "second_input")]
        return NeuronSketch(clues, self.label("point"), bias=self.label("sketch_bias", bias=bias()))

    def named_steps(self, sheet: ClueSheet) -> list[fig.Part]:
        """The sides of a square, named after the two clues."""
        return [sheet.steps(n, name) for n, name in enumerate(self.sketch().clues)]

    def folded(self, *views: str, way: float = 0) -> ClueSheet:
        return ClueSheet(self.square, self.axis, views, way, cut=1, fold=1, fires=True)

    @staticmethod
    def whole(sheet: ClueSheet) -> list[fig.Shown]:
        return [sheet, sheet.steps(0), sheet.steps(1), sheet.names()]

    def count_the_clues(self) -> None:
        scene = self.scene
        scene.beat("evidence", **self.values)
        scene.show(replace(self.sketch(), bias=""), tempo=Tempo.STEADY)

        def biased(share: float) -> fig.Shown:
            square, cut = self.square.biased(share), min(1, 4 * share)
            sheet = ClueSheet(square, self.axis, ["square"], cut=cut, fires=share == 1)
            amount = sheet.note(self.label("sketch_bias", bias=bias(share)), -1, 0, "mlp")
            return sheet, self.named_steps(sheet), sheet.names(numbered=True), amount

        bare = ClueSheet(self.square.biased(0), self.axis, ["square"])
        scene.cue("try").show(bare, bare.names(), self.named_steps(bare), tempo=Tempo.STEADY)
        scene.cue("totals")
        scene.show(bare, bare.names(numbered=True), self.named_steps(bare), tempo=Tempo.QUICK)
        scene.cue("bias").show(biased(0), tempo=Tempo.QUICK).vary(biased, 0, 1)

    def bend(self) -> None:
        def tilting(way: float) -> fig.Shown:
            return self.whole(replace(self.folded("square", "slant", way=way), fold=0))

        def folding(fold: float) -> fig.Shown:
            sheet = replace(self.folded("slant"), fold=fold)
            return self.whole(sheet), sheet.pushes, sheet.note(self.label("silence"), -1, -1)

        def edge_on(way: float) -> fig.Shown:
            return self.whole(self.folded("slant", "side", way=way))[:-1]

        scene, totals, axis = self.scene, self.square.totals, self.axis
        scene.beat("bend", **self.values).show(tilting(0), tempo=Tempo.QUICK / 2)
        scene.vary(tilting, 0, 1, 1.2 * Tempo.SLOW)
        scene.cue("zero").show(folding(0), tempo=Tempo.STEADY)
        scene.cue("fires").vary(folding, 0, 1, 1.2 * Tempo.SLOW)
        scene.cue("called").show(edge_on(0), tempo=Tempo.QUICK / 2)
        scene.vary(edge_on, 0, 1, 1.2 * Tempo.SLOW)
        line = axis.curve(*curve("relu", axis.low, axis.high))
        marks = axis.cases(totals), axis.dots(totals, self.square.passed("relu"))
        names = axis.curve_name(self.label("passed")), axis.remark(self.label("called"), -1, "mlp")
        scene.show(axis, line, marks, names, tempo=Tempo.QUICK)

    def push(self) -> None:
        def turning(way: float) -> fig.Shown:
            sheet = self.folded("slant", "turned", way=way)
            return self.whole(sheet), sheet.pushes, sheet.note(self.label("forwards"), -1, 1, "mlp")

        scene, sketch = self.scene, replace(self.sketch(), bends=True, push=self.label("its_push"))
        scene.beat("push", **self.values).clear_stage().show(sketch, tempo=Tempo.STEADY)
        scene.cue("harder").show(turning(0), tempo=Tempo.QUICK).vary(turning, 0, 1)

    def take_the_bend_away(self) -> None:
        scene, clues, rival = self.scene, self.clues, plain(rich(self.values["rival"]))
        harmed = bystander(scene.block, clues, rival) if clues and self.values["torn"] else ""
        scene.beat("straight", **self.values, bystander=harmed, misleads=bool(harmed))

        def flattening(way: float) -> fig.Shown:
            sheet = replace(self.folded("turned", "flat", way=way), cut=1 - way, fold=1 - way)
            return self.whole(sheet), sheet.pushes

        def flat(along: float, across: float = 0) -> ClueSheet:
            return replace(self.folded("flat"), cut=0, fold=0, slope=(along, across))

        def lifting(slope: float) -> fig.Shown:
            sheet = flat(slope)
            return self.whole(sheet), sheet.pushes

        def adding(share: float) -> fig.Shown:
            sheet = flat(LIFT, share * SIDEWAYS)
            other = sheet.other_sheet((share * LIFT, SIDEWAYS), 1 - share**3)
            return self.whole(sheet), sheet.pushes, other

        scene.show(flattening(0), tempo=Tempo.QUICK)
        scene.cue("straighten").vary(flattening, 0, 1, Tempo.STEADY)
        scene.cue("lift").vary(lifting, 0, LIFT, 1.2 * Tempo.SLOW)
        sheet = flat(LIFT)
        backwards = sheet.note(self.label("backwards"), -1, 1, "negative")
        scene.cue("two").show(self.whole(sheet), sheet.pushes, backwards, tempo=Tempo.STEADY)
        scene.cue("more").show(adding(0), tempo=Tempo.STEADY)
        scene.cue("one").vary(adding, 0, 1, Tempo.SLOW)
        sheet = flat(LIFT, SIDEWAYS)
        still = sheet.note(self.label("plain_sum"), -1, 1)
        scene.show(self.whole(sheet), sheet.pushes, still, tempo=Tempo.QUICK)
