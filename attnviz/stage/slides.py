"""The chapters that need no Python: a lecturer's own slides, and the title slide."""

from functools import cached_property

import regex

from attnviz.film.beat import RULE_COLOURS, Paragraphs, Prose
from attnviz.notation.rich import Rich, plain, rich
from attnviz.stage.box import CAPTION, PX, STAGE, Box, Drawable
from attnviz.stage.lesson_scene import LessonScene
from attnviz.stage.marks import keyed
from attnviz.stage.measures import Gap, Size, Tempo
from attnviz.stage.shapes import tile
from attnviz.stage.step import InTurn
from attnviz.stage.text.formula import Formula
from attnviz.stage.text.text import Text, write
from attnviz.stage.widgets.bullets import bullets
from attnviz.stage.widgets.picture import picture

HEADING = STAGE._replace(top=STAGE.top + 52 * PX, bottom=STAGE.top - 16 * PX)
BODY = STAGE._replace(top=HEADING.bottom - 40 * PX)
WHOLE = BODY._replace(bottom=CAPTION.y)  # where there is no caption
FORMULA_HEIGHT = 230 * PX  # where it shares the stage
RULE = Box.at(0, 0, 350 * PX, 9 * PX)


class Slide(LessonScene):
    """A lecturer's own slide, with bullets beside a picture and a formula under both."""

    def setup(self) -> None:
        if not self.is_divider:
            super().setup()

    def _title(self) -> Text:
        """Draw the slide's title as a headline, larger than a chapter's."""
        return write(HEADING, self.label("title"), size=50, bold=True, align="left")

    @cached_property
    def points(self) -> list[str]:
        return [name for name in self._brief.wording["slide"] if name.startswith("bullet_")]

    @cached_property
    def is_divider(self) -> bool:
        """Whether the slide has only a title, and so opens a part of the lecture."""
        return not (
            self.points or self._from_lesson("picture") or self._brief.wording["slide"]["formula"]
        )

    def construct(self) -> None:
        self.beat("slide")
        if self.is_divider:
            _, heading, _ = WHOLE.rows(1, 2, 1.5)
            title, drawn = _heading(heading, self.label("title"))
            self._prose = self._prose._replace(kind="divider", title=title)
            self.show(self._unless_bare(drawn))
            return
        image, formula = self._from_lesson("picture"), self.label("formula")
        stage = BODY if self.label("caption") or self._says_more() else WHOLE
        figures: list[Drawable] = []
        if formula and (self.points or image):
            foot = stage._replace(top=stage.bottom + FORMULA_HEIGHT)
            stage = stage._replace(bottom=foot.top + Gap.NORMAL)
            figures.append(Formula(foot.inset(Gap.WIDE, Gap.TIGHT), formula))
        elif formula:
            figures.append(Formula(stage.inset(Gap.WIDE), formula, size=Size.TITLE))
        words, frame = stage.columns(1, 1, gap=Gap.WIDE) if self.points and image else [stage] * 2
        texts = tuple(map(self.label, self.points))
        if points := bullets(words, texts):
            body = Paragraphs(texts, points[0][1].size, words.area)
            self._prose = self._prose._replace(kind="bullets", body=body)
        self.show(figures, picture(frame, image) if image else None, self._unless_bare(points[:1]))
        for name, point in zip(self.points[1:], points[1:], strict=True):
            self.cue(name).also(self._unless_bare(point), tempo=Tempo.STEADY)

    def _says_more(self) -> bool:
        """Whether the narration does more than read the slide aloud, as it does by default."""

        def letters(*names: str) -> str:
            return regex.sub(r"\W", "", "".join(plain(self.label(name)) for name in names))

        return letters("narration") not in ("", letters("title"), letters(*self.points, "caption"))

    def _cue_words(self, name: str) -> str:
        """The words of the narration at which a bullet arrives, if the narration says it."""
        return regex.sub(r"^\W+|\W+$", "", plain(self.label(name)))

    def _alt_text(self) -> str:
        drawn = () if self._brief.bare else self.points
        texts = (plain(self.label(name)) for name in (*drawn, "formula", "alt"))
        return "; ".join(filter(None, texts))


class Title(LessonScene):
    def setup(self) -> None:
        """Leave out the title in the corner."""

    def construct(self) -> None:
        credits, logo = self._from_lesson("credits"), self._from_lesson("picture")
        course, author = credits["course"], credits["author"]
        both = bool(course and author)
        self.beat("slide", lesson=self.lesson_title, course=course, author=author, both=both)
        above, below = (1.9, 0.1) if logo else (0.7, 1.3)
        crest, heading, *lines, _ = WHOLE.rows(above, 3.4, 0.9, 0.9, below, gap=Gap.TIGHT)
        crest = crest.shrunk_to(WHOLE.width / 2)
        title, drawn = _heading(heading, rich(self.lesson_title))
        self.show(picture(crest, logo) if logo else None, self._unless_bare(drawn))
        styles = [(author, Size.LARGE, "ink"), (course, Size.BODY, "muted")]
        given = [(rich(text, role=role), size) for text, size, role in styles if text]
        written = InTurn(
            write(box, text, size=size, lines=2)
            for box, (text, size) in zip(lines, given, strict=False)
        )
        self.also(self._unless_bare(written), tempo=Tempo.STEADY)
        room = lines[0]._replace(bottom=lines[1].bottom).area
        body = Paragraphs(tuple(text for text, _ in given), Size.LARGE.value, room)
        self._prose = Prose("cover", title, body, self._prose.caption)

    def _shows_narration(self) -> bool:
        """Never show the narration, since it only reads the title and the credits aloud."""
        return False

    def _alt_text(self) -> str:
        return plain(self.label("narration"))


def _heading(box: Box, title: Rich) -> tuple[Paragraphs, Drawable]:
    """Draw a large heading over a line in the lecture's colours."""
    words, under = box.rows(4, 1, gap=0)
    bars = under.shrunk_to(RULE.width, RULE.height).columns(1, 1, 1, 1, gap=Gap.TIGHT)
    rule = keyed([tile(bar, role) for bar, role in zip(bars, RULE_COLOURS, strict=True)], "rule")
    text = write(words, title, size=Size.TITLE, bold=True, lines=2)
    return Paragraphs((title,), float(text.size), words.area), [text, rule]
