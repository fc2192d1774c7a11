"""One run of the editor: what the page can do, and the state that it shows."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any

from attnviz.editor import heads, inspecting, media, ordering, panels
from attnviz.editor.changes import FieldChange, draft_of
from attnviz.editor.document import Direction, Document, Draft
from attnviz.editor.exports import Exports, Program
from attnviz.editor.fields import Form
from attnviz.editor.keys import Key, dotted
from attnviz.editor.outline import beat_names, outline, running_order
from attnviz.editor.pool import Worker, WorkerPool
from attnviz.editor.previews import Previews
from attnviz.errors import InputError
from attnviz.lesson.model import Appearance
from attnviz.lesson.resolve.bases import is_builtin
from attnviz.lesson.sections.pronoun import MAX_CAPTURES
from attnviz.render.job import Said

# The seconds between looks at the files. A text editor may take a moment to write, so a save is
# read only once two looks agree.
LOOK_EVERY = 0.1
CAPTURES = ("pronoun", "captures")
SHOWS_CAPTURES = "pronoun"  # the chapter


class Session:
    def __init__(self, lesson: Path, output: Path, program: Program, pool: WorkerPool) -> None:
        self.version = 0  # goes up whenever the page has something new to show
        self.document = Document(lesson)
        self.previews = Previews(pool, self._announce)
        self.exports = Exports(program, lesson, output, pool.scratch / "log", self._announce)
        self._model = Worker()
        self._order: dict[str, Appearance] = {}
        self._news, self._turn = asyncio.Event(), asyncio.Lock()

    async def follow_the_files(self) -> None:
        """Show each save that is made elsewhere, until this is cancelled."""
        async with self._turn:
            await self._show()
        last = self.document.file_states()
        while True:
            await asyncio.sleep(LOOK_EVERY)
            last, before = self.document.file_states(), last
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

    # Fields and history.

    async def edit(self, changes: Sequence[FieldChange], epoch: int, tab: str) -> None:
        """Make changes that a tab of the page began when the file was at this epoch."""
        async with self._editing():
            keys = [change.key for change in changes if change.replaces_value]
            self.document.check_unchanged(keys, epoch, tab)
            await self._change(changes, tab)

    async def step(self, direction: Direction, tab: str) -> None:
        async with self._editing():
            await self._save(self.document.draft_step(direction), tab)

    async def settle_losses(self, *, redo: bool) -> None:
        """Make the changes again that an old buffer took back, or else give them up."""
        if redo:
            async with self._editing():
                await self._save(self.document.draft_lost())
        else:
            self.document.losses.give_up()
            self._announce()

    async def choose_picture(self, key: Key, name: str, content: bytes, tab: str) -> None:
        """Use a picture from the browser's chooser. One from elsewhere is copied to the lesson."""
        async with self._editing() as form:
            if found := media.find_picture(name, content, form.folder):
                path = found.relative_to(form.folder).as_posix()
                await self._change([FieldChange(key=key, value=path)], tab)
            else:
                async with _new_file(form.folder / name, content) as copy:
                    await self._change([FieldChange(key=key, value=copy.name)], tab)

    # The running order.

    async def move(self, chapter: str, onto: str) -> None:
        async with self._editing() as form:
            await self._change(ordering.move(form, chapter, onto))

    async def add(self, chapter: str, after: str) -> None:
        async with self._editing() as form:
            await self._change(ordering.add(form, chapter, after))
        self.look(chapter, "")

    async def add_slide(self, title: str, after: str) -> None:
        async with self._editing() as form:
            name, changes = ordering.add_slide(form, title, after)
            await self._change(changes)
        self.look(name, "")

    async def add_part(self, title: str, after: str) -> None:
        async with self._editing() as form:
            name, changes = ordering.add_part(form, title, after)
            await self._change(changes)
        self.look(next(it.key for it in self._order.values() if it.part == name), "")

    async def delete_slide(self, chapter: str) -> None:
        async with self._editing() as form:
            await self._change(ordering.delete_slide(form, chapter))

    async def set_dropped(self, chapter: str, beat: str, *, dropped: bool) -> None:
        """Drop or restore a beat, or with no beat, a chapter. A quiz goes with its answer."""
        async with self._editing() as form:
            if not (beat or dropped):
                await self._change(self._restoring(form, chapter))
                return
            changes = partial(ordering.drop if dropped else ordering.restore_beats, form, chapter)
            try:
                await self._change(changes([beat] if beat else []))
            except InputError as error:
                # Only playing a chapter shows which beats are a quiz. Its refusal names the pair.
                preview = self.previews.chapters.get(chapter)
                worded = preview.brief.wording if preview else ()
                scene = ordering.row_of(form, chapter).chapter.name
                pair = [name for name in worded if f'"{scene}.{name}"' in str(error)]
                if beat not in pair:
                    raise
                await self._change(changes(pair))

    def _restoring(self, form: Form, chapter: str) -> list[FieldChange]:
        """The beats that were dropped one by one stay dropped, unless that is all of them."""
        changes = ordering.restore_row(form, chapter, with_beats=False)
        is_back = any(
            it.key == chapter for it in draft_of(self.document, changes).loaded.lesson.order
        )
        return changes if is_back else ordering.restore_row(form, chapter, with_beats=True)

    # The head browser.

    async def read_heads(self, model: str, sentence: str) -> dict[str, Any]:
        return await self._model.run(partial(heads.weights, model, sentence))

    async def capture(self, model: str, layer: int, head: int, keep: bool, **more: Any) -> str:
        """Save a head beside the lesson, and show it.

        It goes first among the captures, because the opening question is about the first one.
        """
        text = await self._model.run(partial(heads.capture, model, layer=layer, head=head, **more))
        async with self._editing() as form:
            own = [it for it in form.written(CAPTURES) if keep and not is_builtin(Path(it))]
            if len(own) >= MAX_CAPTURES:
                raise InputError(
                    f"The lesson already has {MAX_CAPTURES} captures, which is the limit: "
                    f"{', '.join(own)}. Take one out of {dotted(CAPTURES)} first, or untick "
                    "“Keep my earlier captures” to replace them all."
                )
            chapter, changes = self._showing_captures(form)
            path = form.folder / heads.file_name(model, layer, head)
            async with _new_file(path, text.encode()) as file:
                await self._change([FieldChange(key=CAPTURES, value=[file.name, *own]), *changes])
        if chapter != self.previews.focus[0]:
            self.look(chapter, "")
        return file.name

    def _showing_captures(self, form: Form) -> tuple[str, list[FieldChange]]:
        """The chapter in which to show a new capture, and the changes that put it in the lesson."""
        row = self._order.get(self.previews.focus[0])
        if row and not (row.is_dropped or row.chapter.is_own) and CAPTURES[0] in row.chapter.reads:
            return row.key, []
        if SHOWS_CAPTURES in self._order:
            return SHOWS_CAPTURES, self._restoring(form, SHOWS_CAPTURES)
        changes = ordering.add(form, SHOWS_CAPTURES, after=[*self._order][-1])
        return SHOWS_CAPTURES, changes + ordering.restore_unlisted(form, SHOWS_CAPTURES)

    async def inspect(self, model: str, prompt: str, other: str) -> str:
        """Follow a prompt through a model, save the file beside the lesson, and use it in [gpt]."""
        before = self._form().loaded.lesson.sections["gpt"].inspection
        task = partial(inspecting.inspection_text, model, prompt, other, before)
        text = await self._model.run(task)
        async with self._editing() as form:
            path = form.folder / inspecting.file_name(model, prompt)
            async with _new_file(path, text.encode()) as file:
                await self._change([FieldChange(key=("gpt", "file"), value=file.name)])
        return file.name

    # Saving.

    @asynccontextmanager
    async def _editing(self) -> AsyncIterator[Form]:
        """Let one change happen at a time, and start it from the file as it is on disk."""
        async with self._turn:
            try:
                if self.document.refresh():
                    await self._show()
                self.document.check_editable()
                yield self._form()
            finally:
                self._announce()

    async def _change(self, changes: Sequence[FieldChange], tab: str | None = None) -> None:
        await self._save(draft_of(self.document, changes), tab)

    async def _save(self, draft: Draft, tab: str | None = None) -> None:
        await self.previews.try_out(self._form().loaded.lesson, draft.loaded.lesson)
        self.document.save(draft, tab)
        await self._show()

    # What the page shows.

    async def _show(self) -> None:
        if loaded := self.document.loaded:
            before, self._order = self._order, running_order(self._form())
            if (chapter := self.previews.focus[0]) not in self._order:  # go to the one before it
                earlier = [*takewhile(lambda name: name != chapter, before)]
                played = {it.key: it for it in loaded.lesson.order}
                first = min(played, key=lambda it: played[it].is_card)  # a card has no numbers
                chapter = next((it for it in reversed(earlier) if it in played), first)
                self.previews.focus = (chapter, next(iter(played[chapter].beats), ""))
            await self.previews.show(loaded.lesson)
        self._announce()

    def _form(self) -> Form:
        assert self.document.loaded
        return Form(self.document.loaded, self.document.path.parent)

    def _announce(self) -> None:
        """Wake the tabs that wait for news. If the visible beat has gone, go to the first one."""
        chapter, beat = self.previews.focus
        preview = self.previews.chapters.get(chapter)
        if preview and beat not in (names := beat_names(preview)):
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
            "missing": {dotted(key): name for key, name in document.missing.items()},
            "lost": [*map(dotted, document.losses.lost)],
            "undo": bool(document.history["undo"]),
            "redo": bool(document.history["redo"] or document.losses.lost),
            "export": self.exports.report,
        }
        if not (loaded := document.loaded):
            return state
        form, lesson = self._form(), loaded.lesson
        groups = {"numbers": [], "words": [], "lesson": panels.whole_lesson(form)}
        preview = self.previews.chapters.get(chapter)
        row = running_order(form).get(chapter)
        if preview and beat and row and not row.is_dropped:
            said = preview.stills[beat].said if beat in preview.stills else Said({}, {})
            groups |= panels.of_beat(form, row, beat, said)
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


@asynccontextmanager
async def _new_file(path: Path, content: bytes) -> AsyncIterator[Path]:
    """Write a file for the lesson to name, and delete it again if the lesson refuses it."""
    written = media.write_new_file(path, content)
    try:
        yield written
    except InputError:
        written.unlink()
        raise
