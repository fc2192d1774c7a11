"""Writes the outline of a lesson that a notebook shows, as HTML."""

from collections.abc import Iterable, Sequence

from attnviz.core.notebook_html import framed, text


def outline_html(
    title: str, credits: Iterable[str], items: Iterable[str], sentences: Iterable[str]
) -> str:
    """`items` and `sentences` are HTML, from the functions below."""
    heading = f'<b style="font-size:1.3em">{text(title)}</b>'
    line = " · ".join(map(text, filter(None, credits)))
    return framed(f"<p>{heading}<br>{line}</p><ol>{''.join(items)}</ol>{''.join(sentences)}")


def part_html(title: str, name: str) -> str:
    return f'<li style="list-style:none"><b>{text(title)}</b> <code>{text(name)}</code></li>'


def chapter_html(title: str, name: str, beats: Iterable[str], dropped: Iterable[str]) -> str:
    """A chapter that opens to the names of its beats, as `drop` and `script` take them."""
    names = [*map(text, beats), *(f"<s>{text(beat)}</s>" for beat in dropped)]
    summary = f"{text(title)} <code>{text(name)}</code>"
    return f"<li><details><summary>{summary}</summary>{', '.join(names)}</details></li>"


def sentence_html(section: str, tokens: Sequence[str], follow: int, notes: Sequence[str]) -> str:
    words = [text(word) for word in tokens]
    words[follow] = f"<b>{words[follow]}</b>"
    settings = f" ({', '.join(notes)})" if notes else ""
    return f'<div><code>{section}</code> <span dir="auto">{" ".join(words)}</span>{settings}</div>'
