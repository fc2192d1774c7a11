"""What scenes are made of: LessonScene, the regions of the frame, and the shared widgets."""

from attnviz.lesson.measured import verdicts
from attnviz.lesson.measured.opening_question import Opening
from attnviz.notation import arithmetic
from attnviz.notation.axes import Axis
from attnviz.notation.figures import Notation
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
from attnviz.tables.block import BlockTables, CrossTables, NormTables
from attnviz.tables.head import (
    ExampleTables,
    HeadTables,
    RunTables,
    name_of,
    sentence_of,
    subscripted,
)
from attnviz.tables.mlp import MlpTables

__all__ = [
    "ABOVE",
    "BELOW",
    "LINE",
    "MAIN",
    "PX",
    "STAGE",
    "Areas",
    "Axis",
    "Bars",
    "BlockMap",
    "BlockScene",
    "BlockTables",
    "Box",
    "Bridge",
    "Card",
    "Chart",
    "Columns",
    "Content",
    "CrossTables",
    "Dial",
    "Dots",
    "Drawable",
    "ExampleTables",
    "Formula",
    "Gap",
    "Gaze",
    "Graph",
    "Grid",
    "HeadTables",
    "Histogram",
    "InTurn",
    "LessonScene",
    "MlpTables",
    "Network",
    "NormTables",
    "Notation",
    "NumberLine",
    "Opening",
    "Plane",
    "Reading",
    "Rich",
    "Route",
    "RunTables",
    "Share",
    "Size",
    "Slider",
    "Staircase",
    "Step",
    "Stroke",
    "Swatch",
    "Table",
    "Tempo",
    "Text",
    "TokenRow",
    "Track",
    "VectorCard",
    "Waves",
    "Words",
    "arithmetic",
    "dim",
    "facts",
    "figures",
    "keyed",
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
