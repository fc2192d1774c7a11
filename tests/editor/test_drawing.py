"""The real command with its workers: what it draws, what it gives up, and how it ends."""

import io
import json
import signal
from dataclasses import asdict, replace
from pathlib import Path

import av
import psutil
import pytest

from attnviz.builtin import builtin_lessons
from attnviz.editor.changes import FieldChange, draft_of
from attnviz.editor.document import Document
from attnviz.editor.fields import Form
from attnviz.editor.panels import numbers
from tests.lessons import OWN, beats_in, own_scene
from tests.render.test_processes import has_ended, until
from tools.editing import editing, has_still, is_idle, visible
from tools.runs import Desk

pytestmark = pytest.mark.slow
# It notes each caption that it is played with, and stalls on one of them.
NOTING = """\
import time
caption = "".join(span.text for span in self.label("caption"))
with open("played", "a") as log:
    print(caption, file=log)
while caption == "Endless.":
    self.wait(0.1)
    time.sleep(0.05)
"""


@pytest.fixture
def desk(tmp_path):
    return lambda lesson: Desk.fresh(tmp_path, lesson)


def test_stills_and_times_are_those_of_the_commands(desk, attnviz):
    desk = desk('base = "attention"\nscenes = ["contexts"]\npace = 2')
    with editing(desk) as editor:
        editor.until(is_idle)
        editor.post("look", chapter="contexts", beat="weights")
        state = editor.until(has_still, editor.set("seed", 3)["state"])
        alone = editor.request(f"picture/{visible(state)['picture']}")[1]
        state = editor.until(is_idle)
        (chapter,) = state["chapters"]
        assert chapter["problem"] == ""
        stills = {
            it["name"]: editor.request(f"picture/{it['picture']}")[1] for it in chapter["beats"]
        }
        with av.open(io.BytesIO(editor.request(f"clip/{state['clip']}")[1])) as clip:
            frames = [frame.to_ndarray().tobytes() for frame in clip.decode(video=0)]
        assert len({*frames}) > 5
        # Only playing the chapter finds this fault.
        assert "Drop both, or neither" in editor.set("drop", ["contexts.quiz"])["error"]
    attnviz("slides", desk.lesson, "-q", "medium", "-o", ".")
    slides = {it["name"]: Path(it["file"]).read_bytes() for it in beats_in(Path("slides.json"))}
    assert (stills, alone) == (slides, slides["weights"])
    planned = json.loads(attnviz("plan", desk.lesson, "--json").stdout)["beats"]
    seconds = [it["seconds"] for it in chapter["beats"]]
    assert seconds == pytest.approx([it["end"] - it["start"] for it in planned], abs=0.002)


def test_the_running_time_stays_known_while_an_edit_is_drawn(desk):
    unplayed = '\n[script.mine.never]\ncaption = "Not with these numbers."\n'
    desk = desk(OWN + unplayed)
    (desk.folder / "mine.py").write_text(own_scene(""))
    with editing(desk) as editor:
        editor.until(is_idle)
        (chapter,) = editor.set("pace", 2)["state"]["chapters"]
    assert (chapter["busy"], [it["name"] for it in chapter["beats"]]) == (True, ["only"])


def test_outdated_work_is_dropped_and_a_broken_scene_keeps_its_picture(desk):
    desk = desk(OWN)
    (scene := desk.folder / "mine.py").write_text(own_scene(NOTING))
    with editing(desk) as editor:
        editor.until(is_idle)
        workers = editor.processes()
        desk.lesson.write_text(OWN.replace('"Mine."', '"Endless."'))
        until(lambda: "Endless." in (desk.folder / "played").read_text())
        desk.lesson.write_text(OWN.replace('"Mine."', '"Over."'))
        good = visible(editor.until(lambda it: is_idle(it) and visible(it)["caption"] == "Over."))
        assert editor.processes() == workers  # they stopped when asked, and so are still warm
        scene.write_text(own_scene("1 / 0"))
        state = editor.until(lambda it: "ZeroDivisionError" in it["chapters"][0]["problem"])
        assert visible(state)["picture"] == good["picture"]
        scene.write_text(own_scene(""))
        editor.until(lambda it: is_idle(it) and not it["chapters"][0]["problem"])


