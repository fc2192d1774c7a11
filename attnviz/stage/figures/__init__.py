"""Figures say what is to be seen, and the stage decides where it goes.

Most are drawn by the widget of the same name in `attnviz.stage`, which takes a box as well.
"""

from attnviz.stage.figures.base import Dimmed, Extent, Figure, Later, Part, Shown
from attnviz.stage.figures.block_map import BlockMap
from attnviz.stage.figures.calculation import Calculation, Entries, Fractions, Line
from attnviz.stage.figures.chance import Chance
from attnviz.stage.figures.charts import Chart, Graph, Share, UprightBars
from attnviz.stage.figures.layouts import Column, Room, Row, Rows, Space
from attnviz.stage.figures.network import Network
from attnviz.stage.figures.pattern import Pattern
from attnviz.stage.figures.plane import Plane
from attnviz.stage.figures.pointers import arrow, level_with, named, ring
from attnviz.stage.figures.sentences import Gaze, Sentence, Words
from attnviz.stage.figures.slider import Slider
from attnviz.stage.figures.tables import Swatch, Tables
from attnviz.stage.figures.text import Formula, Text
from attnviz.stage.step import InTurn

__all__ = [
    "BlockMap",
    "Calculation",
    "Chance",
    "Chart",
    "Column",
    "Dimmed",
    "Entries",
    "Extent",
    "Figure",
    "Formula",
    "Fractions",
    "Gaze",
    "Graph",
    "InTurn",
    "Later",
    "Line",
    "Network",
    "Part",
    "Pattern",
    "Plane",
    "Room",
    "Row",
    "Rows",
    "Sentence",
    "Share",
    "Shown",
    "Slider",
    "Space",
    "Swatch",
    "Tables",
    "Text",
    "UprightBars",
    "Words",
    "arrow",
    "level_with",
    "named",
    "ring",
]
