"""From a lesson to its worksheets and their answers, and to questions for a learning platform."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from itertools import zip_longest
from pathlib import Path

from attnviz.export.exercises.course import course_of
from attnviz.export.worksheets.moodle import write_moodle
from attnviz.export.worksheets.pdf import write_worksheets
from attnviz.export.worksheets.qti import write_qti
from attnviz.export.worksheets.question_bank import Bank, LectureQuestion, pools_of
from attnviz.lesson.brief import briefs_for
from attnviz.lesson.model import Lesson
from attnviz.notation.rich import plain
from attnviz.render.options import Options
from attnviz.render.run import produce
from attnviz.script.entries import is_beat
from attnviz.store.output import open_output

BANKS = {"moodle": ("worksheet.xml", write_moodle), "qti": ("worksheet-qti.zip", write_qti)}


def render_worksheets(
    lesson: Lesson,
    folder: Path,
    variants: int,
    formats: Collection[str],
    notify: Callable[[str], None],
) -> list[str]:
    with open_output(folder, notify) as output:
        banks = [name for name in BANKS if name in formats]
        quizzes = [*_quizzes(lesson, output.scratch, notify)] if banks else []
        with lesson.conventions.in_force():
            course = course_of(lesson, variants, notify)
            if "pdf" in formats:
                for name, answers in (("worksheet.pdf", False), ("answers.pdf", True)):
                    target = output.stage(name, "worksheet")
                    write_worksheets(lesson, course, target, answers=answers)
            pools = pools_of(course) if banks else []
            bank = Bank(lesson.title, pools, quizzes, plain(course.heads[0].label("quizzes")))
            for kind in banks:
                name, write = BANKS[kind]
                write(bank, output.stage(name, kind))
        return output.publish(["worksheet" if name == "pdf" else name for name in formats])


def _quizzes(
    lesson: Lesson, scratch: Path, notify: Callable[[str], None]
) -> Iterator[LectureQuestion]:
    """Which choice is right can depend on the numbers, so the chapters that ask are played."""
    places = []
    for place, brief in enumerate(briefs_for(lesson), 1):
        tables = [brief.wording, *(brief.wording[beat] for beat in brief.running.beats)]
        if any("question" in table and not is_beat(table["question"]) for table in tables):
            places.append(place)
    if not places:
        return
    options = Options(quality="medium", notify=notify)
    chapters, run_cache = produce(lesson, places, ("png",), scratch, options)
    slides_seen: dict[tuple[str, str], list[bytes | None]] = defaultdict(list)
    for played in chapters:
        beats = [recorded.beat for recorded in played.recorded_beats]
        for beat, answer, stills in zip_longest(beats, beats[1:], played.stills):
            slide = run_cache.read(stills["png"]) if "png" in stills else None
            # A quiz that is played again is set again only if its slide has other numbers.
            if beat.choices and slide not in (seen := slides_seen[beat.scene, beat.name]):
                seen.append(slide)
                yield LectureQuestion(played.brief.title, beat, answer, slide, len(seen))
