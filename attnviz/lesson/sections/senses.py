"""[senses]: one word between two meanings, as `attnviz senses` measured it in a real model."""

from attnviz.errors import InputError
from attnviz.lesson.file.fields import Text
from attnviz.lesson.measured.senses import Senses, read_senses
from attnviz.lesson.resolve.section import LessonSection, Resolving


class SensesSection(LessonSection):
    subject = "file"

    file: Text

    def resolve(self, lesson: Resolving) -> Senses:
        path = lesson.files.find(self.file)
        try:
            return read_senses(path)
        except InputError as error:
            raise InputError(f"senses.file: {path}: {error}") from error


SECTION = SensesSection
