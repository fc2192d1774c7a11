"""Playing a lesson's scenes into videos and slides. Only the worker processes import Manim."""

from attnviz.errors import RenderError
from attnviz.film.beat import Beat
from attnviz.render.options import Options, Result
from attnviz.render.run import check_lesson
from attnviz.render.slides import render_slides
from attnviz.render.video import render_video

__all__ = [
    "Beat",
    "Options",
    "RenderError",
    "Result",
    "check_lesson",
    "render_slides",
    "render_video",
]
