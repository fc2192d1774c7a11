"""The mystery answered, a question to check it, what a chatbot adds, and the sources."""

from functools import partial

from attnviz.illustrations.chat import Chat
from attnviz.illustrations.copy_route import NOTE, CopyRoute
from attnviz.illustrations.excerpt import Excerpt
from attnviz.illustrations.model_sizes import ModelSizes, Outline
from attnviz.illustrations.token_notes import TokenNotes
from attnviz.illustrations.token_row import COPIED, LAST
from attnviz.lesson.measured.inspection import Inspection
from attnviz.notation.rich import plain
from attnviz.stage import Gap, LessonScene, Size, Tempo, arithmetic, rich
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, InTurn, Later, Rows
from attnviz.tables.prompt import quoted
from attnviz.tables.senses import model_name

RIVALS = 2, 5  # the places in the quiz's text of the two tokens that follow a “Z”
NAME = 4  # the place in the conversation of the token that is copied
REPLY = 8  # the place in the conversation at which the reply begins
SOURCES = ("gpt2", "tokens", "directions", "lens", "induction", "sampling", "chat")
GPT_3 = 96, 12288  # its blocks and its width, from table 2.1 of Brown et al., 2020


class Beyond(LessonScene):
    def construct(self) -> None:
        self.inspection: Inspection = self.section("gpt").inspection
        self.ask_a_question()
        self.compare_sizes()
        self.hold_a_conversation()
        self.solve_the_mystery()
        self.cite_the_sources()

    def solve_the_mystery(self) -> None:
        inspection, route = self.inspection, CopyRoute(self.inspection, self.label("embeddings"))
        self.beat(
            "solved",
            built_in=self.section("gpt").is_built_in,
            induction=bool(route.copied),
            last=quoted(inspection.tokens[-1]),
            answer=quoted(inspection.answer.token),
        )
        self.show(route.model).cue("cut").show(route.backdrop, tempo=Tempo.STEADY)
        if route.copied:
            self.cue("early").also(route.note(self.label("note")))
            self.cue("later").also(route.readers())
            self.cue("copied").also(route.message(self.label("say")), tempo=Tempo.STEADY)
        else:
            stream = route.backdrop.along(route.last, None, None, LAST)
            self.cue("gathered").also(stream).cue("guess")
        self.also(route.answer, tempo=Tempo.STEADY)

    def ask_a_question(self) -> None:
        tokens = plain(self.label("new_case")).split("|")
        last, space = len(tokens) - 1, fig.Space(height=2.2)
        roles = {last: LAST} | dict.fromkeys(RIVALS, COPIED)
        text = Excerpt(tokens, roles, above=230, below=170, size=72, name="quiz")
        self.beat("quiz").show(text.row).cue("ask").show(Column(text.row, space, gap=0))
        self.quiz(space, ("first", "second", "both"), "both")
        notes = TokenNotes(text, self.label("after"))
        self.beat("answer").reveal(notes.paper(it, NOTE) for it in RIVALS)
        self.also(map(notes.name, RIVALS), tempo=Tempo.STEADY)
        self.cue("split").also(text.arc(last, it, COPIED) for it in RIVALS)

    def compare_sizes(self) -> None:
        sizes, name = self.inspection.sizes, model_name(self.inspection.model)
        self.beat("size", name=name, count=arithmetic.count(sizes.parameters))
        ours = Outline(sizes.blocks, sizes.d_model, name, self.label("ours"))
        models = partial(
            ModelSizes, ours, Outline(*GPT_3, self.label("large"), self.label("theirs"))
        )
        self.show(models(0)).cue("zoom").vary(models, 0, 0.999, tempo=Tempo.SLOW).show(models(1))

    def hold_a_conversation(self) -> None:
        self.beat("chatbot")
        tokens = plain(self.label("conversation")).split("|")
        last = len(tokens) - 1
        roles = {last: LAST, last + 1: COPIED}
        text = Excerpt([*tokens, tokens[NAME]], roles, [NAME], above=260, size=72, name="chat")
        reply = [text.chip(it) for it in range(REPLY, last + 1)]
        chat, answer = Chat(self.label("said"), self.label("replied")), text.chip(last + 1)
        self.show(chat).cue("tokens")
        self.show(Column(chat, text.row, shares=(1, 1.3)), Later(reply, answer))
        self.cue("loop").also(InTurn(reply), tempo=Tempo.STEADY)
        self.cue("name").also(text.arc(last, NAME, COPIED)).also(answer, tempo=Tempo.STEADY)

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
        self.show(Column(Rows(*papers, gap=0.28), command, gap=Gap.WIDE), Later(command))
        self.cue("run").also(command, tempo=Tempo.STEADY)
