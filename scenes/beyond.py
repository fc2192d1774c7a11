"""The mystery answered, a question to check it, what a chatbot adds, and the sources."""

from dataclasses import dataclass
from typing import Literal

from attnviz.illustrations.excerpt import Excerpt
from attnviz.illustrations.lens import MOST_LINES, WholeModel
from attnviz.illustrations.token_row import COPIED, LAST, TokenChips
from attnviz.lesson.measured.inspection import Inspection
from attnviz.notation.rich import plain
from attnviz.stage import Axis, Box, Drawable, Gap, LessonScene, Size, Tempo, rich, shapes
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, InTurn, Later, Row, Rows
from attnviz.stage.palette import tint
from attnviz.tables.induction import InductionTables, is_induction
from attnviz.tables.prompt import quoted

SOUGHT = 5  # the place of the right answer in the quiz's text
SOURCES = ("gpt2", "tokens", "directions", "lens", "induction", "sampling", "chat")
Addition = Literal["size", "reading", "talk"]
ADDITIONS: tuple[Addition, ...] = ("size", "reading", "talk")


@dataclass(frozen=True, eq=False)
class Emblem(fig.Figure[Drawable]):
    """A sketch of something that a chatbot has more of: blocks, pages or conversations."""

    kind: Addition

    def draw(self, box: Box) -> Drawable:
        box = box.shrunk_to(2.9, 2.1)
        if self.kind == "size":
            blocks = box.rows(*[1] * 24, gap=0.03)[::-1]
            return InTurn(shapes.tile(it, tint("weight", 0.8), radius=2) for it in blocks)
        if self.kind == "reading":
            pages = [
                it for row in box.rows(1, 1, 1, gap=0.1) for it in row.columns(*[1] * 5, gap=0.1)
            ]
            return InTurn(self._written(it, "mlp", 4) for it in pages)
        turns = [it.columns(1, 2, 1, gap=0) for it in box.rows(1, 1, 1, gap=0.14)]
        return InTurn(
            self._written(middle._replace(right=right.right), "query", 2)
            if n % 2
            else self._written(middle._replace(left=left.left), "ink", 2)
            for n, (left, middle, right) in enumerate(turns)
        )

    def _written(self, box: Box, role: str, count: int) -> Drawable:
        lines = box.inset(0.11).rows(*[1] * count, gap=0)
        starts, ends = [(it.left, it.y) for it in lines], [(it.right, it.y) for it in lines]
        return [shapes.tile(box, tint(role, 0.2)), shapes.segments(starts, ends, role, 3)]


class Beyond(LessonScene):
    def construct(self) -> None:
        self.ask_a_question()
        self.compare_with_a_chatbot()
        self.cite_the_sources()
        self.solve_the_mystery()

    def solve_the_mystery(self) -> None:
        inspection: Inspection = self.section("gpt").inspection
        last, head = len(inspection.tokens) - 1, inspection.head
        copied = inspection.copied if is_induction(inspection) else None
        self.beat(
            "solved",
            built_in=self.section("gpt").is_built_in,
            induction=bool(copied),
            last=quoted(inspection.tokens[-1]),
            answer=quoted(inspection.answer.token),
        )
        roles = {last: LAST, last + 1: COPIED} | (
            {copied - 1: LAST, copied: COPIED} if copied else {}
        )
        lit = [*roles] if copied else None
        chips = TokenChips([*inspection.tokens, inspection.answer.token], roles, lit=lit)
        keep = [copied - 1, copied] if copied else []
        places = Axis.of_words(inspection.tokens, last, keep).slots(MOST_LINES)
        model = WholeModel(chips, places, inspection.sizes, self.label("embeddings"), dimmed=True)
        self.show(model)
        if copied and head:
            early = InductionTables(inspection).previous_head
            start = [(None, copied - 1), (early.layer, copied - 1)] if early else []
            note = [*start, (early.layer if early else None, copied), (head.layer, copied)]
            self.cue("early").also(model.path(note, "key", self.label("note")))
            copy = [(head.layer, copied), (head.layer, last), (None, last)]
            self.cue("later").also(model.path(copy, COPIED, self.label("say")))
            self.cue("copied")
        else:
            self.cue("gathered").also(model.path([(None, last)] * 2, LAST)).cue("guess")
        self.also(model.answer(last + 1), tempo=Tempo.STEADY)

    def authored(self, label: str, copied: int, above: float) -> tuple[Excerpt, int]:
        """A text whose tokens the script divides with bars, then its copy, and its last place."""
        tokens = plain(self.label(label)).split("|")
        last = len(tokens) - 1
        roles = {last: LAST, last + 1: COPIED}
        return Excerpt(
            [*tokens, tokens[copied]], roles, [copied], above=above, size=72, name=label
        ), last

    def ask_a_question(self) -> None:
        (text, last), space = self.authored("new_case", SOUGHT, above=210), fig.Space(height=2.4)
        self.beat("quiz").show(Column(text.row, space), Later(text.chip(last + 1)))
        self.cue("ask").quiz(space, ("same", "next", "before"), "next")
        self.beat("answer").reveal().also(text.arc(last, SOUGHT, COPIED), text.ring(SOUGHT, COPIED))
        self.cue("copy").also(text.chip(last + 1))

    def compare_with_a_chatbot(self) -> None:
        self.beat("chatbot", built_in=self.section("gpt").is_built_in)
        additions = [
            Column(Emblem(kind), fig.Text(self.label(kind), size=42), gap=Gap.TIGHT)
            for kind in ADDITIONS
        ]
        text, last = self.authored("conversation", 4, above=170)
        answer, question = text.chip(last + 1), fig.Text(self.label("heading"), size=52, bold=True)
        picture = Column(question, Row(additions, gap=Gap.NORMAL), text.row, shares=(1, 3, 3))
        self.show(picture, Later(additions[1:], text.row), tempo=Tempo.STEADY)
        for kind, addition in zip(ADDITIONS[1:], additions[1:], strict=True):
            self.cue(kind).also(addition, tempo=Tempo.STEADY)
        self.cue("loop").also(text.row.chip(*range(text.slots[last] + 1)))
        self.cue("name").also(text.arc(last, 4, COPIED)).also(answer)

    def cite_the_sources(self) -> None:
        self.beat("sources")
        papers = [
            [
                fig.Text(self.label(name + end), size=32, role=role, align="left")
                for end, role in (("", "weight"), ("_title", "ink"), ("_authors", "muted"))
            ]
            for name in SOURCES
        ]
        command = fig.Text(rich(self.label("command"), code=True), size=Size.LARGE, role=COPIED)
        self.show(
            Column(Rows(*papers, gap=0.28), command, gap=Gap.WIDE), Later(papers[1:], command)
        )
        self.also(InTurn(papers[1:])).cue("run").also(command, tempo=Tempo.STEADY)
