"""The examples in the manual of release 0eb2061 still run.

`0eb2061/manual` holds the pages as they were released, so never edit them. What the examples draw
and what the built-in wording says may change, and is not checked here.
"""

import doctest
import json
import re
import shlex
import textwrap
from contextlib import chdir

import numpy as np
import pytest

from attnviz.lesson import load_lesson
from attnviz.render import Options, check_lesson
from attnviz.render.run import faults_of
from tests.lessons import ROOT, beats_in, code_blocks
from tests.render.test_recordings import record

MANUAL = "tests/release/0eb2061/manual"


def blocks(page, language):
    return code_blocks(f"{MANUAL}/{page}.md", language)


def block(page, language, phrase):
    """The first example on the page that holds the phrase."""
    return next(text for text in blocks(page, language) if phrase in text)


def run_as_script(code, folder):
    with chdir(folder):
        exec(code, names := {"__name__": "__main__"})
    return names


def audited(lesson, *scenes):
    """The beats of these chapters by name, which must be free of faults."""
    beats = check_lesson(load_lesson(lesson), Options(scenes=scenes)).beats
    assert faults_of(beats) == []
    return {beat.name: beat for beat in beats}


@pytest.mark.parametrize(
    "example", [*blocks("lesson-file", "toml"), *blocks("your-lecture", "toml")], ids=len
)
def test_an_example_of_a_lesson_file_opens(example, write, tmp_path):
    (tmp_path / "takes").mkdir()
    record(tmp_path / "takes/add.m4a", 0.5)
    assert load_lesson(write(example)) != load_lesson(write("format = 1", "empty.toml"))


def test_the_slide_of_your_own(write, no_workers):
    beat = audited(write(block("your-lecture", "toml", "[slides.welcome]")), "welcome")["slide"]
    assert beat.caption == "One line holds all of it."
    assert "Why a word needs its neighbours" in beat.texts


def test_the_first_scene_of_the_guide(attnviz, write, tmp_path):
    write(block("writing-a-scene", "python", "class Residual"), "residual.py")
    write(block("writing-a-scene", "toml", "residual.py"), "residual.toml")
    result = attnviz("slides", "residual.toml", "--scene", "residual", "-q", "low")
    assert "warning" not in result.stderr
    slides = sorted(path.name for path in tmp_path.glob("renders/residual/slides/*"))
    assert slides == [f"02-residual-{name}.png" for name in ("01-beside", "02-add", "03-onward")]


def test_the_scene_with_settings_colours_and_wording(write, no_workers):
    write(block("writing-a-scene", "python", "class Gate"), "gate.py")
    write(block("writing-a-scene", "toml", "[colours]"), "gate.script.toml")
    beat = audited(write(block("writing-a-scene", "toml", "gate.gain")))["matrix"]
    assert beat.caption == "W_G decides how much gets through."
    assert "Our gate" in beat.texts


def test_the_example_of_each_widget(write, no_workers):
    (shared,), examples = blocks("widgets", "py"), blocks("widgets", "python")
    names = [f"example{number}" for number in range(len(examples))]
    body = "".join(f"self.beat({n!r})\n{code}" for n, code in zip(names, examples, strict=True))
    write(
        "import numpy as np\nfrom attnviz.core import *\nfrom attnviz.stage import *\n"
        "class Examples(LessonScene):\n    def construct(self):\n"
        + textwrap.indent(shared + body, " " * 8),
        "examples.py",
    )
    captions = "".join(f'script.examples.{name}.caption = "{name}"\n' for name in names)
    assert list(audited(write(f'scenes = ["examples.py:Examples"]\n{captions}'))) == names


IN_THE_PROSE = """
from attnviz.stage import *

class Prose(BlockScene):
    part = "mlp"

    def construct(self):
        t, (left, right) = RunTables(self.label, self.walkthrough), self.STAGE.columns(1, 1)
        scores = t.q @ t.k_transposed
        self.beat("tables").show(lay_out(self.MAIN, [t.q, "×", t.k_transposed, "=", scores.empty]))
        self.derive(scores, 0, 1).fill(scores).also(scores.lit(1).ringed(1))
        self.work(scores.worked(1, 1)).conclude("Done")

        slider = Slider(self.STAGE.shrunk_to(height=1), rich("dial"), (0, 2))
        self.beat("vary").show(slider, slider.knob(0), rail=False).vary(slider.knob, 0, 2)

        word = keyed(write(left, "first"), "word")
        self.beat("ask").show(word).quiz(right, ["yes", "no"], "yes")
        self.beat("answer").reveal().also(without=word)

        self.beat("steps").show(word := write(left, "second"))
        with self.step(1) as step:
            step.move(word, write(right, "third"))
"""


