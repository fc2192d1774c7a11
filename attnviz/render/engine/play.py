"""Playing one chapter in this process, without drawing it."""

from contextlib import ExitStack, suppress
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory

from attnviz.errors import InputError
from attnviz.render.engine.own_scene import own_scene
from attnviz.render.engine.recorder import Recorder
from attnviz.render.engine.renderer import Renderer, manim_settings
from attnviz.render.job import ChapterRecord
from attnviz.stage import LessonScene
from attnviz.stage.scene import NothingLeftToShow


def play(recorder: Recorder, folder: Path) -> ChapterRecord:
    """Run the chapter's scene and return its record.

    `folder` is for whatever Manim writes, and must be an absolute path.
    """
    job, chapter = recorder.job, recorder.job.brief.chapter
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(TemporaryDirectory(dir=folder)))
        stack.enter_context(manim_settings(job.quality, scratch))
        stack.enter_context(job.brief.conventions.in_force())
        inputs = recorder.record.inputs
        scene_class: type[LessonScene] = (
            stack.enter_context(own_scene(Path(chapter.file), chapter.scene, scratch, inputs))
            if chapter.file
            else resolve_name(chapter.scene)
        )
        scene = scene_class(renderer=Renderer(recorder), brief=job.brief, listener=recorder)
        scene.setup()
        with suppress(NothingLeftToShow):
            scene.construct()
        scene.tear_down()
    if job.brief.elsewhere and not scene.beats:  # these numbers call for none of its beats
        return recorder.record
    if job.brief.dropped and not scene.beats:
        raise InputError(f'drop: no beat is left for this lesson. Drop "{chapter.name}" whole.')
    if not scene.beats:
        raise InputError("it has no beats. Start each step with self.beat(name).")
    recorder.record.random_matrices = list(dict.fromkeys(scene.drawn_matrices))
    return recorder.record