def test_every_format_is_exported_and_served(desk):
    desk = desk(OWN)
    (desk.folder / "mine.py").write_text(own_scene(""))
    with editing(desk) as editor:
        offered = {it["name"]: it for it in editor.get("offers")["exports"]}

        def export(command, **options):
            scope = offered[command]["scopes"][0]
            answer = editor.post("export", command=command, options=options, scope=scope)
            state = editor.until(lambda it: it["export"]["state"] != "running", answer["state"])
            assert (answer.get("error"), state["export"]["state"]) == (None, "done"), state
            for name in (files := state["export"]["files"]):
                assert editor.request(f"output/{name}") == (200, (desk.output / name).read_bytes())
            return {*files}

        def formats(command):
            return next(it for it in offered[command]["options"] if it["label"] == "format")

        assert "lesson.mp4" in export("render", quality="low")
        every = {formats("slides")["name"]: formats("slides")["choices"]}
        decks = export("slides", quality="low", **every)
        assert {"slides.pdf", "slides.pptx", "slides.md", "deck/index.html"} < decks
        assert export("slides", quality="low", **every) == decks  # though nothing has changed
        banks = export("worksheet", formats=formats("worksheet")["choices"], variants=2)
        assert {"worksheet.pdf", "worksheet.xml", "worksheet-qti.zip"} < banks
        assert formats("clip")["choices"] == ["gif", "webp", "mp4"]
        clips = [export("clip", output="gif", bare=False, quality=None) for _ in range(2)]
        assert clips == [{"clips/mine-only.gif"}, {"clips/mine-only-2.gif"}]


@pytest.mark.parametrize(
    "stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=["ctrl-c", "term", "kill"]
)
def test_no_worker_outlives_it_even_in_an_export(desk, stop, tmp_path, monkeypatch):
    desk = desk(OWN)
    stalling = "import os, time\nopen(f'{os.getpid()}.pid', 'w').close()\ntime.sleep(600)"
    (desk.folder / "mine.py").write_text(own_scene(stalling))
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)  # as in a shell's background job
    with editing(desk) as editor:
        signal.signal(signal.SIGINT, before)
        editor.post("export", command="render", options={"quality": "low"}, scope="lesson")
        stalled = lambda: [psutil.Process(int(it.stem)) for it in desk.folder.glob("*.pid")]  # noqa: E731
        until(lambda: any(it.ppid() != editor.pid for it in stalled()))
        family = editor.processes()
        family[0].send_signal(stop)
        until(lambda: all(map(has_ended, family)))
        assert [*editor.said] == ["Editing lesson.toml. Ctrl-C stops.\n"]
    assert stop == signal.SIGKILL or [*scratch.glob("attnviz-*")] == []


def values_of(loaded):
    """A table that was drawn is given once it is saved, so that is left out."""
    about_drawing = ("drawn_matrices", "drawn_words", "is_drawn")

    def values(pairs):
        return {name: value for name, value in pairs if name not in about_drawing}

    return asdict(replace(loaded.lesson, script={}), dict_factory=values)["sections"]


@pytest.mark.parametrize("base", builtin_lessons())
def test_every_table_and_setting_can_be_saved_as_it_is_shown(base, write):
    document = Document(write(f'base = "{base}"'))

    def fields():
        form = Form(document.loaded, document.path.parent)
        groups = (group for it in form.loaded.lesson.chapters for group in numbers(form, it))
        return {field["id"]: field for group in groups for field in group["fields"]}

    shown = fields()
    for name, field in shown.items():
        kind, value = field["kind"], field["value"]
        if value in ("", []) or kind in ("captured", "inspected"):  # these are no keys
            continue
        given = {
            "grid": {"cell": (next(iter(field.get("words", ())), 0), 0), "typed": value[0][0]}
            if kind == "grid"
            else {},
            "typed": {"typed": value},
            "seed": {"typed": value},
            "word": {"value": kind == "word" and value + 1},
        }.get(kind, {"value": value})
        fresh = Document(write(f'base = "{base}"', "fresh.toml"))
        draft = draft_of(fresh, [FieldChange(key=field["key"], **given)])
        expected = document
        if name == "contexts.sentences":  # the made-up token ids go, once the file gives sentences
            expected = Document(write(f'base = "{base}"\n{name} = {value}', "expected.toml"))
        assert values_of(draft.loaded) == values_of(expected.loaded), name
    with_tables = {"grid", "text", "word", "flag", "choice"}
    kinds = {"inspected", "text", "typed"} if base == "gpt" else with_tables
    assert kinds <= {it["kind"] for it in shown.values()}
