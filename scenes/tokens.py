"""How a text is cut into tokens: letters, words, byte-pair encoding, and a real model's cut."""

from collections.abc import Iterable, Sequence

from attnviz.illustrations.asking import PromptText, Tally
from attnviz.illustrations.pieces import MergedPieces, Pieces
from attnviz.illustrations.token_row import COPIED, LAST
from attnviz.lesson.measured.inspection import Inspection
from attnviz.stage import Gap, LessonScene, Size, Tempo, arithmetic
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Later
from attnviz.tables.prompt import answer_role, prompt_facts
from attnviz.tables.tokens import Round, TokenTables

MOST_PIECES = 160  # that are drawn
SLOW_MERGES = 2  # after these, the student has seen how it goes
NEW = "key"  # the colour of a pair, and of the piece that it becomes
MERGED = "query"  # the colour of the pieces that earlier merges made


def pieces(
    text: Sequence[str], marked: Iterable[int] = (), role: str = NEW, kind: type[Pieces] = Pieces
) -> Pieces:
    drawn = text if len(text) <= MOST_PIECES else [*text[:MOST_PIECES], "…"]
    return kind(drawn, dict.fromkeys(marked, role), size=84)


def practice(
    text: Sequence[str], marked: Iterable[int], below: fig.Shown, shortest: int = 2
) -> Column:
    """The text on which pairs are merged, over what is found. No shorter piece is coloured."""
    merged = {place: MERGED for place, piece in enumerate(text) if len(piece) >= shortest}
    chips = MergedPieces(text, merged | dict.fromkeys(marked, NEW), size=60, name="practice")
    return Column(chips, below, shares=(1.15, 1))


class Tokens(LessonScene):
    def construct(self) -> None:
        gpt = self.section("gpt")
        self.inspection: Inspection = gpt.inspection
        self.numbers, self.facts = TokenTables(gpt), prompt_facts(gpt.inspection)
        self.try_letters_and_words()
        self.merge_one_pair(self.numbers.rounds[0])
        self.merge_again()
        self.cut_as_the_model_does()
        self.ask_the_question()

    def counted(self, chips: Pieces, unit: str, count: int) -> Column:
        label = self.label(unit, count=arithmetic.count(count), one=count == 1)
        return Column(chips, fig.Text(label, size=Size.HUGE), fig.Space(height=Gap.NORMAL))

    def try_letters_and_words(self) -> None:
        letters, words = self.numbers.letters, self.numbers.words
        facts = self.facts | {"ideographs": self.numbers.has_ideographs}
        self.beat("letters", **facts, count=len(letters), one=len(letters) == 1)
        self.show(PromptText(self.inspection.prompt, size=104))
        counted = self.counted(chips := pieces(letters), "steps", len(letters))
        self.cue("letters").show(Later(counted), tempo=Tempo.QUICK)
        self.also(chips, tempo=Tempo.STEADY)
        self.cue("count").also(counted, tempo=Tempo.STEADY)

        made_up = self.numbers.made_up
        self.beat("words", count=len(words), one=len(words) == 1, made_up=bool(made_up))
        self.show(self.counted(pieces(words, kind=MergedPieces), "steps", len(words)))
        marked = pieces(words, made_up, "focus", MergedPieces)
        self.cue("missing").show(self.counted(marked, "steps", len(words)), tempo=Tempo.STEADY)

    def merge_one_pair(self, first: Round) -> None:
        self.beat("pairs", **first.facts())
        self.show(MergedPieces(first.before, size=60, name="practice"))
        self.cue("count").show(practice(first.before, (), Tally(first.counts, counts=True)))
        tally = Tally(first.counts, {0: NEW}, counts=True)
        self.cue("most").show(practice(first.before, first.paired, tally), tempo=Tempo.STEADY)
        self.beat("merge", **first.facts()).show(practice(first.after, first.glued, tally))
        self.cue("piece").show(practice(first.after, first.glued, self.learnt(1)))

    def learnt(self, merges: int, *, named: bool = False) -> Column:
        """The pieces that so many merges have made, and the length of the text."""
        rounds = self.numbers.rounds[:merges]
        roles = dict.fromkeys(range(merges), MERGED) | ({} if named else {merges - 1: NEW})
        made = Pieces([it.piece for it in rounds], roles, size=56, name="learnt")
        heading = fig.Text(self.label("named" if named else "made"), size=48)
        length = self.label("length", was=len(rounds[0].before), now=len(rounds[-1].after))
        return Column(heading, made, fig.Text(length), gap=Gap.TIGHT)

    def merge_again(self) -> None:
        rounds = self.numbers.rounds
        self.beat("again", more=len(rounds) > 1)
        for done, it in enumerate(rounds[1:], 1):
            self.show(practice(it.before, it.paired, self.learnt(done)), tempo=Tempo.QUICK)
            tempo = Tempo.STEADY if done < SLOW_MERGES else Tempo.QUICK
            self.show(practice(it.after, it.glued, self.learnt(done + 1)), tempo=tempo)
        named = self.learnt(len(rounds), named=True)
        self.cue("name").show(practice(rounds[-1].after, (), named), tempo=Tempo.STEADY)
        self.cue("every").show(practice(rounds[-1].after, (), named, shortest=1), tempo=Tempo.QUICK)

    def cut_as_the_model_does(self) -> None:
        tokens, facts = self.inspection.tokens, self.numbers.real_facts()
        self.beat("real", **self.facts, **facts)
        heading = fig.Text(self.label("vocabulary_size"), size=56)

        def cut(chips: Pieces) -> Column:
            return Column(fig.Space(height=0), heading, self.counted(chips, "total", len(tokens)))

        self.show(Column(fig.Space(height=0), heading, PromptText(self.inspection.prompt, size=84)))
        self.cue("cuts").show(cut(pieces(tokens)))
        copied = self.inspection.copied
        roles = {place: COPIED if place == copied else LAST for place in self.numbers.notable()}
        self.cue("detail").show(cut(Pieces(tokens, roles, size=84)), tempo=Tempo.STEADY)

    def ask_the_question(self) -> None:
        it, last = self.inspection, len(self.inspection.tokens) - 1
        roles = {last: LAST} | ({} if it.copied is None else {it.copied: COPIED})
        foot = fig.Space(height=0.5)
        self.beat("question", **self.facts)
        roles[last + 1], tokens = answer_role(it), [*it.tokens, it.answer.token]
        answered = Pieces(tokens, roles, size=84)
        self.show(
            Column(answered, foot), answered.guessed(self.label("guessed")), tempo=Tempo.STEADY
        )
