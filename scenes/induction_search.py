"""The beats of `induction` that find the heads which copy, and test whether they are needed."""

from attnviz.illustrations.excerpt import Excerpt
from attnviz.illustrations.head_wall import HeadWall
from attnviz.illustrations.long_bar import HEIGHT, LongBar
from attnviz.illustrations.token_row import COPIED, LAST
from attnviz.lesson.measured.inspection import STRONG, Ablation, Inspection, Look
from attnviz.stage import Content, Gap, LessonScene, Tempo
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Later, Row
from attnviz.tables.depth import DepthTables
from attnviz.tables.induction import InductionTables
from attnviz.tables.sampling import percentage, said_percentage, share_of

SAMPLE = Look(0, 0, 0, 0)  # the head that is shown as an example


class HeadSearch:
    """Plays its beats on the chapter's `scene`, with the chapter's placeholders and outcomes."""

    def __init__(self, scene: LessonScene, values: dict[str, Content]) -> None:
        self.scene, self.values, self.label = scene, values, scene.label
        self.inspection: Inspection = scene.section("gpt").inspection
        self.tables = InductionTables(self.inspection)
        self.wall = HeadWall(self.tables.from_the_last, self.label("block"))

    def name_of(self, look: Look) -> Content:
        return self.label("head", layer=look.layer + 1, number=look.head + 1)

    def over_the_wall(self, heading: fig.Shown) -> Column:
        """The wall stays where it is, whatever its heading."""
        line = Row(fig.Space(width=0, height=HEIGHT), heading, gap=0)
        return Column(line, self.wall, gap=Gap.TIGHT)

    def headed(self, words: Content) -> Column:
        return self.over_the_wall(fig.Text(words, size=48))

    def line_up_the_heads(self) -> None:
        t, sizes = self.tables, self.inspection.sizes
        self.scene.beat(
            "suspects",
            blocks=sizes.blocks,
            each=sizes.heads,
            total=sizes.blocks * sizes.heads,
            alone=sizes.blocks * sizes.heads == 1,
            short=self.inspection.head is None,
            parks=t.rests_on_the_first,
        )
        text = Excerpt(self.inspection.tokens, {t.last: LAST}, above=480, below=90, size=76)
        name = fig.Text(self.name_of(SAMPLE), size=48)
        self.scene.show(Column(name, text.row, gap=0), Later(name), tempo=Tempo.STEADY)
        self.scene.cue("sample").also(name, text.arcs(t.last, t.weights(SAMPLE), "weight"))
        self.scene.cue("count").clear_stage()
        self.scene.show(self.headed(self.label("sum")), self.wall.all_arcs())

    def light_the_heads(self, head: Look) -> None:
        t, depth = self.tables, DepthTables(self.label, self.inspection)
        climb = depth.run_up() if depth.leaps and self.scene.comes_after("depth_rank") else range(0)
        blocks = t.strong_blocks
        are_several = self.inspection.has_copying_head and len(blocks) > 1 and len(climb) > 1
        self.scene.beat(
            "search",
            **self.values,
            strong=t.strong_count,
            none=t.strong_count == 0,
            one=t.strong_count == 1,
            few=3 * t.strong_count < t.looks.size,
            threshold=percentage(share_of(STRONG)),
            climbs=are_several and blocks[0] > 1 and abs(blocks[0] - climb[0]) <= 1,
        )
        arcs = self.wall.arcs_to(head.to)
        self.scene.cue("light").show(self.headed(self.label("question")), arcs)
        frames = self.wall.frames(t.strong, COPIED, 0.45)
        self.scene.cue("strong")
        self.scene.show(self.headed(self.label("counted")), arcs, frames, tempo=Tempo.STEADY)

    def switch_heads_off(self) -> None:
        t, count = self.tables, len(self.inspection.suspects)
        chances = {"on": t.chance()} | {name: t.chance(it) for name, it in t.trials.items()}
        self.scene.beat(
            "several",
            **self.values | t.verdict,
            **{f"with_{name}": said_percentage(self.label, it) for name, it in chances.items()},
            count=count,
            single=count == 1,
            two=count == 2,
            uncontrolled="others" not in chances,
        )
        self.scene.show(self.trial("on", None), tempo=Tempo.STEADY)
        for name, trial in t.trials.items():
            self.scene.cue(name).show(self.trial(name, trial), tempo=Tempo.STEADY)
        if "others" in chances:
            suspects = self.trial("all" if count > 1 else "one", self.inspection.ablations[-1])
            self.scene.cue("verdict").show(suspects, tempo=Tempo.STEADY)

    def trial(self, name: str, trial: Ablation | None) -> fig.Shown:
        """The wall with some heads switched off, under the chance that the answer has then."""
        t, off = self.tables, trial.heads if trial else []
        chance = t.chance(trial)
        bar = LongBar(self.label(f"{name}_bar"), chance, percentage(chance), COPIED)
        frames = self.wall.frames(t.strong, COPIED, 0.45)
        return self.over_the_wall(bar), frames, self.wall.arcs_to(t.to, off)
