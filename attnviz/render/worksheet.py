"""From a lesson to its worksheets and their answers."""

from collections.abc import Callable
from pathlib import Path

from attnviz.export.exercise import exercises
from attnviz.export.worksheet import write_worksheets
from attnviz.lesson.model import Lesson
from attnviz.store.output import open_output


def render_worksheets(
    lesson: Lesson, folder: Path, variants: int, notify: Callable[[str], None]
) -> list[str]:
    sheets = exercises(lesson.walkthrough, lesson.seed, variants)
    with open_output(folder, notify) as output:
        for name, answers in (("worksheet.pdf", False), ("answers.pdf", True)):
            write_worksheets(lesson, sheets, output.stage(name, "worksheet"), answers=answers)
        return output.publish(["worksheet"])
