"""What a notebook shows of a result. Files are embedded, so they show wherever the kernel runs."""

from base64 import b64encode
from collections.abc import Sequence
from html import escape
from pathlib import Path

from attnviz.core.notebook_html import framed, text
from attnviz.film.beat import Beat
from attnviz.film.timeline import JOIN

MOST_BYTES = 20_000_000  # more makes a notebook slow to open and to save
_KINDS = {".mp4": "video/mp4", ".png": "image/png", ".svg": "image/svg+xml"}
_START = JOIN - 0.1  # a video opens on an empty stage, and by now has its first picture
_SIZE = "width:100%;max-width:854px"


def result_html(folder: Path | None, files: Sequence[str], beats: Sequence[Beat]) -> str:
    if folder is None:
        return framed(_findings(beats))
    shown = _playable(files)
    kept = _within_limit([folder / name for name in shown])
    names = ", ".join(dict.fromkeys(name.partition("/")[0] for name in files))
    note = f"In <code>{text(str(folder))}</code>: {text(names)}."
    if len(kept) < len(shown):
        note += (
            f" Shown here: {len(kept)} of {len(shown)}, as a notebook takes up to "
            f"{MOST_BYTES // 10**6} MB of files that are still there. "
            "To see more, choose <code>scenes</code> or a lower <code>quality</code>."
        )
    return framed(f"{media_html(kept, beats)}<p>{note}</p>")


def media_html(paths: Sequence[Path], beats: Sequence[Beat]) -> str:
    """Videos to play, or slides to scroll through."""
    slides = [beat for beat in beats if not beat.skip]
    if not paths or paths[0].suffix == ".mp4":
        sources = (f"{_embedded(path)}#t={_START:.1f}" for path in paths)
        return "".join(
            f'<video controls style="display:block;{_SIZE}" src="{it}"></video>' for it in sources
        )
    # The next slide peeps in, to show that there are more.
    style = "flex:none;width:90%;margin:0;border:1px solid #8888;scroll-snap-align:start"
    pictures = "".join(
        f'<img style="{style}" alt="{escape(beat.caption)}" src="{_embedded(path)}">'
        for path, beat in zip(paths, slides, strict=False)
    )
    strip = "display:flex;align-items:start;gap:8px;overflow-x:auto;scroll-snap-type:x mandatory"
    return f'<div tabindex="0" style="{strip};{_SIZE}">{pictures}</div>'


def _playable(files: Sequence[str]) -> list[str]:
    """The whole video, or else the chapters', or else the slides in one format."""
    for start, end in (("lesson", "mp4"), ("chapters/", "mp4"), ("slides/", "png"), ("", "svg")):
        found = [name for name in files if name.startswith(start) and name.endswith(end)]
        if found := [name for name in found if name.count("/") < 2]:  # not a deck's own media
            return found
    return []


def _within_limit(paths: Sequence[Path]) -> list[Path]:
    kept, room = list[Path](), MOST_BYTES
    for path in paths:
        if not path.is_file() or (room := room - path.stat().st_size) < 0:
            break
        kept.append(path)
    return kept


def _embedded(path: Path) -> str:
    return f"data:{_KINDS[path.suffix]};base64,{b64encode(path.read_bytes()).decode()}"


def _findings(beats: Sequence[Beat]) -> str:
    faults = [
        f"<li><code>{text(f'{beat.scene}.{beat.name}')}</code>: {text(fault)}</li>"
        for beat in beats
        for fault in beat.faults
    ]
    return f"<p>Beats: {len(beats)}. Faults: {len(faults)}.</p><ul>{''.join(faults)}</ul>"
