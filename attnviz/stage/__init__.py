"""What a scene is written with. Start from `LessonScene`, `RunTables` and `figures`.

`__all__` is what authors can rely on, in the order of docs/reference.md. A name that is imported
`as` itself is here only for the built-in chapters.
"""

from attnviz.lesson.measured import verdicts
from attnviz.lesson.measured.opening_question import Opening as Opening
from attnviz.notation import arithmetic
from attnviz.notation.axes import Axis
from attnviz.notation.numbers import Notation
from attnviz.notation.rich import Content, Rich, rich, token
from attnviz.notation.tables import Table
from attnviz.script import facts
from attnviz.stage import figures, shapes
from attnviz.stage.block_scene import BlockScene
from attnviz.stage.box import ABOVE, BELOW, LINE, MAIN, PX, STAGE, Box, Drawable
from attnviz.stage.layout import lay_out, solo
from attnviz.stage.lesson_scene import LessonScene
from attnviz.stage.marks import keyed
from attnviz.stage.measures import Gap, Size, Stroke, Tempo
from attnviz.stage.shapes import dim
from attnviz.stage.step import InTurn, Step
from attnviz.stage.text.formula import Formula
from attnviz.stage.text.text import Text, write
from attnviz.stage.widgets.areas import Areas
from attnviz.stage.widgets.bars import Bars, Chart, Dots
from attnviz.stage.widgets.block_map import BlockMap
from attnviz.stage.widgets.bridge import Bridge
from attnviz.stage.widgets.cards import Card
from attnviz.stage.widgets.columns import Columns
from attnviz.stage.widgets.gauges import Histogram, NumberLine, Slider
from attnviz.stage.widgets.gaze import Gaze
from attnviz.stage.widgets.graph import Graph
from attnviz.stage.widgets.grid import Grid
from attnviz.stage.widgets.network import Network
from attnviz.stage.widgets.places import Dial, Track
from attnviz.stage.widgets.plane import Plane
from attnviz.stage.widgets.reading import Reading
from attnviz.stage.widgets.route import Route
from attnviz.stage.widgets.sentence import TokenRow, Words
from attnviz.stage.widgets.share import Share
from attnviz.stage.widgets.staircase import Staircase
from attnviz.stage.widgets.swatch import Swatch
from attnviz.stage.widgets.vector_card import VectorCard
from attnviz.stage.widgets.waves import Waves
from attnviz.tables.block import BlockTables
from attnviz.tables.head import HeadTables as HeadTables
from attnviz.tables.head import RunTables
from attnviz.tables.head import name_of as name_of
from attnviz.tables.head import sentence_of as sentence_of
from attnviz.tables.head import subscripted as subscripted
from attnviz.tables.mlp import MlpTables as MlpTables

__all__ = [  # noqa: RUF022
    # Scenes, and what they show.
    "figures",
    "LessonScene",
    "BlockScene",
    "InTurn",
    "Tempo",
    "Size",
    "Gap",
    "Stroke",
    # Numbers and words.
    "Table",
    "RunTables",
    "BlockTables",
    "Axis",
    "Notation",
    "arithmetic",
    "facts",
    "verdicts",
    "Content",
    "Rich",
    "rich",
    "token",
    # For drawing a figure of your own, or placing things by hand.
    "Box",
    "STAGE",
    "MAIN",
    "LINE",
    "ABOVE",
    "BELOW",
    "PX",
    "Drawable",
    "shapes",
    "Text",
    "write",
    "keyed",
    "dim",
    "lay_out",
    "solo",
    "Step",
    # Widgets, which are drawings that take a box.
    "Areas",
    "Bars",
    "BlockMap",
    "Bridge",
    "Card",
    "Chart",
    "Columns",
    "Dial",
    "Dots",
    "Formula",
    "Gaze",
    "Graph",
    "Grid",
    "Histogram",
    "Network",
    "NumberLine",
    "Plane",
    "Reading",
    "Route",
    "Share",
    "Slider",
    "Staircase",
    "Swatch",
    "TokenRow",
    "Track",
    "VectorCard",
    "Waves",
    "Words",
]
