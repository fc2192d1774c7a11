"""Playing chapters in the test's own process, which is quicker than starting workers."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from attnviz.film.choices import QUALITIES
from attnviz.film.timeline import silent_narration, timeline
from attnviz.lesson import Overrides, load_lesson
from attnviz.lesson.brief import brief_for
from attnviz.render.draw_queue import DrawQueue
from attnviz.render.engine.play import play
from attnviz.render.engine.recorder import Recorder
from attnviz.render.job import Job
from attnviz.render.plan import joined
from attnviz.store.run_cache import RunCache

QUALITY = QUALITIES["low"]


def beats_of(lesson, scene, after=None, *, motion=True):
    """A chapter's beats, by name. It opens from an empty stage, or from the chapter `after`."""
    with TemporaryDirectory() as folder:
        queue = DrawQueue(RunCache(Path(folder)), QUALITY)
        job = Job(brief_for(lesson, scene), ("audit",) * motion, QUALITY)
        recorder = Recorder(job, queue)
        recorder.wants_faults = True
        last = after and play(
            Recorder(Job(brief_for(lesson, after), (), QUALITY), queue), Path(folder)
        )
        recorded_beats = joined(play(recorder, Path(folder)), last, job, queue)
    timed = timeline(recorded_beats, silent_narration, lesson.pace, QUALITY.fps)
    return {each.beat.name: each.beat for each in timed}


@cache
def played(scene, *settings, lesson="attention"):
    """The same, for a built-in lesson with some `--set`s. Only its settled frames are audited."""
    return beats_of(load_lesson(lesson, Overrides(settings=settings)), scene, motion=False)
