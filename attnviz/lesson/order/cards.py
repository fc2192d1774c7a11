"""Makes the title card of each part: a chapter of one beat, whose wording is the parts' titles."""

from collections.abc import Mapping
from string import Template

from attnviz.builtin import Chapter
from attnviz.errors import InputError
from attnviz.film.beat import CARD
from attnviz.lesson.file.parts import PartSection
from attnviz.lesson.file.script import check_own_script
from attnviz.lesson.model import Lesson

SCENE = "attnviz.stage.part_card:PartCard"


def title_of(name: str, part: PartSection, base: Lesson | None) -> str:
    """A part's title, as wording. By default it is its base's title, or else its own name."""
    if part.title is None:
        return base.title.replace("$", "$$") if base else name.replace("_", " ").capitalize()
    key, title = f"parts.{name}.title", str(part.title)
    if not title.strip():
        raise InputError(f"{key}: is empty. Give the part a title, or leave the key out.")
    check_own_script("", {key: title}, ())
    if placeholders := Template(title).get_identifiers():
        raise InputError(
            f"{key}: a title has no placeholders, such as ${placeholders[0]}. "
            r"For a dollar sign, write $$. Mathematics goes between \( and \)."
        )
    return title


def card(name: str, title: str, played: Mapping[str, str]) -> Chapter:
    """Make the chapter that shows a part's card.

    `played` has the title of every part that is played, in order, for the card's map of them.
    """
    titles = {f"part_{number}": each for number, each in enumerate(played.values(), 1)}
    number = [*played, name].index(name) + 1
    beat = {"caption": "", "narration": title, "number": str(number), **titles}
    return Chapter(name, SCENE, [], wording={"title": title, "short": title, CARD: beat})
