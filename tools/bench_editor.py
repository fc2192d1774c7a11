"""The editor's figures, on the whole built-in lesson: from a request to the bytes it leads to."""

import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from attnviz.builtin import chapters
from tools.editing import Editor, State, editing, has_still, is_idle, visible
from tools.runs import Desk

LESSON = 'base = "attention"'
EDITS = 500
WORDS = ["a", "bird", "dog", "flew", "over", "ran", "red", "the", "under", "wall", "we"]


def editor(desks: Callable[[str], Desk]) -> Iterator[tuple[str, str]]:
    """Edits follow one another at once, so the workers are busy with thumbnails when each comes."""
    started = time.perf_counter()
    with editing(desks(LESSON)) as page:
        _still(page, page.get())
        yield "edit: the first picture", f"{time.perf_counter() - started:.1f} s"
        beats = [
            (chapter["name"], beat["name"])
            for chapter in page.until(is_idle)["chapters"]
            if chapter["name"] in chapters()  # and not a title card, or a chapter played again
            for beat in chapter["beats"]
        ]
        yield "edit: every thumbnail", f"{time.perf_counter() - started:.1f} s"
        worked = [it for it in beats if "walkthrough" in chapters()[it[0]].reads][::3]
        numbers = {it: _timed(page, it, *_number(n)) for n, it in enumerate(worked)}
        captions = {it: _timed(page, it, *_caption(it, 0)) for it in beats[::5]}
    for what, times in (("a number", numbers), ("a caption", captions)):
        for place, medium in enumerate(("still", "clip")):
            worst, beat = max((each[place], ".".join(it)) for it, each in times.items())
            median = statistics.median(each[place] for each in times.values())
            figures = f"{median:.2f} s, the median of {len(times)} beats; {worst:.2f} s for {beat}"
            yield f"edit: {what}, its {medium}", figures


def editor_memory(desks: Callable[[str], Desk]) -> Iterator[tuple[str, str]]:
    """Each edit is new, and waits for its still. Every tenth waits for its clip too."""
    beat = ("softmax", "row")
    with editing(desks(LESSON)) as page:
        page.post("look", chapter=beat[0], beat=beat[1])
        for count in range(1, EDITS + 1):
            edit = [_number(count), _caption(beat, count), _sentence(count)][count % 3]
            state = _still(page, _saved(page, *edit))
            if count % 10 == 0:
                page.until(lambda it: it["clip"], state)
            if count % (EDITS // 5) == 0:
                page.until(is_idle)
                server, *workers = (it.memory_info().rss / 1e6 for it in page.processes())
                figures = f"{server:.0f} MB, and {sum(workers):.0f} MB in its workers"
                yield f"edit: memory after {count} edits", figures


def _number(count: int) -> tuple[str, Any]:
    return "walkthrough.embeddings.cat", [0.29, round(count * 0.37 % 4 - 2, 2), count / 1000, 0.73]


def _caption(beat: Sequence[str], count: int) -> tuple[str, Any]:
    return f"script.{'.'.join(beat)}.caption", f"This is caption number {count}."


def _sentence(count: int) -> tuple[str, Any]:
    digits = (WORDS[count // len(WORDS) ** place % len(WORDS)] for place in range(3))
    return "walkthrough.sentence", " ".join(["the", "cat", "sat", *digits])


def _timed(page: Editor, beat: Sequence[str], key: str, value: Any) -> tuple[float, float]:
    page.until(has_still, page.post("look", chapter=beat[0], beat=beat[1])["state"])
    started = time.perf_counter()
    state = _still(page, _saved(page, key, value))
    still = time.perf_counter() - started
    _fetch(page, f"clip/{page.until(lambda it: it['clip'], state)['clip']}")
    return still, time.perf_counter() - started


def _saved(page: Editor, key: str, value: Any) -> State:
    if "error" in (answer := page.set(key, value)):
        raise SystemExit(answer["error"])
    return dict(answer["state"])


def _still(page: Editor, state: State) -> State:
    state = page.until(has_still, state)
    if problems := [it["problem"] for it in state["chapters"] if it["problem"]]:
        raise SystemExit(problems[0])
    _fetch(page, f"picture/{visible(state)['picture']}")
    return state


def _fetch(page: Editor, path: str) -> None:
    if page.request(path)[0] != 200:
        raise SystemExit(f"the editor has no {path}")
