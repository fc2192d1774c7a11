"""One run of the editor: its file, pictures and exports, and the state that the page shows."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any

from attnviz.editor import heads, panels
from attnviz.editor.changes import Change, draft_of
from attnviz.editor.document import Direction, Document, Draft
from attnviz.editor.exports import Exports, Program
from attnviz.editor.fields import Form
from attnviz.editor.keys import get
from attnviz.editor.outline import beat_names, outline, running_order
from attnviz.editor.pool import Worker, WorkerPool
from attnviz.editor.previews import Previews
from attnviz.errors import InputError
from attnviz.lesson.sections.pronoun import MAX_CAPTURES
from attnviz.render.job import Said

LOOK_EVERY = 0.1  # seconds. A save counts once it is the same twice, as an editor may take a moment
CAPTURES = ("pronoun", "captures")
SHOWS_CAPTURES = "pronoun"  # the chapter


class Session:
    def __init__(self, lesson: Path, output: Path, program: Program, pool: WorkerPool) -> None:
        self.version = 0
        self.document = Document(lesson)
        self.previews = Previews(pool, self._announce)
        self.exports = Exports(program, lesson, output, pool.scratch / "log", self._announce)
        self._pool, self._model = pool, Worker()
        self._order: dict[str, str] = {}
        self._news, self._turn = asyncio.Event(), asyncio.Lock()

    async def follow_the_files(self) -> None:
        async with self._turn:
            await self._show()
        last = self.document.stamps()
        while True:
            await asyncio.sleep(LOOK_EVERY)
            last, before = self.document.stamps(), last
            async with self._turn:
                if last == before and (self.document.refresh() or self.previews.has_stale_inputs()):
                    await self._show()

    async def wait_for_news(self, version: int, seconds: float) -> None:
        if version == self.version:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._news.wait(), seconds)

    def close(self) -> None:
        self.exports.cancel()
        self.previews.stop()
        self._model.stop()
        self._announce()

    def look(self, chapter: str, beat: str) -> None:
        self.previews.look(chapter, beat)
        self._announce()

    async def edit(self, changes: Sequence[Change], epoch: int) -> None:
        await self._commit(partial(draft_of, self.document, changes, epoch))

    async def step(self, direction: Direction) -> None:
        await self._commit(partial(self.document.draft_step, direction))

    async def read_heads(self, model: str, sentence: str) -> dict[str, Any]:
        return await self._model.run(partial(heads.weights, model, sentence))

    async def capture(self, model: str, layer: int, head: int, keep: bool, **more: Any) -> str:
        """It comes first, as the opening question is about the first capture's sentence."""
        text = await self._model.run(partial(heads.capture, model, layer=layer, head=head, **more))
        file = heads.save(text, self.document.path.parent, model, layer, head)

        def draft() -> Draft:
            earlier = get(self.document.table, CAPTURES) if keep else None
            changes = [Change(key=CAPTURES, value=[file.name, *(earlier or ())][:MAX_CAPTURES])]
            if SHOWS_CAPTURES not in self._order:
                changes.append(
                    Change(key=("scenes",), value=[*self._order.values(), SHOWS_CAPTURES])
                )
            return draft_of(self.document, changes, self.document.epoch)

        try:
            await self._commit(draft)
        except InputError:
            file.unlink()
            raise
        self.look(SHOWS_CAPTURES, "")
        return file.name

    async def _commit(self, make: Callable[[], Draft]) -> None:
        async with self._turn:
            try:
                if self.document.refresh():
                    await self._show()
                draft = make()
                assert self.document.loaded
                await self.previews.try_out(self.document.loaded.lesson, draft.loaded.lesson)
                self.document.save(draft)
                await self._show()
            finally:
                self._announce()

    async def _show(self) -> None:
        if loaded := self.document.loaded:
            before, self._order = self._order, running_order(self._form())
            if (chapter := self.previews.focus[0]) not in self._order:  # go to the one before it
                earlier = [*takewhile(lambda name: name != chapter, before)]
                names = (name for name in reversed(earlier) if name in loaded.lesson.scenes)
                chapter = next(names, loaded.lesson.scenes[0])
                self.previews.focus = (chapter, next(iter(loaded.lesson.beats[chapter]), ""))
            await self.previews.show(loaded.lesson)
        self._announce()

    def _form(self) -> Form:
        assert self.document.loaded
        return Form(self.document.loaded, self.document.path.parent)

    def _announce(self) -> None:
        chapter, beat = self.previews.focus
        if (rendered := self.previews.chapters.get(chapter)) and beat not in (
            names := beat_names(rendered)
        ):
            self.previews.look(chapter, next(iter(names), ""))
        self.version += 1
        self._news.set()
        self._news = asyncio.Event()

    def state(self) -> dict[str, Any]:
        document, (chapter, beat) = self.document, self.previews.focus
        state = {
            "version": self.version,
            "epoch": document.epoch,
            "file": str(document.path),
            "problem": document.problem,
            "caution": document.caution,
            "undo": bool(document.history["undo"]),
            "redo": bool(document.history["redo"]),
            "export": self.exports.report,
        }
        if not (loaded := document.loaded):
            return state
        form, lesson = self._form(), loaded.lesson
        groups = {"numbers": [], "words": [], "lesson": panels.whole_lesson(form)}
        rendered = self.previews.chapters.get(chapter)
        if rendered and beat and chapter in lesson.scenes:
            said = rendered.stills[beat].said if beat in rendered.stills else Said({}, {})
            groups["numbers"] = panels.numbers(form, rendered.brief.chapter)
            groups["words"] = panels.words(form, rendered.brief.chapter, beat, said)
        return (
            state
            | outline(form, self.previews.chapters)
            | {
                "title": lesson.title,
                "theme": "dark" if lesson.theme.is_dark else "light",
                "notices": [notice.removeprefix(f"{document.path}: ") for notice in loaded.notices],
                "focus": {"chapter": chapter, "beat": beat},
                "clip": self.previews.clip and self.previews.clip.name,
                "groups": groups,
            }
        )
