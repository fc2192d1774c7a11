"""The lesson file: loading it, resolving it, and tracing attention through it."""

from attnviz.errors import InputError
from attnviz.lesson.computed.attention import Run
from attnviz.lesson.computed.block import Block
from attnviz.lesson.computed.cross import Cross
from attnviz.lesson.computed.training import Asked, Training
from attnviz.lesson.file.fields import Matrix, Section
from attnviz.lesson.file.overrides import Overrides
from attnviz.lesson.load import load_lesson
from attnviz.lesson.measured.capture import Capture
from attnviz.lesson.measured.senses import Senses
from attnviz.lesson.model import Lesson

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
