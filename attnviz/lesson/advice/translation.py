"""What `check` tells a translator: the wording that this lesson still shows in English."""

import re
from collections.abc import Iterator, Sequence

from attnviz.builtin import chapters
from attnviz.film.beat import Beat
from attnviz.lesson.advice.proofreading import english_words, texts_in
from attnviz.lesson.model import Lesson
from attnviz.script.entries import COMMON, builtin_script, section_script

# The sections of the script that a lecturer may never use, and what each is needed for.
OPTIONAL_SECTIONS = {
    "speech": "--voice",
    "deck": "the HTML deck",
    "worksheet": "worksheets",
}


def translation_notices(lesson: Lesson, beats: Sequence[Beat]) -> Iterator[str]:
    """List the keys that are still in English, leaving out what this lesson never shows.

    An optional section that has not been started is named once, and not key by key.
    """
    unused = {*_unseen_labels(lesson, beats), *_exercises_not_set(lesson)}
    keys = [key for key in lesson.in_english if key not in unused]
    untouched = []
    for section, purpose in OPTIONAL_SECTIONS.items():
        of_section = {key for key in keys if key.startswith(f"script.{section}.")}
        if of_section and not _is_started(section, lesson):
            keys = [key for key in keys if key not in of_section]
            untouched.append(f"[script.{section}] for {purpose}")
    if keys:
        yield "\n  ".join([f"Still in English ({len(keys)}):", *keys])
    if untouched:
        yield f"If you use them, also translate {', '.join(untouched)}."


def _unseen_labels(lesson: Lesson, beats: Sequence[Beat]) -> Iterator[str]:
    """The keys of the common labels whose words are in none of the beats."""
    texts = {text for beat in beats for text in (*beat.texts, beat.narration)}
    shown = [{*re.findall("[A-Za-z]+", text)} for text in texts]
    for key, label in texts_in(section_script(COMMON, lesson.script), f"script.{COMMON}"):
        words = {*english_words(label)}
        if not any(words <= each for each in shown):
            yield key


def _exercises_not_set(lesson: Lesson) -> Iterator[str]:
    """The keys of the exercises on chapters that are not played. Each starts with that name."""
    exercises = {*lesson.scenes, "mask"} if lesson.walkthrough.causal else {*lesson.scenes}
    absent = tuple(f"script.worksheet.{name}_" for name in chapters() if name not in exercises)
    return (key for key in lesson.in_english if key.startswith(absent))


def _is_started(section: str, lesson: Lesson) -> bool:
    """Whether the lesson has put any key of the section into other words."""
    key = f"script.{section}"
    builtin = dict(texts_in(builtin_script(section), key))
    return any(
        english_words(text) != english_words(builtin.get(name, ""))
        for name, text in texts_in(lesson.script.get(section), key)
    )
