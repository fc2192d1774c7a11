"""What a notebook shows of a lesson."""

from attnviz.core.showing import framed, text
from attnviz.lesson.brief import briefs_for
from attnviz.lesson.model import Appearance, Lesson, Passage


def outline(lesson: Lesson) -> str:
    """Each chapter opens to the names of its beats, as `drop` and `script` take them."""
    credits = " · ".join(map(text, filter(None, (lesson.author, lesson.course))))
    chapters = "".join(map(_chapter, lesson.order, (it.title for it in briefs_for(lesson))))
    read = dict.fromkeys(part for chapter in lesson.chapters for part in chapter.reads)
    sentences = "".join(_sentence(name, lesson.source_of(name).sections.get(name)) for name in read)
    heading = f'<b style="font-size:1.3em">{text(lesson.title)}</b>'
    return framed(f"<p>{heading}<br>{credits}</p><ol>{chapters}</ol>{sentences}")


def _chapter(it: Appearance, title: str) -> str:
    if it.is_card:
        return f'<li style="list-style:none"><b>{text(title)}</b> <code>{text(it.part)}</code></li>'
    beats = [*map(text, it.beats), *(f"<s>{text(beat)}</s>" for beat in it.dropped)]
    summary = f"{text(title)} <code>{text(it.chapter.name)}</code>"
    return f"<li><details><summary>{summary}</summary>{', '.join(beats)}</details></li>"


def _sentence(name: str, section: object) -> str:
    if isinstance(section, list):
        return "".join(_sentence(name, each) for each in section)
    if not isinstance(section, Passage):
        return ""
    words = [text(word) for word in section.tokens]
    words[section.follow] = f"<b>{words[section.follow]}</b>"
    notes = ["causal"] * section.causal + ["unscaled"] * (not section.scale)
    settings = f" ({', '.join(notes)})" if notes else ""
    return f'<div><code>{name}</code> <span dir="auto">{" ".join(words)}</span>{settings}</div>'
