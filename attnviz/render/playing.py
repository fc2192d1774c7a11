"""Getting a lesson's chapters played: from the cache where it has them, and by workers if not."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from attnviz.builtin import chapters
from attnviz.errors import InputError, unknown
from attnviz.film.beat import Beat
from attnviz.film.choices import QUALITIES
from attnviz.lesson.brief import Brief, brief_for
from attnviz.lesson.model import Lesson
from attnviz.render.fingerprint import fingerprint
from attnviz.render.job import Job, Medium, Played, Record
from attnviz.render.options import Options, Result
from attnviz.render.workers import available_cores, play_all
from attnviz.store import cache
from attnviz.store.stamps import stamps


def check_lesson(lesson: Lesson, options: Options | None = None) -> Result:
    """Play every beat without drawing it. What the audit finds is in each beat's `faults`."""
    options = options or Options()
    with TemporaryDirectory() as scratch:
        played = play_chapters(briefs_for(lesson, options), ["audit"], Path(scratch), options)
    return result_of(played, [])


def briefs_for(lesson: Lesson, options: Options) -> list[Brief]:
    for name in options.scenes:
        if name in chapters() and name not in lesson.scenes:
            raise InputError(
                f"--scene: this lesson's `scenes` leaves out “{name}”. "
                f"It has: {', '.join(lesson.scenes)}."
            )
        if name not in lesson.scenes:
            raise InputError(f"--scene: {unknown('scene', name, lesson.scenes)}")
    return [brief_for(lesson, name) for name in lesson.scenes if name in (options.scenes or [name])]


def play_chapters(
    briefs: Sequence[Brief], media: Sequence[Medium], scratch: Path, options: Options
) -> dict[Medium, list[Played]]:
    """Each chapter in each medium. Faults are reported as they are found, unless auditing."""
    installation = fingerprint(briefs[0].theme)
    work = {
        scratch / medium / brief.stem: Job(brief, medium, QUALITIES[options.quality])
        for medium in media
        for brief in briefs
    }
    keys = {folder: [installation, asdict(job)] for folder, job in work.items()}
    played: dict[Path, Played] = {}

    def finish(folder: Path, record: Record, *, reused: bool) -> None:
        played[folder] = Played(work[folder].brief, folder, record, reused)
        if work[folder].medium == media[0] != "audit":
            for fault in faults_of(record.beats):
                options.notify(f"warning: {fault}")

    for folder in work:
        folder.mkdir(parents=True)
        if not options.force and cache.fetch(keys[folder], folder):
            record = Record.read(folder)
            if stamps(record.inputs) == record.inputs:
                finish(folder, record, reused=True)
            else:
                for stale in folder.iterdir():
                    stale.unlink()
    missing = {folder: job for folder, job in work.items() if folder not in played}
    with closing(play_all(missing, options.workers or available_cores())) as finished:
        for folder in finished:
            cache.store(keys[folder], folder)
            finish(folder, Record.read(folder), reused=False)
    return {medium: [played[at] for at in work if work[at].medium == medium] for medium in media}


def faults_of(beats: Iterable[Beat]) -> list[str]:
    return [f"{beat.scene}.{beat.name}: {fault}." for beat in beats for fault in beat.faults]


def end_to_end(played: Sequence[Played]) -> list[Beat]:
    """All the beats, timed from the start of the first of these chapters."""
    beats: list[Beat] = []
    for chapter in played:
        late = beats[-1].end if beats else 0.0
        beats += [
            replace(beat, start=beat.start + late, settled=beat.settled + late, end=beat.end + late)
            for beat in chapter.record.beats
        ]
    return beats


def result_of(played: dict[Medium, list[Played]], files: list[str]) -> Result:
    first = next(iter(played.values()), [])
    drawn = {chapter.name for each in played.values() for chapter in each if not chapter.reused}
    return Result(
        beats=end_to_end(first),
        files=files,
        reused=[chapter.name for chapter in first if chapter.name not in drawn],
        inputs=[Path(path) for chapter in first for path in chapter.record.inputs],
    )
