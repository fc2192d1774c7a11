"""The beats of `loss` in which a very small model is trained, and grows an induction head."""

from dataclasses import replace

from attnviz.illustrations.long_bar import LongBar
from attnviz.illustrations.surprise import COST
from attnviz.illustrations.token_row import COPIED, LAST
from attnviz.illustrations.two_heads import FOOT, TwoHeads, training_text
from attnviz.lesson.measured.small_model import SmallModel
from attnviz.stage import LessonScene, Tempo, token
from attnviz.stage import figures as fig
from attnviz.tables.loss import SnapshotTables
from attnviz.tables.senses import model_name

# The steps of training by which the model has only crude habits, by which it writes its first
# notes, and by which it reads them.
HABITS, WRITING, READING = 100, 160, 260


class SmallModelStory:
    """Plays its beats on the chapter's `scene`."""

    def __init__(self, scene: LessonScene) -> None:
        self.scene, self.label = scene, scene.label
        self.model: SmallModel = scene.section("gpt").small_model
        size, length = len(self.model.name), len(self.model.example)
        name = [*range(size), *range(length - size, length)]
        self.heads = TwoHeads(self.model.example, dict.fromkeys(name, LAST))

    def first_head(self, t: SnapshotTables, strength: float = 1) -> fig.Shown:
        return self.heads.name(0, self.label("first")), self.heads.arcs(0, t.first, strength)

    def second_head(self, t: SnapshotTables) -> fig.Shown:
        return self.heads.name(1, self.label("later")), self.heads.arcs(1, t.second)

    def blank_notes(self) -> fig.Shown:
        return self.heads.notes("", {})

    def result(self, t: SnapshotTables) -> fig.Shown:
        """The model's guess here, and its surprise on many texts."""
        most = max(it.surprise for it in self.model.snapshots)
        bar = LongBar(self.label("gauge"), t.surprise, t.cost, COST, full=most)
        return self.heads.guess(t.guess, self.label("guessed")), bar.draw(FOOT)

    def at_work(self, t: SnapshotTables) -> fig.Shown:
        notes = self.heads.notes(self.label("after"), t.first)
        return self.first_head(t), notes, self.second_head(t), self.result(t)

    def build(self) -> None:
        scene, model, start = self.scene, self.model, SnapshotTables.at(self.model, 0)
        scene.beat("small", name=model_name(scene.section("gpt").inspection.model))
        texts = [
            (row, text, name, "letter" if text == model.example else text)
            for row, (text, name) in enumerate([*model.training_texts, (model.example, model.name)])
        ]
        plain = fig.InTurn(training_text(row, text, "", key) for row, text, _, key in texts)
        scene.cue("grow").clear_stage().show(plain)
        scene.cue("name").show([training_text(*it) for it in texts], tempo=Tempo.STEADY)
        scene.cue("blocks").show(training_text(*texts[-1]), tempo=Tempo.QUICK / 2)
        scene.show(self.heads.letters(), tempo=Tempo.QUICK)
        scene.also(
            fig.InTurn([self.first_head(start), self.blank_notes(), self.second_head(start)])
        )
        scene.cue("guesses").also(self.result(start), tempo=Tempo.STEADY)

    def train(self) -> None:
        scene, name, end = self.scene, self.model.name, self.model.snapshots[-1].step
        scene.beat("training", asker=token(name[-2]), found=token(name[-1]))

        def learning(step: float) -> fig.Shown:
            return self.at_work(SnapshotTables.at(self.model, step))

        scene.show(self.heads.letters(), learning(0), tempo=Tempo.QUICK)
        scene.cue("nudge").vary(learning, 0, HABITS, 1.25 * Tempo.LONG)
        scene.cue("writing").vary(learning, HABITS, WRITING, 1.25 * Tempo.LONG)
        scene.cue("reading").vary(learning, WRITING, READING, 1.25 * Tempo.LONG)
        scene.cue("rest").vary(learning, READING, end)

        t, found = SnapshotTables.at(self.model, end), len(name) - 1
        picked = replace(self.heads, roles={found - 1: LAST, found: COPIED, max(t.second): LAST})
        note = picked.notes(self.label("after"), t.first, [found])
        writing = self.first_head(t, 0.15), picked.arcs(0, {found: t.first[found]})
        picture = picked.letters(), writing, note, self.second_head(t), self.result(t)
        scene.cue("note").show(picture, tempo=Tempo.STEADY)

    def switch_off_the_first_head(self) -> None:
        scene, heads, model = self.scene, self.heads, self.model
        on = SnapshotTables.of(model, model.snapshots[-1])
        off = SnapshotTables.of(model, model.without_first_head)
        scene.beat("proof", before=on.cost, cost=off.cost)
        scene.show(heads.letters(), self.at_work(on), tempo=Tempo.STEADY)
        name = heads.name(0, self.label("off"), "muted")
        after = self.second_head(off), self.result(off)
        scene.cue("off").show(heads.letters(), name, self.blank_notes(), after)
