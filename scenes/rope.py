"""Rotary positions: a place is a turn of the query and the key, so a score knows only the gap."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from attnviz.core import GPT2
from attnviz.illustrations.pairs import Clocks, PairSum
from attnviz.illustrations.turns import Compass, Reading, Ruler
from attnviz.notation.rich import plain
from attnviz.stage import Content, Gap, LessonScene, Tempo, keyed, rich
from attnviz.stage import figures as fig
from attnviz.stage.figures import Column, Later, Row
from attnviz.tables.rope import Match, Places, RopeTables, changes, degrees, hands, journey, longest

SLIDE = 4  # places by which both words are moved
WIDEN = 2  # places by which the gap grows
LAP = 6  # the places in which the quickest pair comes nearly full circle
FAR = 20  # places apart, at which the quickest pair looks much as it does for neighbours
PAIRS = (0, 4, 9, 14)  # of a long query's pairs, those that get a clock face


class Rope(LessonScene):
    def construct(self) -> None:
        self.rope = rope = RopeTables(self.section("block"))
        self.start, self.slid = rope.places, rope.places.moved(SLIDE)
        self.parted = self.slid.moved(0, WIDEN)
        self.asker, self.asked = (rope.words.name(int(place)) for place in self.start)
        self.drifting = journey(rope.waved, self.start, self.slid)
        self.parting = journey(rope.turned, self.slid, self.parted)
        self.symbols = self.label("symbol_q"), self.label("symbol_k")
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
            ruler = self.ruler(self.start.moved(by), count, others=others, size=76, arched=True)
            return ruler if measured else replace(ruler, gap="")

        names = {"asker": rich(self.asker, role="query"), "asked": rich(self.asked, role="key")}
        self.beat("why", single=words.length == 1, gap=self.start.gap, **names)
        self.show(sentence(0, measured=False), tempo=Tempo.STEADY)
        self.cue("pair").show(sentence(0), tempo=Tempo.STEADY)
        self.cue("slide").vary(sentence, 0, SLIDE, Tempo.SLOW)
        self.cue("still").show(replace(sentence(SLIDE), stressed=True), tempo=Tempo.STEADY)

    def add_waves(self) -> None:
        def sliding(by: float) -> fig.Shown:
            match = self.rope.waved(self.start.moved(by))
            face = Compass(match, 1, symbols=self.symbols, holds=self.drifting)
            return self.picture(face, self.legend, self.reading("by_waves", match, self.rope.waved))

        setting = self.section("block").setting
        self.beat("waves", drifts=changes(self.drifting), **setting).show(sliding(0))
        self.cue("slide").vary(sliding, 0, SLIDE)

    def turn_instead(self) -> None:
        rope, wide = self.rope, self.section("block").head.d_k > 2
        waves = replace(self.reading("by_waves", self.drifting[-1], rope.waved), role="muted")

        step = self.label("step", degrees=degrees(2).figure(0))

        def walking(place: float) -> fig.Shown:
            steps = [rope.turned(Places(it, 0)) for it in range(int(place) + 1)]
            face = replace(self.face(Places(place, 0)), symbols=(), steps=steps, step_name=step)
            return self.picture(replace(face, alone=True))

        def sliding(by: float, aside: Reading = self.legend) -> fig.Shown:
            face = self.face(self.start.moved(by))
            return self.picture(face, aside, self.reading("by_turns", face.match, rope.turned))

        self.beat("turn", degrees=degrees(2).figure(0), wide=wide, rotary=rope.is_rotary)
        self.show(walking(0), tempo=Tempo.STEADY).cue("turn")
        for place in range(int(self.start.query)):
            self.vary(walking, place, place + 1, 1.2 * Tempo.QUICK)
        both = self.face(self.start)
        self.cue("key").show(self.picture(both), tempo=Tempo.STEADY)
        score = Reading(self.label("turns"), both.match.score.figure(0))
        self.cue("angle").show(self.picture(both, self.legend, score), tempo=Tempo.STEADY)
        self.beat("slide").show(sliding(0), tempo=Tempo.QUICK).vary(sliding, 0, SLIDE)
        self.show(sliding(SLIDE, waves), tempo=Tempo.QUICK)

    def widen_the_gap(self) -> None:
        near = Reading(self.apart(self.slid), self.parting[0].score.figure(0), role="muted")

        def widened(places: Places) -> fig.Shown:
            face = self.face(places)
            far = Reading(self.apart(places) or self.label("score"), face.match.score.figure(0))
            return self.picture(face, near, far)

        self.beat("widen", changes=changes([self.parting[0], self.parting[-1]]))
        self.show(widened(self.slid), tempo=Tempo.QUICK)
        self.vary(lambda by: widened(self.slid.moved(0, by)), 0, WIDEN, Tempo.SLOW)
        self.cue("back").vary(lambda by: widened(self.parted.moved(-by)), 0, SLIDE, Tempo.SLOW)

    def give_the_rule(self) -> None:
        self.beat("rule", rotary=self.rope.is_rotary)
        face = self.face(self.parted.moved(-SLIDE))
        rule = fig.Formula(self.label("formula"), size=72), fig.Text(self.label("legend"))
        self.show(Column(face, Later(rule), gap=Gap.TIGHT), tempo=Tempo.QUICK)
        self.also(rule[0].part(lambda drawn: keyed(drawn, "rule")), rule[1], tempo=Tempo.STEADY)

    def come_full_circle(self) -> None:
        def parted(gap: float) -> fig.Shown:
            return self.picture(self.face(Places(gap, 0)))

        near, far = (
            replace(self.face(it), title=self.apart(it))
            for it in (Places(1, 0), Places(1 + LAP, 0))
        )
        self.beat("lap", lap=LAP).show(parted(1), tempo=Tempo.STEADY)
        self.cue("part").vary(parted, 1, 1 + LAP, 1.5 * Tempo.SLOW)
        self.cue("alike").show(Row(replace(near, key=-1), far), tempo=Tempo.STEADY)

    def split_into_pairs(self) -> None:
        width = GPT2.d_k
        self.beat("pairs")
        match, heading = (
            hands(Places(1, 0), width),
            self.label("some", shown=len(PAIRS), pairs=width // 2, width=width),
        )
        self.clocks = strips = Clocks(match, self.symbols, heading)
        terms = PairSum(self.label("score"), [match.pair(it).score for it in PAIRS])
        names = [self.label("pair", number=it + 1) for it in PAIRS]
        self.clear_stage().show(
            Column(replace(strips, cut=False), Later(terms), gap=0), tempo=Tempo.STEADY
        )
        self.cue("split").show(Column(strips, Later(terms), gap=0), tempo=Tempo.STEADY)
        faces = replace(strips, chosen=PAIRS, notes=names)
        self.cue("faces").show(Column(faces, Later(terms), gap=0))
        self.cue("sum").also(terms, tempo=Tempo.QUICK)

    def turn_every_pair(self) -> None:
        speeds = [self.label("speed", degrees=degrees(GPT2.d_k).figure(it)) for it in PAIRS]

        def clocks(gap: float) -> Column:
            places = Places(gap, 0)
            faces = replace(self.clocks, match=hands(places, GPT2.d_k), chosen=PAIRS, notes=speeds)
            return Column(faces, replace(self.ruler(places, FAR + 1), words=("", "")), gap=0)

        self.beat("hands", lap=LAP).show(clocks(1), tempo=Tempo.STEADY)
        self.cue("speed").vary(clocks, 1, 3, Tempo.SLOW)
        self.cue("slower").vary(clocks, 3, FAR, 1.5 * Tempo.SLOW)

    def apart(self, places: Places) -> Content:
        """The gap is named only while it is a whole number of places."""
        return self.label("apart", gap=places.gap) if places.is_gap_whole else ""

    def ruler(self, places: Places, count: int, **more: Any) -> Ruler:
        words = self.asker, self.asked
        return Ruler(count, self.label("place"), words, places, self.apart(places), **more)

    def face(self, places: Places) -> Compass:
        """Our own query and key, turned for these places."""
        match = self.rope.turned(places)
        return Compass(match, longest(self.parting), symbols=self.symbols, orbits=True)

    @property
    def legend(self) -> Reading:
        d_k, head = self.section("block").head.d_k, self.rope.head + 1
        return Reading(self.label("plane", narrow=d_k < 2, wide=d_k > 2, width=d_k, head=head))

    def reading(self, name: str, match: Match, way: Callable[[Places], Match]) -> Reading:
        """A score, over what it was before the words moved."""
        first = way(self.start).score.figure(0)
        names = (self.label(it, first=first) for it in (name, "at_first"))
        return Reading(next(names), match.score.figure(0), next(names))

    def picture(
        self, face: Compass, left: Reading | None = None, right: Reading | None = None
    ) -> Column:
        """One large face between any readings, over its two words on the ruler."""
        count = max(int(self.parted.query) + 1, LAP + 2)
        ruler = self.ruler(face.match.places, count, alone=face.alone)
        row = Row(left or fig.Space(), face, right or fig.Space(), shares=(1, 1.7, 1), gap=0.2)
        return Column(row, ruler, gap=Gap.TIGHT)
