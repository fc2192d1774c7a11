import json
import os
import subprocess
import sys
import tomllib
from importlib.metadata import version

import pytest

from attnviz.builtin import builtin_lessons
from attnviz.lesson import load_lesson
from attnviz.lesson.brief import brief_for
from tests.lessons import OWN, SHORT, own_scene


def test_trace_as_json(attnviz):
    trace = json.loads(attnviz("trace", "--json", "--set", "walkthrough.causal=true").stdout)
    run, head = trace["walkthrough"], trace["walkthrough"]["heads"][0]
    assert set(trace) == {"format", "walkthrough", "contexts", "example", "parts"}
    assert set(run) == {"tokens", "follow", "x", "heads"}
    assert list(head) == ["q", "k", "v", "scores", "scaled", "weights", "output"]
    assert run["tokens"][run["follow"]] == "cat"
    assert head["scaled"][0][5] == pytest.approx(head["scores"][0][5] / 2**0.5)
    assert head["weights"][0] == [1, 0, 0, 0, 0, 0]


def test_trace_as_tables_keeps_notices_apart(attnviz):
    result = attnviz("trace")
    assert "q  0.6698  0.3302" in result.stdout
    assert "random numbers from seed" in result.stderr
    assert "random numbers from seed" not in result.stdout


def test_scenes_and_version(attnviz):
    listed = [line.split()[0] for line in attnviz("scenes").stdout.splitlines()]
    played = {scene for name in builtin_lessons() for scene in load_lesson(name).scenes}
    assert {*listed} == {"title", *played}
    assert version("attnviz") in attnviz("--version").stdout


def test_init_writes_a_lesson_and_never_overwrites(attnviz, tmp_path):
    attnviz("init", "new/mine.toml")
    assert load_lesson("new/mine.toml") == load_lesson()
    (tmp_path / "new/mine.toml").write_text("mine")
    attnviz("init", "new/mine.toml", status=2)
    assert (tmp_path / "new/mine.toml").read_text() == "mine"


@pytest.mark.parametrize(("base", "scene"), [("attention", "softmax"), ("transformer", "stack")])
def test_the_script_goes_back_into_a_lesson_unchanged(attnviz, write, base, scene):
    script = attnviz("script", base).stdout
    own, builtin = load_lesson(write(f'base = "{base}"\n{script}')), load_lesson(base)
    assert "$total" in str(tomllib.loads(script)["script"][scene])
    assert all(brief_for(own, name) == brief_for(builtin, name) for name in builtin.scenes)


def test_check_passes_a_sound_lesson_and_writes_nothing(attnviz, write, tmp_path):
    assert attnviz("check", write(SHORT)).stdout == "No faults in 11 beats.\n"
    assert [path.name for path in tmp_path.iterdir()] == ["lesson.toml"]


def test_a_fault_fails_check_and_is_a_warning_elsewhere(attnviz, write):
    write(own_scene("self.open_on(Text('tiny', size=10))"), "mine.py")
    fault = "mine.only: “tiny” is 10 px high"
    assert fault in attnviz("check", write(OWN), status=1).stdout
    for command in ("render", "slides", "slides"):  # the last comes from the cache
        assert f"warning: {fault}" in attnviz(command, write(OWN), "-q", "low").stderr


def test_check_holds_an_own_theme_to_the_contrast(attnviz, write):
    result = attnviz("check", write(SHORT), "--set", "theme.focus=#333333", status=1)
    assert "order.plain: “cat” has a contrast of" in result.stdout


@pytest.mark.parametrize(
    ("command", "module", "package"),
    [
        (["render", "--voice"], "piper", "piper-tts"),
        (["heads", "gpt2", "a b", "--follow", "a", "--to", "b"], "torch", "torch"),
    ],
)
def test_a_missing_extra_says_how_to_install_it(attnviz, monkeypatch, command, module, package):
    monkeypatch.setitem(sys.modules, module, None)
    monkeypatch.delitem(sys.modules, "attnviz.models.huggingface", raising=False)
    said = attnviz(*command, status=2).stderr
    assert f' "{package}' in said.partition("pip install")[2]


@pytest.mark.parametrize("command", ["--help", "scenes", "trace"])
def test_quick_commands_import_nothing_heavy(command):
    run = [sys.executable, "-X", "importtime", "-m", "attnviz", command]
    lines = subprocess.run(run, capture_output=True, text=True, check=True).stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "click" in imported
    assert not imported & {"manim", "av", "scipy", "typst"}
    assert ("attnviz.lesson" in imported) == (command == "trace")  # every worker pays for it too


def test_output_is_utf_8_where_the_system_prefers_another_encoding():
    command = [sys.executable, "-m", "attnviz", "trace", "--json", "--sentence", "猫 √ é"]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert json.loads(printed.decode())["walkthrough"]["tokens"] == ["猫", "√", "é"]
