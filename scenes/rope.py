"""Rotary positions: a place is a turn of the query and the key, so a score knows only the gap."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from attnviz.core import GPT2
from attnviz.illustrations.pairs import SUM, Pairs, PairSum
from attnviz.illustrations.turns import Compass, Ruler, Trail
from attnviz.notation.rich import plain
from attnviz.stage import Content, Gap, LessonScene, Size, Tempo, rich
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Later, Row
from attnviz.tables.rope import Match, Places, RopeTables, changes, degrees, hands, journey, longest

SLIDE = 4  # places by which both words are moved
WIDEN = 2  # places by which the gap grows
LAP = 6  # the places in which the quickest pair comes nearly full circle
PAIRS = (0, 3, 7, 11)  # of a real head's pairs, those that get a dial
FOOT = fig.Space(width=0, height=SUM)  # under the dials, which keep their places


class Rope(LessonScene):
    def construct(self) -> None:
        self.rope = rope = RopeTables(self.section("block"))
        self.start, self.slid = rope.places, rope.places.moved(SLIDE)
        self.parted = self.slid.moved(0, WIDEN)
        self.asker, self.asked = (rope.words.name(int(place)) for place in self.start)
        self.drifting = journey(rope.waved, self.start, self.slid)
        self.parting = journey(rope.turned, self.slid, self.parted)
        self.scores = [it.score.values[0, 0] for it in (*self.drifting, *self.parting)]
        self.radii = {False: longest(self.drifting), True: longest(self.parting)}  # by `orbits`
        self.put_words_in_front()
        self.add_waves()
        self.turn_instead()
        self.widen_the_gap()
        self.give_the_rule()
        self.come_full_circle()
        self.split_into_pairs()
        self.turn_every_pair()

    def put_words_in_front(self) -> None:
        words, count = self.rope.words, self.rope.words.length + SLIDE
        rest = [i for i in range(words.length) if i not in self.start]
        phrase = plain(self.label("front", **self.section("block").origin))
        front = [*[self.label("filler")] * SLIDE, *map(rich, phrase.split())]
        placed = [(front[i], i) for i in range(-SLIDE, 0)] + [(words.name(i), i) for i in rest]

        def sentence(by: float, *, measured: bool = True) -> Ruler:
            others = [(word, place + by) for word, place in placed if place + by > -0.01]
            ruler = self.ruler(self.start.moved(by), count, others=others, size=76)
            return ruler if measured else replace(ruler, gap="")

        names = {"asker": rich(self.asker, role="query"), "asked": rich(self.asked, role="key")}
        self.beat("why", single=words.length == 1, gap=self.start.gap, **names)
        self.show(sentence(0, measured=False))
        self.cue("pair").show(sentence(0), tempo=Tempo.STEADY)
        self.cue("slide").vary(sentence, 0, SLIDE, Tempo.SLOW)
        self.cue("still").show(replace(sentence(SLIDE), stressed=True), tempo=Tempo.STEADY)

    def add_waves(self) -> None:
        def sliding(by: float) -> fig.Shown:
            trail = self.trail("by_waves", self.rope.waved, self.start, self.start.moved(by))
            return self.picture(trail.matches[-1], trail)

        setting = self.section("block").setting
        self.beat("waves", drifts=changes(self.drifting), **setting).show(sliding(0))
        self.cue("slide").vary(sliding, 0, SLIDE)

    def turn_instead(self) -> None:
        rope, wide = self.rope, self.section("block").head.d_k > 2
        waves = self.trail("by_waves", rope.waved, self.start, self.slid)._replace(role="muted")

        def walking(place: float) -> fig.Shown:
            return self.picture(rope.turned(Places(place, 0)), orbits=True, alone=True)

        def sliding(by: float) -> fig.Shown:
            trail = self.trail("by_turns", rope.turned, self.start, self.start.moved(by))
            return self.picture(trail.matches[-1], trail, waves, orbits=True)

        self.beat("turn", degrees=degrees(2).figure(0), wide=wide, rotary=rope.is_rotary)
        self.show(walking(0), tempo=Tempo.STEADY).cue("turn")
        for place in range(int(self.start.query)):
            self.vary(walking, place, place + 1, 1.5 * Tempo.QUICK)
        both = rope.turned(self.start)
        self.cue("key").show(self.picture(both, orbits=True), tempo=Tempo.STEADY)
        scored = self.picture(both, Trail(self.label("turns"), [both]), orbits=True)
        self.cue("angle").show(scored, tempo=Tempo.STEADY)
        self.beat("slide").show(sliding(0), tempo=Tempo.QUICK).vary(sliding, 0, SLIDE)

    def widen_the_gap(self) -> None:
        turned = self.rope.turned
        near = Trail(rich(self.apart(self.start), ":"), journey(turned, self.start, self.slid))

        def widened(way: list[Match]) -> fig.Shown:
            gap = self.apart(way[-1].places)
            trail = Trail(rich(gap, ":") if gap else self.label("turns"), way)
            return self.picture(way[-1], trail, near._replace(role="muted"), orbits=True)

        def parting(by: float) -> fig.Shown:
            return widened(journey(turned, self.slid, self.slid.moved(0, by)))

        def returning(by: float) -> fig.Shown:
            return widened(journey(turned, self.parted, self.parted.moved(-by)))

        self.beat("widen", changes=changes([self.parting[0], self.parting[-1]]))
        self.show(parting(0), tempo=Tempo.QUICK).vary(parting, 0, WIDEN, Tempo.SLOW)
        self.cue("back").show(returning(0), tempo=Tempo.QUICK)
        self.vary(returning, 0, SLIDE, Tempo.SLOW)

    def give_the_rule(self) -> None:
        self.beat("rule", rotary=self.rope.is_rotary)
        places, steps = self.slid, [self.label(name) for name in ("query_steps", "key_steps")]
        ruler = self.ruler(places, int(places.query) + 4, steps=steps)
        rule = fig.Formula(self.label("formula"), size=64), fig.Text(self.label("legend"))

        def turned_back(by: float, gap: Content = "") -> Row:
            symbols = self.label("symbol_q"), self.label("symbol_k")
            match = self.rope.turned(places.moved(-by))
            dial = Compass(match, self.radii[True], symbols=symbols, orbits=True)
            side = Column(replace(ruler, gap=gap), Column(rule, gap=Gap.TIGHT), gap=Gap.WIDE)
            return Row(dial, side, shares=(1, 1.4))

        self.show(turned_back(0), Later(rule), tempo=Tempo.STEADY)
        self.cue("back").vary(lambda by: [turned_back(by), Later(rule)], 0, places.key, Tempo.SLOW)
        last = turned_back(places.key, self.label("difference"))
        self.cue("gap").show(last, Later(rule), tempo=Tempo.QUICK).also(rule, tempo=Tempo.STEADY)

    def come_full_circle(self) -> None:
        symbols = self.label("symbol_q"), self.label("symbol_k")

        def parted(gap: float) -> Row:
            places = Places(gap, 0)
            dial = Compass(hands(places, GPT2.d_k, 0), 1, symbols=symbols, orbits=True)
            return Row(dial, self.ruler(places, LAP + 2))

        def dial(gap: int) -> Compass:
            places = Places(gap, 0)
            match = hands(places, GPT2.d_k, 0)
            return Compass(match, 1, title=self.apart(places), symbols=symbols, orbits=True)

        self.beat("lap", lap=LAP).show(parted(1), tempo=Tempo.STEADY)
        self.cue("part").vary(parted, 1, 1 + LAP, 1.5 * Tempo.SLOW)
        self.cue("alike").show(Row(dial(1), dial(1 + LAP)), tempo=Tempo.STEADY)

    def dials(self, places: Places, *, speeds: bool = False) -> Row:
        turns = degrees(GPT2.d_k)
        return Row(
            Compass(
                hands(places, GPT2.d_k, pair),
                1,
                self.label("speed", degrees=turns.figure(pair)) if speeds else "",
                title=self.label("pair", number=pair + 1),
                orbits=True,
            )
            for pair in PAIRS
        )

    def split_into_pairs(self) -> None:
        width, places = GPT2.d_k, Places(1 + LAP, 0)
        self.beat("pairs")
        cells = partial(Pairs, width, (self.label("symbol_q"), self.label("symbol_k")))
        terms = PairSum(self.label("score"), [hands(places, width, it).score for it in PAIRS])
        some = fig.Text(self.label("some", shown=len(PAIRS), pairs=width // 2, width=width))
        whole = cells(split=True, picked=PAIRS), self.dials(places)
        self.show(cells(), tempo=Tempo.STEADY)
        self.cue("split").show(cells(split=True), tempo=Tempo.STEADY)
        self.cue("arrows").show(Column(whole, Row(FOOT, some, gap=0), gap=0))
        self.cue("sum").show(Column(whole, terms, gap=0), tempo=Tempo.STEADY)

    def turn_every_pair(self) -> None:
        def clocks(gap: float) -> Column:
            places = Places(gap, 0)
            ruler = self.ruler(places, LAP + SLIDE + 1, size=Size.LARGE)
            return Column(self.dials(places, speeds=True), ruler, gap=0)

        self.beat("hands", lap=LAP).show(clocks(1), tempo=Tempo.STEADY)
        self.cue("speed").vary(clocks, 1, 3, Tempo.SLOW)
        self.cue("slower").vary(clocks, 3, 1 + LAP)

    def apart(self, places: Places) -> Content:
        """The gap is named only while it is a whole number of places."""
        return self.label("apart", gap=places.gap) if places.is_gap_whole else ""

    def ruler(self, places: Places, count: int, **more: Any) -> Ruler:
        names, asked = (self.label("place"), self.label("score")), self.asked
        return Ruler(count, names, (self.asker, asked), places, self.apart(places), **more)

    def trail(self, name: str, way: Callable[[Places], Match], start: Places, to: Places) -> Trail:
        return Trail(self.label(name, first=way(start).score.figure(0)), journey(way, start, to))

    def picture(
        self, match: Match, *trails: Trail, orbits: bool = False, alone: bool = False
    ) -> Row:
        """The two arrows, beside their words on the ruler and the scores that they have had."""
        d_k, head = self.section("block").head.d_k, self.rope.head + 1
        note = self.label("plane", narrow=d_k < 2, wide=d_k > 2, width=d_k, head=head)
        symbols = self.label("symbol_q"), self.label("symbol_k")
        dial = Compass(
            match,
            self.radii[orbits],
            "" if alone else note,
            symbols=symbols,
            orbits=orbits,
            alone=alone,
        )
        count = int(self.parted.query) + 1
        reach = self.scores if trails else ()
        return Row(dial, self.ruler(match.places, count, trails=trails, reach=reach, alone=alone))
