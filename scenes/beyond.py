"""The mystery answered, a question to check it, what a chatbot adds, and the sources."""

from dataclasses import replace
from functools import partial

from attnviz.illustrations.chat import Chat
from attnviz.illustrations.copy_route import CopyRoute
from attnviz.illustrations.excerpt import Excerpt
from attnviz.illustrations.model_sizes import ModelSizes, Outline
from attnviz.illustrations.token_notes import NOTE, TokenNotes
from attnviz.illustrations.token_row import COPIED, LAST
from attnviz.lesson.measured.inspection import Inspection
from attnviz.notation.rich import plain
from attnviz.stage import STAGE, Gap, LessonScene, Size, Tempo, arithmetic, rich
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Dimmed, InTurn, Later, Rows
from attnviz.tables.induction import is_in_doubt, is_induction
from attnviz.tables.prompt import prompt_facts, quoted
from attnviz.tables.senses import model_name

RIVALS = 2, 5  # the places in the quiz's text of the two tokens that follow a “Z”
NAME = 4  # the place in the conversation of the token that is copied
REPLY = 8  # the place in the conversation at which the reply begins
SOURCES = ("gpt2", "tokens", "directions", "lens", "induction", "sampling", "chat")
ABOVE_THE_TEXT = STAGE._replace(bottom=STAGE.top - 1.8)  # where the question is asked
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
        inspection = self.inspection
        self.beat(
            "solved",
            built_in=self.section("gpt").is_built_in,
            induction=is_induction(inspection),
            doubtful=is_in_doubt(inspection),
            last=quoted(inspection.tokens[-1]),
            answer=quoted(inspection.answer.token),
        )
        route = CopyRoute.of(inspection, self.label)
        model = route.model
        self.clear_stage().show(model, tempo=Tempo.STEADY)
        if is_induction(inspection):
            self.cue("early").also(route.note()).cue("later").also(route.copies())
            self.cue("copied").also(route.guess(), tempo=Tempo.STEADY)
        else:
            self.cue("gathered").also(model.last_stream())
            self.cue("guess").also(model.answer(), tempo=Tempo.STEADY)

    def ask_a_question(self) -> None:
        tokens = plain(self.label("new_case")).split("|")
        last, places = len(tokens) - 1, range(1, len(tokens))
        text = Excerpt(tokens, {last: LAST}, above=300, below=380, size=76, name="quiz")
        notes = TokenNotes(text, self.label("after"))
        words = self.label("asks", name=quoted(tokens[-1]))
        query, papers = notes.query(words, last, last, 0), [notes.paper(it, NOTE) for it in places]
        self.beat("quiz").show(text.row)
        self.cue("ask").also(papers, query, tempo=Tempo.STEADY)
        self.quiz(ABOVE_THE_TEXT, ("first", "second", "both"), "both")
        self.beat("answer").show(text.row, papers, query, tempo=Tempo.QUICK)
        self.also(InTurn(map(notes.name, places)), tempo=Tempo.STEADY)
        for place in RIVALS:
            text.colour(place, COPIED)
        found = [(notes.paper(it, NOTE), notes.name(it), notes.ring(it, "query")) for it in RIVALS]
        rest = Dimmed((notes.paper(it, NOTE), notes.name(it)) for it in places if it not in RIVALS)
        query = notes.query(words, last, last, 0)
        self.cue("match").show(text.row, query, found, rest, tempo=Tempo.STEADY)
        self.cue("split").also(text.arc(last, it, COPIED) for it in RIVALS)

    def compare_sizes(self) -> None:
        sizes, name = self.inspection.sizes, model_name(self.inspection.model)
        self.beat("size", **prompt_facts(self.inspection), count=arithmetic.count(sizes.parameters))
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
        chat = Chat(self.label("said"), tokens[REPLY:] + [tokens[NAME]])

        def written(count: int) -> fig.Shown:
            """The conversation, when so many tokens of the reply are written."""
            unwritten = text.chip(*range(REPLY + count, last + 2))
            return Column(replace(chat, written=count), text.row, shares=(1, 1.1)), Later(unwritten)

        self.clear_stage().show(replace(chat, written=0)).cue("tokens").show(written(0)).cue("loop")
        for count in range(1, len(chat.reply)):
            self.show(written(count), tempo=Tempo.QUICK)
        self.cue("name").also(arc := text.arc(last, NAME, COPIED))
        self.show(written(len(chat.reply)), arc, tempo=Tempo.STEADY)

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
        self.clear_stage().show(
            Column(Rows(*papers, gap=0.28), command, gap=Gap.WIDE), Later(command)
        )
        self.cue("run").also(command, tempo=Tempo.STEADY)
