"""After each kind of change, only what uses it is redrawn, and the result equals a clean render."""

import errno
import os
import random
import shutil
from functools import partial
from pathlib import Path

import pytest

from attnviz.export.decks import poster
from attnviz.export.video import h264
from attnviz.film import canvas, changes, right_of_way
from attnviz.lesson import Overrides, load_lesson
from attnviz.lesson.look.fonts import default_font_file
from attnviz.render import Options, draw_queue, fingerprint, render_slides, render_video
from attnviz.render.run import plan_lesson
from attnviz.stage.animations import Sweep
from attnviz.store import cache
from attnviz.store.run_cache import RunCache
from tests.lessons import OWN, ROOT, SHORT, contents, own_scene

pytestmark = pytest.mark.usefixtures("no_workers")
THREE_BEATS = SHORT.replace('"order", "heads"', '"order.plain", "heads.second..weights"')
WITH_A_SWEEP = SHORT.replace('"order", "heads"', '"heads.weights..join"')


@pytest.fixture
def run(write, tmp_path):
    def run(*settings, text=THREE_BEATS, render=render_slides, to="out", quality="low", **options):
        lesson = load_lesson(write(text), Overrides(settings=settings))
        return render(lesson, tmp_path / to, Options(quality=quality, **options))

    return run


@pytest.fixture
def drawn(monkeypatch):
    """The frames of each segment that has been encoded since this was last cleared."""
    found, encode = [], draw_queue.encode
    monkeypatch.setattr(
        draw_queue, "encode", lambda it, *how: found.append(it.frames) or encode(it, *how)
    )
    return found


@pytest.mark.parametrize(
    ("setting", "reused"),
    [
        ("contexts.embeddings.eat=[2, 0]", ["order"]),
        ("script.heads.second.caption=Two.", ["order"]),
        ("walkthrough.follow=a", ["heads"]),
        ("seed=1", []),
        ("training.steps=5", ["order", "heads"]),
        ("script.heads.second.narration=Two.", ["order", "heads"]),
        ("script.heads.short=many", ["order", "heads"]),
        ('scenes=["heads.second..weights", "order.plain"]', ["heads", "order"]),
        ("theme.focus=#ffff00", []),
    ],
)
def test_a_change_to_the_lesson(run, tmp_path, setting, reused):
    run()
    assert run(setting).reused == reused
    assert run(setting, to="clean", force=True).reused == []
    assert contents(tmp_path / "out") == contents(tmp_path / "clean")


def test_only_what_looks_different_is_drawn_again(run, tmp_path, drawn):
    video = {"render": render_video, "text": WITH_A_SWEEP}
    run(**video)
    first, whole = contents(tmp_path / "out"), sum(drawn)
    drawn.clear()
    assert run(**video).reused == ["heads"]
    assert contents(tmp_path / "out") == first
    longer = run("script.heads.join.narration=" + "many more words " * 40, **video)
    assert longer.beats[-1].end - longer.beats[-1].start > 10
    run("script.heads.join.caption=Joined.", **video)
    assert contents(tmp_path / "out") != first
    assert drawn == []
    run('drop=["heads.outputs"]', **video)
    assert 0 < sum(drawn) < whole / 2


def test_new_words_play_no_sweep_again_for_a_deck(run, tmp_path, monkeypatch):
    frames, interpolate = [], Sweep.interpolate
    monkeypatch.setattr(Sweep, "interpolate", lambda *it: frames.append(1) or interpolate(*it))
    video = {"render": partial(render_slides, formats=["html"]), "text": WITH_A_SWEEP}
    words = ["script.heads.join.caption=Joined.", "script.heads.join.narration=They are joined."]
    run(**video)
    at_first = len(frames)
    frames.clear()
    run(*words, **video)
    assert 0 < len(frames) < at_first / 3
    run(*words, to="forced", force=True, **video)
    assert contents(tmp_path / "out") == contents(tmp_path / "forced")


def test_a_change_to_the_installation(run, write, monkeypatch, tmp_path):
    """The chapter is played again, and drawn again only if the painting may have changed."""
    played = tmp_path / "played"
    write(own_scene(f"open({str(played)!r}, 'w').close()"), "mine.py")
    source, fonts = write("1", "source.py"), tmp_path / "fonts"
    fonts.mkdir()
    monkeypatch.setattr(fingerprint, "source_files", lambda: [source])
    monkeypatch.setattr(draw_queue, "drawing_key", fingerprint.drawing_key.__wrapped__)

    def work(**options):
        played.unlink(missing_ok=True)
        reused = run("theme.font_folder=fonts", text=OWN, **options).reused
        return "drawn" if not reused else "played" if played.exists() else "none"

    assert [work(), work(), work(quality="medium")] == ["drawn", "none", "drawn"]
    source.write_text("2")
    assert work() == "played"
    (fonts / "new.ttf").write_bytes(default_font_file().read_bytes())
    assert [work(), work()] == ["played", "none"]
    monkeypatch.setattr(fingerprint, "version", lambda name: "99")
    assert work() == "drawn"


def test_the_keys_cover_the_code_wherever_it_lies():
    code = {*ROOT.glob("attnviz/**/*.py"), *ROOT.glob("scenes/**/*.py")}
    assert {"tables", "figures", "illustrations"} <= {path.parent.name for path in code}
    assert {path.resolve() for path in fingerprint.source_files()} == {it.resolve() for it in code}
    followed = fingerprint.imported_by(draw_queue.__name__)
    for module in (canvas, changes, h264, poster, right_of_way):  # some are imported only by others
        assert Path(module.__file__) in followed
    assert not [path for path in followed if "stage" in path.parts]


