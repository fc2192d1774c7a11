"""Playing one chapter in this process."""

from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory

from attnviz.lesson.brief import Beat
from attnviz.render.encoder import Clip
from attnviz.render.job import CLIP, Job, still_name
from attnviz.render.renderer import FastRenderer, manim_settings
from attnviz.stage import LessonScene


def play(job: Job, folder: Path, on_beat: Callable[[], None] = lambda: None) -> list[Beat]:
    """Write the chapter's clip or stills into the folder, and return its beats."""
    with (
        TemporaryDirectory(dir=folder) as scratch,
        manim_settings(job.quality, Path(scratch)),
        Clip(folder / CLIP, job.quality) if job.medium == "video" else nullcontext() as clip,
    ):
        renderer = FastRenderer(clip)

        def on_settled(scene: LessonScene, beat: str) -> None:
            if clip:
                clip.cut()
            if job.medium == "png":
                renderer.draw(scene)
                picture = renderer.camera.get_image().convert("RGB")
                picture.save(folder / still_name(len(scene.beats), beat), compress_level=3)
            on_beat()

        scene_class: type[LessonScene] = resolve_name(job.brief.chapter.scene)
        scene = scene_class(renderer=renderer, brief=job.brief, on_settled=on_settled)
        scene.setup()
        scene.construct()
        scene.tear_down()
    return scene.beats
