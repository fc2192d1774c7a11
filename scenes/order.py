"""Without positions or a mask, every order of the words gives a word the same message."""

from functools import partial

from attnviz.illustrations import routes as drawn
from attnviz.illustrations.in_place import uncopied
from attnviz.stage import LessonScene, Size, Stroke, Tempo, rich
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Later, Row, Shown
from attnviz.tables.order import TwoOrders, counted, routes

NAMES = ("original", "shuffled")
ROLES = ("value", "attended")  # the colours of the two orders
BOTH = (0, 1)


class Order(LessonScene):
    def construct(self) -> None:
        run = self.walkthrough.but(causal=False, positions="none")
        with_stamps = run.but(positions="sinusoidal")
        plain, stamped = TwoOrders(self.label, run), TwoOrders(self.label, with_stamps)
        before, after = routes(run), routes(with_stamps)

        self.beat("plain", **counted(run))
        question = fig.Text(self.label("puzzle"), size=64, bold=True)
        for n in (0, 1, 0):
            sentence = fig.Sentence(plain.weights[n].rows, size=Size.TITLE, spaced=True)
            self.show(Column(question, sentence, gap=1.2), tempo=Tempo.STEADY)
        weights = plain.weights[0].named(self.label("heading_weight"))
        self.cue("looks").show(Column(question, fig.Gaze(run.follow, weights)))

        self.beat("shuffle", single=len(run.tokens) == 1)
        gazes = self.gazes(plain)
        self.show(Column(gazes[0], Later(gazes[1])), tempo=Tempo.STEADY)
        numbers = uncopied(gazes[1].part(lambda it: it.numbers[0]))
        self.cue("shuffle").also(gazes[1], Later(numbers), tempo=Tempo.STEADY)
        self.cue("along").also(numbers, tempo=Tempo.STEADY)

        self.beat("same", **counted(run), wide=run.head.d_v > 2)
        plane = fig.Plane(title=self.label("plane"))
        one, other = self.chains(plane, plain)
        end = plane.point(plain.outputs[0], 0, 16, role="focus", glows=True)
        name = plane.name(plain.outputs[0], 0, self.label("output_of"), role="ink", size=48)
        later = Later(one, other, end, name, drawn.traced(plane, before))
        self.show(self.beside(plain, plane), later, tempo=Tempo.STEADY)
        self.cue("first").also(one, tempo=Tempo.STEADY).cue("second").also(other)
        self.also(end, name, tempo=Tempo.QUICK)
        self.cue("every").vary(partial(drawn.traced, plane, before), 0, 1)

        self.beat("positions", changed=stamped.outputs_differ, wide=run.head.d_v > 2)
        plane = fig.Plane(title=self.label("plane"))

        def moving(way: float) -> Shown:
            chains = [it.then(list) for it in self.chains(plane, plain, stamped, way)]
            return [chains, drawn.ends(plane, before, after, way)]

        self.show(self.beside(stamped, plane), moving(0), Later(moving(1)), tempo=Tempo.STEADY)
        self.cue("pieces").vary(moving, 0, 1, Tempo.SLOW)

    def gazes(self, orders: TwoOrders) -> list[fig.Gaze]:
        return [
            fig.Gaze(follow, weights.named(rich(self.label(name), role=role)))
            for follow, weights, name, role in zip(
                orders.follows, orders.weights, NAMES, ROLES, strict=True
            )
        ]

    def beside(self, orders: TwoOrders, plane: fig.Plane) -> Row:
        return Row(Column(self.gazes(orders)), plane, shares=(1, 1), gap=0.3)

    def chains(
        self, plane: fig.Plane, orders: TwoOrders, other: TwoOrders | None = None, way: float = 0
    ) -> list[fig.Part]:
        """Each order's weighted values, tip to tail, this share of the way to the `other`'s."""
        pieces = (orders.pieces[n].towards((other or orders).pieces[n], way) for n in BOTH)
        return [
            fig.named(plane.chain(it, Stroke.BOLD, role=role), "chain", role)
            for it, role in zip(pieces, ROLES, strict=True)
        ]
