"""Writes the slides as web pages that work from the disk, with a lab if the lesson has one."""

import html
import json
import shutil
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

from attnviz.errors import InputError
from attnviz.export.decks.slide import Slide, anchors_of, levels_of
from attnviz.export.decks.web_lab import lab_data, lab_views
from attnviz.export.decks.web_text import spans_json
from attnviz.lesson.look.fonts import default_font_file
from attnviz.lesson.model import Lesson
from attnviz.script.entries import COMMON, section_script
from attnviz.script.wording import Wording

WEB = files("attnviz.export") / "web"


def write_deck(lesson: Lesson, slides: Sequence[Slide], place: Callable[[str], Path]) -> None:
    """Write the deck's files. `place` says where to write the file of each name."""
    with lesson.conventions.in_force():
        _write_deck(lesson, slides, place)


def _write_deck(lesson: Lesson, slides: Sequence[Slide], place: Callable[[str], Path]) -> None:
    entries = section_script(COMMON, lesson.script) | section_script("deck", lesson.script)
    wording = Wording(entries, {"word": "", "number": "", "keys": ""})
    labels = {name: wording.text(name) for name in section_script("deck", lesson.script)}
    for name in entries:
        with suppress(InputError):  # some common labels need values that only a scene has
            labels[name] = wording.text(name)
    has_lab = bool(lab_views(lesson))
    sources = [source for source in WEB.iterdir() if has_lab or not source.name.startswith("lab")]
    texts = {source.name: source.read_text(encoding="utf-8") for source in sources}
    fields = labels | {"title": lesson.title, "language": lesson.conventions.language}
    fields["direction"] = "rtl" if lesson.conventions.right_to_left else "ltr"
    fields |= {"author": lesson.author, "course": lesson.course}
    escaped = {name: html.escape(text) for name, text in fields.items()}
    for page in [name for name in texts if name.endswith(".html")]:
        texts[page] = Template(texts[page]).substitute(escaped)
    # Pages on file:// cannot fetch JSON, so the data are scripts.
    pages = [
        {"id": anchor, "level": level} | _entry(slide, entries)
        for slide, anchor, level in zip(slides, anchors_of(slides), levels_of(slides), strict=True)
    ]
    texts["slides-data.js"] = _script(
        "DECK", {"labels": labels, "slides": pages, "hasLab": has_lab}
    )
    if has_lab:
        texts["lab-data.js"] = _script("LAB", {"labels": labels} | lab_data(lesson, entries))
    texts["theme.css"] = _theme(lesson)
    for name, text in texts.items():
        place(name).write_text(text, encoding="utf-8")
    for slide in slides:
        for source in filter(None, (slide.picture(), slide.clip)):
            shutil.copyfile(source, place(f"media/{source.name}"))
    shutil.copyfile(default_font_file(), place("Inter.ttf"))
    shutil.copyfile(default_font_file().parents[1] / "LICENSE", place("Inter-licence.txt"))


def _entry(slide: Slide, entries: Mapping[str, Any]) -> dict[str, Any]:
    beat = slide.beat
    # F is for full screen, so six choices are answered by number.
    keys = ", ".join("ABCDE"[: len(beat.choices)] if len(beat.choices) < 6 else "123456")
    return {
        "scene": beat.scene,
        "part": beat.part or None,
        "place": beat.place,
        "isCard": beat.is_card,
        "chapter": slide.chapter,
        "description": slide.description,
        "caption": spans_json(beat.styled_caption),
        "points": [spans_json(point) for point in beat.prose.body.paragraphs],
        "notes": beat.narration,
        "picture": f"media/{slide.picture().name}",
        "clip": slide.clip and f"media/{slide.clip.name}",
        "clipArea": slide.clip and slide.clip_area,
        "question": beat.question,
        "prompt": Wording(entries, {"keys": keys}).text("press_one") if keys else "",
        "choices": [asdict(choice) for choice in beat.choices],
    }


def _script(name: str, data: dict[str, Any]) -> str:
    return f"const {name} = {json.dumps(data, separators=(',', ':'))};\n"


def _theme(lesson: Lesson) -> str:
    theme = lesson.theme
    rules = [f"--{role}: {code}" for role, code in theme.colours.items()]
    rules.append(f"--font: {json.dumps(theme.font, ensure_ascii=False)}")
    rules.append(f"color-scheme: {'dark' if theme.is_dark else 'light'}")
    return ":root {\n" + "".join(f"  {rule};\n" for rule in rules) + "}\n"
