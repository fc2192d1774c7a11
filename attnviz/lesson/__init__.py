"""The lesson file: loading it, resolving it, and tracing attention through it."""

from attnviz.errors import InputError
from attnviz.lesson.block import Block
from attnviz.lesson.capture import Capture
from attnviz.lesson.cross import Cross
from attnviz.lesson.file.fields import Matrix, Section
from attnviz.lesson.file.overrides import Overrides
from attnviz.lesson.load import load_lesson
from attnviz.lesson.model import Lesson
from attnviz.lesson.senses import Senses
from attnviz.lesson.trace import Run
from attnviz.lesson.training import Asked, Training

__all__ = [
    "Asked",
    "Block",
    "Capture",
    "Cross",
    "InputError",
    "Lesson",
    "Matrix",
    "Overrides",
    "Run",
    "Section",
    "Senses",
    "Training",
    "load_lesson",
]
