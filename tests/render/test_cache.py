"""After each kind of change, only what uses it is redrawn, and the result equals a clean render."""

import os

import pytest

from attnviz.lesson import Overrides, load_lesson
from attnviz.lesson.fonts import default_font_file
from attnviz.render import Options, fingerprint, render_slides, render_video
from attnviz.store import cache
from tests.lessons import OWN, SHORT, contents, own_scene

pytestmark = pytest.mark.usefixtures("no_workers")


@pytest.fixture
def run(write, tmp_path):
    def run(*settings, text=SHORT, render=render_slides, to="out", quality="low", **options):
        lesson = load_lesson(write(text), Overrides(settings=settings))
        return render(lesson, tmp_path / to, Options(quality=quality, **options))

    return run


@pytest.mark.parametrize(
    ("setting", "reused"),
    [
        ("title=Another", ["order", "heads"]),
        ("contexts.embeddings.eat=[2, 0]", ["order"]),
        ("script.heads.join.caption=Joined.", ["order"]),
        ("seed=1", ["heads"]),
        ("script.common.name_output=out", []),
        ("script.heads.short=many", []),
        ('scenes=["heads", "order"]', []),
        ("theme.focus=#ffff00", []),
    ],
)
def test_a_change_to_the_lesson(run, tmp_path, setting, reused):
    run()
    assert run(setting).reused == reused
    assert run(setting, to="clean", force=True).reused == []
    assert contents(tmp_path / "out") == contents(tmp_path / "clean")


def test_video_is_reused_and_follows_the_pace(run, tmp_path):
    video = {"render": render_video, "scenes": ["heads"]}
    run(**video)
    first = contents(tmp_path / "out")
    assert run(**video).reused == ["heads"]
    assert contents(tmp_path / "out") == first
    assert run("pace=3.5", **video).reused == []
    assert contents(tmp_path / "out") != first


def test_a_change_to_the_installation(run, write, monkeypatch, tmp_path):
    write(own_scene(""), "mine.py")
    source, fonts = write("1", "source.py"), tmp_path / "fonts"
    fonts.mkdir()
    monkeypatch.setattr(fingerprint, "source_files", lambda: [source])

    def reused(**options):
        return run("theme.font_folder=fonts", text=OWN, **options).reused == ["mine"]

    assert [reused(), reused(), reused(quality="medium")] == [False, True, False]
    source.write_text("2")
    assert not reused()
    monkeypatch.setattr(fingerprint, "version", lambda name: "99")
    assert not reused()
    (fonts / "new.ttf").write_bytes(default_font_file().read_bytes())
    assert [reused(), reused()] == [False, True]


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
def test_a_damaged_entry_is_redrawn(run, tmp_path, cache_folder, damage):
    run(scenes=["heads"])
    before, (entry,) = contents(tmp_path / "out"), cache_folder.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert run(scenes=["heads"]).reused == []
    assert contents(tmp_path / "out") == before


def test_the_cache_drops_what_was_used_longest_ago(monkeypatch, tmp_path, cache_folder):
    monkeypatch.setattr(cache, "MAX_BYTES", 2500)
    (work := tmp_path / "work").mkdir()
    (work / "file").write_bytes(bytes(1000))
    for key in "ab":
        cache.store(key, work)
    for entry in cache_folder.iterdir():
        os.utime(entry, (0, 0))
    cache.fetch("a", tmp_path / "got")
    cache.store("c", work)
    assert [cache.fetch(key, tmp_path / "got") for key in "abc"] == [True, False, True]
