"""The beats of `induction` that find the heads which copy, and test whether they are needed."""

from attnviz.illustrations.copy_route import NOTE
from attnviz.illustrations.head_wall import HeadWall, lit_cell
from attnviz.illustrations.running_curve import RunningCurve
from attnviz.illustrations.token_row import COPIED, LAST
from attnviz.lesson.measured.inspection import STRONG, Ablation, Inspection, Look
from attnviz.stage import Content, Gap, LessonScene, Size, Stroke, Tempo
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Later, Row
from attnviz.tables.depth import DepthTables
from attnviz.tables.induction import InductionTables
from attnviz.tables.sampling import percentage, said_percentage, share_of

SAMPLE = Look(0, 0, 0, 0)  # the head whose pattern is shown as an example


class HeadSearch:
    """Plays its beats on the chapter's `scene`, with the chapter's placeholders and outcomes."""

    def __init__(self, scene: LessonScene, values: dict[str, Content]) -> None:
        self.scene, self.values, self.label = scene, values, scene.label
        self.inspection: Inspection = scene.section("gpt").inspection
        self.tables, sizes = InductionTables(self.inspection), self.inspection.sizes
        self.wall = HeadWall(sizes.blocks, sizes.heads, (self.label("block"), self.label("heads")))

    def name_of(self, look: Look) -> Content:
        return self.label("head", layer=look.layer + 1, number=look.head + 1)

    def pattern_of(self, look: Look) -> fig.Pattern:
        titles = self.label("looking"), self.label("looked_at")
        return fig.Pattern(self.tables.pattern(look), titles)

    def titled_pattern(self, title: Content, look: Look, role: str = "ink") -> Column:
        return Column(fig.Text(title, size=48, bold=True, role=role), self.pattern_of(look), gap=0)

    def beside_the_wall(self, *side: fig.Shown) -> Row:
        full_width = fig.Space(height=0)  # so that the wall stays put, whatever is beside it
        beside = Column(Column(side, gap=Gap.WIDE), full_width, gap=0)
        return Row(self.wall, beside, shares=(1.5, 1), gap=Gap.NORMAL)

    def line_up_the_heads(self) -> None:
        wall = self.wall
        self.scene.beat(
            "suspects",
            blocks=wall.blocks,
            each=wall.heads,
            total=wall.blocks * wall.heads,
            alone=wall.blocks * wall.heads == 1,
            short=self.inspection.head is None,
            parks=self.tables.rests_on_the_first,
        )
        total = fig.Text(self.label("sum"), size=Size.HUGE, lines=2)
        self.scene.show(
            self.beside_the_wall(total), wall.patterns(self.tables.patterns), Later(total)
        )
        self.scene.cue("count").also(total, tempo=Tempo.STEADY)
        if self.inspection.head:
            self.enlarge(SAMPLE, "ink", "sample")

    def enlarge(self, head: Look, role: str, cue: str) -> None:
        """Ring a head on the wall, and at the cue show its pattern in place of the wall."""
        ring = self.wall.rings([(head.layer, head.head)], role, Stroke.BOLD)
        self.scene.also(ring, tempo=Tempo.STEADY).cue(cue).clear_stage()
        self.scene.show(self.titled_pattern(self.name_of(head), head, role), tempo=Tempo.STEADY)

    def light_the_heads(self, head: Look) -> None:
        t, wall, depth = self.tables, self.wall, DepthTables(self.label, self.inspection)
        climb = depth.run_up() if depth.leaps and self.scene.comes_after("depth_rank") else range(0)
        blocks, tile = t.strong_blocks, (head.layer, head.head)
        are_several = self.inspection.has_copying_head and len(blocks) > 1 and len(climb) > 1
        climbs = are_several and blocks[0] > 1 and abs(blocks[0] - climb[0]) <= 1
        self.scene.beat(
            "search",
            **self.values,
            strong=t.strong_count,
            none=t.strong_count == 0,
            one=t.strong_count == 1,
            few=3 * t.strong_count < t.looks.size,
            threshold=percentage(share_of(STRONG)),
            climbs=climbs,
        )
        question = fig.Text(self.label("question"), size=52, lines=4)
        name = fig.Text(self.name_of(head), size=48, bold=True, role=LAST)
        strong = fig.Text(self.label("counted"), size=44, lines=2)
        pattern, cell = self.pattern_of(head), (t.last, t.to)
        self.scene.show(self.titled_pattern(self.name_of(SAMPLE), SAMPLE), tempo=Tempo.QUICK)
        asked = Column(fig.Text(self.label("question"), size=48), pattern, gap=0)
        self.scene.cue("cell").show(asked, pattern.ring(*cell, COPIED), tempo=Tempo.STEADY)
        self.scene.cue("light").also(lit_cell(pattern, *cell), tempo=Tempo.QUICK)
        picture = self.beside_the_wall(question, strong, name), wall.light(tile, head.weight)
        self.scene.show(picture, Later(strong, name)).also(wall.lights(t.looks), tempo=Tempo.STEADY)
        self.scene.cue("strong").also(wall.rings(t.strong, "ink", 2), strong, tempo=Tempo.STEADY)
        best = wall.rings([tile], LAST, Stroke.BOLD)
        self.scene.cue("best").also(best, name, tempo=Tempo.STEADY)
        if climbs:
            self.scene.cue("climb").also(wall.stretch(blocks, "weight"), tempo=Tempo.STEADY)

    def switch_heads_off(self) -> None:
        t, wall = self.tables, self.wall
        chances = {"on": t.chance()} | {name: t.chance(it) for name, it in t.trials.items()}
        count, ablations = len(self.inspection.suspects), self.inspection.ablations
        self.scene.beat(
            "several",
            **self.values | t.verdict,
            **{f"with_{name}": said_percentage(self.label, it) for name, it in chances.items()},
            count=count,
            single=count == 1,
            two=count == 2,
            uncontrolled="others" not in chances,
            holds_out=t.holds_out,
        )

        graph = RunningCurve((count, 1), self.label("across"), "100%")

        def picture(off: int, control: Ablation | None = None) -> fig.Shown:
            """The first few suspects switched off, or else the other heads of a `control`."""
            trial, points = control or (ablations[off - 1] if off else None), t.progress(off)
            state = self.label(
                "instead" if control else "off" if off else "on", off=off, one=off == 1
            )
            chance = self.label("chance", chance=percentage(t.chance(trial)))
            reading = fig.Text(chance, size=84, role="ink" if control else COPIED)
            return (
                self.beside_the_wall(Column(reading, fig.Text(state, size=52), graph)),
                wall.lights(t.looks),
                wall.crosses(trial.heads) if trial else None,
                graph.trace(points, COPIED),
                graph.ball(t.point(control), self.label("control")) if control else None,
            )

        self.scene.show(picture(0), tempo=Tempo.STEADY).cue("one").show(
            picture(1), tempo=Tempo.QUICK / 2
        )
        if "all" in chances:
            half = (count + 1) // 2
            for cue, start, stop in ("all", 1, half), ("rest", half, count):
                self.scene.cue(cue).vary(lambda n: picture(round(n)), start, stop, Tempo.SLOW)
        if "others" in chances:
            self.scene.cue("others").show(picture(count, t.trials["others"]), tempo=Tempo.QUICK / 2)
            self.scene.cue("verdict").show(picture(count), tempo=Tempo.QUICK / 2)

    def spot_on_the_wall(self, head: Look) -> None:
        """Go back to all the heads, and enlarge the pattern of one."""
        name = fig.Text(self.name_of(head), size=48, bold=True, role=NOTE)
        self.scene.cue("wall").clear_stage()
        patterns = self.wall.patterns(self.tables.patterns)
        self.scene.show(self.beside_the_wall(name), patterns, tempo=Tempo.STEADY)
        self.enlarge(head, NOTE, "stripe")