def test_what_the_guide_describes_without_an_example(write, no_workers):
    write(IN_THE_PROSE, "prose.py")
    names = ["tables", "vary", "ask", "answer", "steps"]
    wording = [f'{name}.caption = "{name}"' for name in names]
    wording += ['ask.question = "Is it?"', 'yes = "Yes"', 'no = "No"']
    beats = audited(write("\n".join(['scenes = ["prose.py:Prose"]', "[script.prose]", *wording])))
    assert "Done" in beats["tables"].texts
    assert "2.00" in beats["vary"].texts
    assert {"first", "Yes"} & {*beats["answer"].texts} == {"Yes"}
    assert {"second", "third"} & {*beats["steps"].texts} == {"third"}


def test_the_sessions_on_the_python_page():
    page = doctest.testfile(str(ROOT / MANUAL / "python.md"), False, encoding="utf-8")
    assert page.attempted > page.failed == 0


@pytest.mark.slow
def test_rendering_from_a_script(tmp_path, no_workers):
    result = run_as_script(block("python", "python", "render_slides"), tmp_path)["result"]
    assert any(name.endswith("-row.png") for name in result.files)
    assert all((tmp_path / "out" / name).is_file() for name in result.files)


def test_the_recipe_for_a_ten_minute_cut(write, no_workers):
    beats = audited(write(block("recipes", "toml", '"short"')), "today")
    assert beats["slide"].narration.startswith("Today: why a word needs its neighbours")


def test_the_recipe_for_a_course_notebook(attnviz, write, tmp_path):
    run_as_script(block("recipes", "python", "notebook.npz"), tmp_path)
    lesson = write(block("recipes", "toml", "notebook.npz"))
    head = json.loads(attnviz("trace", lesson, "--json").stdout)["walkthrough"]["heads"][0]
    assert np.round(head["weights"][0], 4).tolist() == [0.0634, 0.4683, 0.4683]


@pytest.mark.models
def test_the_recipe_for_a_pytorch_block(attnviz, write, tmp_path):
    code = "import torch\ntorch.manual_seed(0)\n" + block("recipes", "python", "block.npz")
    logits = run_as_script(code, tmp_path)["logits"].detach().numpy()
    traced = attnviz("trace", write(block("recipes", "toml", "block.npz")), "--json")
    assert json.loads(traced.stdout)["block"]["logits"] == pytest.approx(logits, abs=1e-5)


@pytest.mark.slow
def test_the_recipe_for_a_chapter_inside_a_notebook(tmp_path, no_workers):
    first, second = blocks("recipes", "python")[-2:]
    second = second.replace("explain(q", "explanation = explain(q")
    beats = run_as_script(first + second, tmp_path)["explanation"].beats
    assert {"0.0634", "0.4683"} <= {text for beat in beats for text in beat.texts}


def readme_commands():
    """Those that end by themselves, which leaves out the editor and --watch."""
    lines = re.findall(r"^attnviz .*", "".join(blocks("README", "sh")), re.MULTILINE)
    commands = [shlex.split(line, comments=True)[1:] for line in lines]
    return [words for words in commands if words[0] != "edit" and "--watch" not in words]


@pytest.mark.slow
@pytest.mark.parametrize("command", readme_commands(), ids=" ".join)
def test_a_command_of_the_readme(command, attnviz, tmp_path):
    """The ten-minute cut is rendered whole. Of the long lectures, one chapter is enough."""
    is_whole = "short" in command
    chapter = "predict" if "transformer" in command else "qkv"
    if command[0] != "init":
        attnviz("init", "mine.toml")
        command = [*command, "-q", "low", *([] if is_whole else [f'--set=scenes=["{chapter}"]'])]
    assert attnviz(*command).stdout.startswith("Wrote ")
    for manifest in [*tmp_path.rglob("video.json"), *tmp_path.rglob("slides.json")]:
        assert len(beats_in(manifest)) > (20 if is_whole else 2)
