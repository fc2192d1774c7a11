"""Says which sentence each stretch of a lesson is about."""

from typing import Any

from attnviz.lesson.computed.training import Course
from attnviz.lesson.measured.senses import Senses
from attnviz.lesson.model import Appearance, Example, Lesson, Passage, Pronoun
from attnviz.lesson.sections.gpt import Gpt
from attnviz.lesson.sections.heads import SeveralHeads


def subjects_of(it: Appearance, lesson: Lesson) -> list[str]:
    """The sentences that its beats show, in quotation marks. An own scene's are not known."""
    sections, chapter = (it.source or lesson).sections, it.chapter
    if chapter.is_own:
        return []
    special = {beat: name for name, beats in chapter.shows.items() for beat in beats}
    usual = [name for name in chapter.reads if name in sections and name not in chapter.shows]
    names = [
        name for beat in it.beats for name in ([special[beat]] if beat in special else usual[:1])
    ]
    subjects = (each for name in names for each in _subjects(sections[name], chapter.name))
    return list(dict.fromkeys(subjects))


def _subjects(section: Any, chapter: str) -> list[str]:
    match section:
        case list():
            return [each for passage in section for each in _subjects(passage, chapter)]
        case Example() if section.asker:
            return [f"“{section.asker}” with {' and '.join(f'“{it}”' for it in section.words)}"]
        case Example():
            return ["the small example"]
        case Course():
            return ["the sentences of [training]"]
        case SeveralHeads():
            return _subjects(section.passage, chapter)
        case Pronoun() if section.passage:
            return _subjects(section.passage, chapter)
        case Pronoun():  # the other chapters ask only the first capture's question
            sentences = [
                it.sentence for it in section.captures[: None if chapter == "pronoun" else 1]
            ]
        case Passage():
            sentences = [" ".join(section.tokens)]
        case Senses():
            sentences = list(section.sentences)
        case Gpt():
            sentences = [section.inspection.prompt]
        case _:
            sentences = []
    return [f"“{sentence}”" for sentence in sentences]
