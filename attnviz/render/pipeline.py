"""From a lesson to its video, its slides or its audit."""

import json
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from attnviz.errors import InputError, unknown
from attnviz.export.contact_sheet import contact_sheet
from attnviz.export.subtitles import subtitles
from attnviz.export.transcript import transcript
from attnviz.lesson.brief import Beat, brief_for
from attnviz.lesson.builtin import chapters
from attnviz.lesson.model import Lesson
from attnviz.render.cache import Cache, versions
from attnviz.render.job import CLIP, Job, Medium, Played, still_name
from attnviz.render.join import join
from attnviz.render.output import open_output
from attnviz.render.quality import QUALITIES
from attnviz.render.workers import available_cores, play_all

FORMAT = 1  # of video.json and slides.json


@dataclass(frozen=True, kw_only=True)
class Options:
    scenes: Sequence[str] = ()  # only these chapters; by default the whole lesson
    quality: str = "high"
    workers: int | None = None
    force: bool = False  # draw everything again, whatever the cache holds
    notify: Callable[[str], None] = lambda notice: None


@dataclass(frozen=True)
class Result:
    beats: list[Beat]
    files: list[str]  # relative to the output folder
    reused: list[str]  # chapters that came from the cache


def render_video(lesson: Lesson, folder: Path, options: Options) -> Result:
    jobs = _jobs(lesson, "video", options)
    with open_output(folder, "video", options.notify) as output:
        played = _play(jobs, output.scratch, options)
        beats = _end_to_end(played)
        if not options.scenes:
            titles = {chapter.brief.chapter.name: chapter.brief.title for chapter in played}
            clips = [(chapter.folder / CLIP, chapter.brief.title) for chapter in played]
            join(clips, output.stage("lesson.mp4"), lesson.title, QUALITIES[options.quality].fps)
            entries = [_entry(beat, start=beat.start, end=beat.end) for beat in beats]
            for name, text in (
                ("lesson.srt", subtitles(beats)),
                ("transcript.md", transcript(lesson.title, titles, beats)),
                ("video.json", _manifest(lesson, entries)),
            ):
                output.stage(name).write_text(text, encoding="utf-8")
        for chapter in played:
            name = f"chapters/{chapter.brief.stem}.mp4"
            (chapter.folder / CLIP).replace(output.stage(name, chapter.brief.chapter.name))
        return Result(beats, output.publish(options.scenes), _reused(played))


def render_slides(lesson: Lesson, folder: Path, options: Options) -> Result:
    jobs = _jobs(lesson, "png", options)
    with open_output(folder, "png", options.notify) as output:
        played = _play(jobs, output.scratch, options)
        entries, pictures = [], []
        for chapter in played:
            for number, beat in enumerate(chapter.beats, 1):
                if not beat.skip:
                    still = chapter.folder / still_name(number, beat.name)
                    name = f"slides/{chapter.brief.stem}-{still.name}"
                    pictures.append(still.replace(output.stage(name, beat.scene)))
                    entries.append(_entry(beat, file=name, texts=beat.texts))
        if not options.scenes:
            sheet = contact_sheet(pictures, played[0].brief.colours)
            sheet.save(output.stage("contact-sheet.png"), compress_level=3)
            output.stage("slides.json").write_text(_manifest(lesson, entries), encoding="utf-8")
        return Result(_end_to_end(played), output.publish(options.scenes), _reused(played))


def check_lesson(lesson: Lesson, options: Options) -> Result:
    """Play every beat without drawing it. What the audit finds is in each beat's `faults`."""
    jobs = _jobs(lesson, "audit", options)
    with TemporaryDirectory() as scratch:
        played = _play(jobs, Path(scratch), options)
        return Result(_end_to_end(played), [], _reused(played))


def _jobs(lesson: Lesson, medium: Medium, options: Options) -> list[Job]:
    for name in options.scenes:
        if name not in chapters():
            raise InputError(f"--scene: {unknown('scene', name, lesson.scenes)}")
        if name not in lesson.scenes:
            raise InputError(
                f"--scene: this lesson's `scenes` leaves out “{name}”. "
                f"It has: {', '.join(lesson.scenes)}."
            )
    names = [name for name in lesson.scenes if name in (options.scenes or lesson.scenes)]
    return [Job(brief_for(lesson, name), medium, QUALITIES[options.quality]) for name in names]


def _play(jobs: list[Job], scratch: Path, options: Options) -> list[Played]:
    cache = Cache()
    work = {scratch / job.brief.stem: job for job in jobs}
    played: dict[Path, Played] = {}

    def finish(folder: Path, *, reused: bool) -> None:
        played[folder] = Played.read(work[folder], folder, reused=reused)
        for beat in played[folder].beats:
            for fault in beat.faults if work[folder].medium != "audit" else ():
                options.notify(f"warning: {beat.scene}.{beat.name}: {fault}.")

    for folder, job in work.items():
        folder.mkdir()
        if not options.force and cache.fetch(job, folder):
            finish(folder, reused=True)
    missing = {folder: job for folder, job in work.items() if folder not in played}
    with closing(play_all(missing, options.workers or available_cores())) as finished:
        for folder in finished:
            cache.store(work[folder], folder)
            finish(folder, reused=False)
    return [played[folder] for folder in work]


def _end_to_end(played: list[Played]) -> list[Beat]:
    """All the beats, timed from the start of the lesson."""
    beats: list[Beat] = []
    for chapter in played:
        offset = beats[-1].end if beats else 0.0
        beats += [replace(b, start=b.start + offset, end=b.end + offset) for b in chapter.beats]
    return beats


def _reused(played: list[Played]) -> list[str]:
    return [chapter.brief.chapter.name for chapter in played if chapter.reused]


def _entry(beat: Beat, **more: Any) -> dict[str, Any]:
    return {key: getattr(beat, key) for key in ("scene", "name", "caption", "narration")} | more


def _manifest(lesson: Lesson, beats: list[dict[str, Any]]) -> str:
    manifest = {"format": FORMAT, "versions": versions(), "beats": beats, "lesson": asdict(lesson)}
    return json.dumps(manifest, ensure_ascii=False, indent=1) + "\n"
