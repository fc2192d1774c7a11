"""Without positions or a mask, shuffling the words does not change what a word gathers."""

from attnviz.illustrations.in_place import uncopied
from attnviz.stage import LessonScene, Stroke, Tempo
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, InTurn, Later
from attnviz.tables.order import TwoOrders

NAMES = ("original", "shuffled")
ROLES = ("value", "attended")  # the colours of the two orders


class Order(LessonScene):
    def construct(self) -> None:
        run = self.walkthrough.but(causal=False, positions="none")
        plain = TwoOrders(self.label, run)
        stamped = TwoOrders(self.label, run.but(positions="sinusoidal"))
        self.has_plane = run.head.d_v == 2

        self.beat("plain")
        weights = plain.weights[0].named(self.label("heading_weight"))
        gaze = fig.Gaze(run.follow, weights)
        question = fig.Text(self.label("puzzle"), size=72, bold=True)
        self.show(
            Column(question, gaze), Later(gaze.arcs, gaze.numbers(weights)), tempo=Tempo.STEADY
        )
        self.also(gaze.arcs)
        self.cue("looks").also(gaze.numbers(weights))

        self.beat("shuffle", single=len(run.tokens) == 1)
        gazes = self.gazes(plain)
        self.show(Column(gazes[0], Later(gazes[1])), tempo=Tempo.STEADY)
        numbers = uncopied(gazes[1].part(lambda drawn: drawn.numbers[0]))
        self.cue("shuffle").also(gazes[1], Later(numbers), tempo=Tempo.STEADY)
        rings = (gaze.rings([i]) for gaze, i in zip(gazes, plain.favourites, strict=True))
        self.cue("along").also(numbers, tempo=Tempo.STEADY).also(InTurn(rings))

        self.beat("same", drawn=self.has_plane).add_up(plain)

        self.beat("positions", changed=stamped.outputs_differ)
        self.show(Column(self.gazes(stamped)), tempo=Tempo.STEADY)
        self.cue("pieces").add_up(stamped)

    def gazes(self, orders: TwoOrders) -> list[fig.Gaze]:
        return [
            fig.Gaze(follow, weights.named(self.label(name)))
            for follow, weights, name in zip(orders.follows, orders.weights, NAMES, strict=True)
        ]

    def add_up(self, orders: TwoOrders) -> None:
        """Lay each order's weighted values tip to tail, and compare where the two end."""
        if self.has_plane:
            plane = fig.Plane(title=self.label("plane"))
            one, other = (
                InTurn(
                    [
                        plane.chain(pieces, role=role),
                        plane.point(output, 0, Stroke.HEAVY, role=role, glows=True),
                    ]
                )
                for pieces, output, role in zip(orders.pieces, orders.outputs, ROLES, strict=True)
            )
            names = [
                fig.Text(self.label(name), size=52, role=role)
                for name, role in zip(NAMES, ROLES, strict=True)
            ]
            self.show(
                plane,
                plane.note(Column(names, gap=0.1)),
                Later(one, other),
                line=True,
                tempo=Tempo.STEADY,
            )
            self.cue("first").also(one, tempo=Tempo.STEADY).cue("second").also(other)
        else:
            self.show(Column(self.gazes(orders)), line=True, tempo=Tempo.STEADY)
        self.cue("verdict").conclude(self.label("output_of"), ":   ", orders.verdict(ROLES))
