"""What scenes are made of: LessonScene, the regions of the frame, and the shared widgets."""

from attnviz.lesson import verdicts
from attnviz.lesson.tables import (
    ExampleTables,
    HeadTables,
    RunTables,
    name_of,
    sentence_of,
    subscripted,
)
from attnviz.notation import arithmetic
from attnviz.notation.figures import Notation
from attnviz.notation.rich import Content, Rich, rich, token
from attnviz.notation.tables import Axis, Table
from attnviz.script import facts
from attnviz.stage import shapes
from attnviz.stage.box import LINE, MAIN, PX, STAGE, Box, Drawable
from attnviz.stage.layout import lay_out, solo
from attnviz.stage.product import Product
from attnviz.stage.scene import LessonScene
from attnviz.stage.shapes import dim
from attnviz.stage.step import Step
from attnviz.stage.text.text import Text, write
from attnviz.stage.widgets.bars import Bars, Chart, Share
from attnviz.stage.widgets.cards import Card
from attnviz.stage.widgets.gauges import Histogram, NumberLine, Slider
from attnviz.stage.widgets.grid import Grid
from attnviz.stage.widgets.plane import Plane
from attnviz.stage.widgets.reading import Reading
from attnviz.stage.widgets.sentence import TokenRow, Words
from attnviz.stage.widgets.swatch import Swatch

__all__ = [
    "LINE",
    "MAIN",
    "PX",
    "STAGE",
    "Axis",
    "Bars",
    "Box",
    "Card",
    "Chart",
    "Content",
    "Drawable",
    "ExampleTables",
    "Grid",
    "HeadTables",
    "Histogram",
    "LessonScene",
    "Notation",
    "NumberLine",
    "Plane",
    "Product",
    "Reading",
    "Rich",
    "RunTables",
    "Share",
    "Slider",
    "Step",
    "Swatch",
    "Table",
    "Text",
    "TokenRow",
    "Words",
    "arithmetic",
    "dim",
    "facts",
    "lay_out",
    "name_of",
    "rich",
    "sentence_of",
    "shapes",
    "solo",
    "subscripted",
    "token",
    "verdicts",
    "write",
]
