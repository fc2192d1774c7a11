"""Playing one chapter in this process."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory

from attnviz.errors import InputError
from attnviz.render.encoder import Clip
from attnviz.render.engine.own_scene import own_scene
from attnviz.render.engine.renderer import FastRenderer, manim_settings
from attnviz.render.engine.vector import write_svg
from attnviz.render.job import CLIP, Job, Record, still_name
from attnviz.stage import LessonScene
from attnviz.store.stamps import Stamps


def play(job: Job, folder: Path, on_beat: Callable[[], None] = lambda: None) -> Record:
    """Write the chapter's clip or stills into the folder, which must be an absolute path."""
    chapter = job.brief.chapter
    inputs: Stamps = {}
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(TemporaryDirectory(dir=folder)))
        stack.enter_context(manim_settings(job.quality, scratch))
        filming = job.medium == "video"
        clip = stack.enter_context(Clip(folder / CLIP, job.quality)) if filming else None
        renderer = FastRenderer(clip)

        def on_settled(scene: LessonScene, beat: str) -> None:
            still = folder / still_name(len(scene.beats), beat, job.medium)
            if clip:
                clip.cut()
            elif job.medium == "png":
                renderer.picture(scene).save(still, compress_level=3)
            elif job.medium == "svg":
                write_svg(scene, renderer, still)
            on_beat()

        scene_class: type[LessonScene] = (
            stack.enter_context(own_scene(Path(chapter.file), chapter.scene, scratch, inputs))
            if chapter.file
            else resolve_name(chapter.scene)
        )
        scene = scene_class(renderer=renderer, brief=job.brief, on_settled=on_settled)
        scene.setup()
        scene.construct()
        scene.tear_down()
    if not scene.beats:
        raise InputError("it has no beats. Start each step with self.beat(name).")
    return Record(scene.beats, inputs)
