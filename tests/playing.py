"""Playing chapters in the test's own process, which is quicker than starting workers."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from attnviz.film.choices import QUALITIES
from attnviz.lesson import Overrides, load_lesson
from attnviz.lesson.brief import brief_for
from attnviz.render.engine.play import play
from attnviz.render.job import Job


def beats_of(lesson, scene):
    """A chapter's beats, by name."""
    with TemporaryDirectory() as folder:
        record = play(Job(brief_for(lesson, scene), "audit", QUALITIES["low"]), Path(folder))
    return {beat.name: beat for beat in record.beats}


@cache
def played(scene, *settings):
    """The same, for the built-in lesson with some `--set`s."""
    return beats_of(load_lesson("attention", Overrides(settings=settings)), scene)