EDITED = """import helper, manim
self.show(self.tables.x)
self.cue("go")
with self.step(float(open("seconds.txt").read())) as step:
    step.show(Text(helper.WORD, {word!r}).put(5, 2))
self.play(manim.FadeIn(manim.Dot((-6, {place}, 0))), run_time=0.2)
self.beat("more").show(self.tables.weights)"""


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.slow
def test_after_any_edits_a_cached_run_is_a_forced_run(run, write, tmp_path, seed):
    """The same bytes, and so the same frames. Each kind of edit is made once, in a random order."""
    order = random.Random(0)
    chance, settings = random.Random(seed), {"script.mine.more.caption": "More."}

    def word():
        return "".join(chance.choices("abcdef", k=4))

    def scene():
        body = EDITED.format(word=word(), place=chance.uniform(-2, 2))
        write(
            own_scene("self.tables = RunTables(self.label, self.walkthrough)\n" + body), "mine.py"
        )

    def setting(key, value):
        return lambda: settings.update({key: value})

    files = [
        scene,
        lambda: write(f"WORD = {word()!r}", "helper.py"),
        lambda: write(str(chance.uniform(0.5, 3)), "seconds.txt"),
    ]
    edits = [
        *files,
        setting("seed", chance.randrange(99)),
        setting("walkthrough.sentence", f"{word()} {word()}"),
        setting("script.mine.only.caption", word()),
        setting("script.mine.only.narration", f"{word()} " * 30),
        setting("script.other.only.caption", word()),
        setting(f"theme.{chance.choice(['background', 'panel'])}", "#202428"),
        setting("theme.font", "DejaVu Sans Mono"),
        setting("scenes", '["other.py:Other", "mine.py:Mine"]'),
        setting("pace", chance.uniform(3, 3.9)),
    ]
    other = own_scene("self.show(RunTables(self.label, self.walkthrough).q)")
    write(other.replace("Mine", "Other"), "other.py")
    text = OWN.replace('"mine.py:Mine"', '"mine.py:Mine", "other.py:Other"')
    text += '[script.other]\nonly.caption = "Other."\n[walkthrough]\nsentence = "a cat"'

    def made(**options):
        changes = [f"{key}={value}" for key, value in settings.items()]
        run(*changes, text=text, render=render_video, **options)
        return contents(tmp_path / options.get("to", "out"))

    for edit in files:
        edit()
    last = made()
    for edit in order.sample(edits, len(edits))[seed::2]:
        edit()
        now = made()
        assert now == made(to="forced", force=True)
        assert now != last
        last = now


def test_an_own_scene_follows_its_source_and_what_that_reads(run, write):
    body = "import helper\nself.open_on(Text(helper.WORD, open('data.txt').read(), {!r}))"
    files = {"mine.py": own_scene(body.format("c")), "helper.py": "WORD = 'a'", "data.txt": "b"}
    for name, text in files.items():
        write(text, name)
    assert "abc" in run(text=OWN).beats[0].texts
    assert run(text=OWN).reused == ["mine"]
    for name, text, shown in [
        ("helper.py", "WORD = 'x'", "xbc"),
        ("data.txt", "y", "xyc"),
        ("mine.py", own_scene(body.format("z")), "xyz"),
    ]:
        write(text, name)
        assert shown in run(text=OWN).beats[0].texts


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-50], lambda data: data[:999] + b"\0\1\2" + data[1002:]]
)
def test_a_damaged_entry_is_made_again(run, write, tmp_path, cache_folder, damage):
    write(own_scene("self.show(Text('one'))\nself.show(Text('two'))"), "mine.py")
    beats = run(text=OWN, render=render_video).beats
    before = contents(tmp_path / "out")
    for entry in list(cache_folder.iterdir()):
        whole = entry.read_bytes()
        entry.write_bytes(damage(whole))
        run(text=OWN, render=render_video)
        assert contents(tmp_path / "out") == before
        assert run(text=OWN, render=lambda it, _, how: plan_lesson(it, how)).beats == beats
        assert cache.get(entry.name)


def test_the_cache_drops_what_was_used_longest_ago(monkeypatch, cache_folder):
    monkeypatch.setattr(cache, "MAX_BYTES", 2500)
    for key in "ab":
        cache.put(key, bytes(1000))
        os.utime(cache_folder / key, (0, 0))
    cache.get("a")
    cache.put("c", bytes(1000))
    cache.trim()
    assert [bool(cache.get(key)) for key in "abc"] == [True, False, True]


@pytest.mark.parametrize("can_link", [True, False])
def test_a_run_keeps_its_entries_when_the_cache_is_emptied(
    tmp_path, monkeypatch, cache_folder, can_link
):
    def refuse(*paths):
        raise OSError(errno.EXDEV, "The output folder is on another disk")

    if not can_link:
        monkeypatch.setattr(os, "link", refuse)
    cache.put("a", b"frames")
    (folder := tmp_path / "run").mkdir()
    run_cache = RunCache(folder)
    assert run_cache.has("a")
    assert (folder / "a").samefile(cache_folder / "a") == can_link
    shutil.rmtree(cache_folder)
    assert run_cache.read("a") == b"frames"


def test_a_cache_that_cannot_be_written_is_no_failure(run, write, cache_folder):
    cache_folder.write_text("in the way")
    write(own_scene(""), "mine.py")
    assert "lesson.mp4" in run(text=OWN, render=render_video).files
