import subprocess
import sys
from base64 import b64decode
from dataclasses import replace
from io import BytesIO

import lxml.html
import numpy as np
import pytest

from attnviz import attention, notebook
from attnviz.lesson import InputError, load_lesson
from attnviz.lesson.computed.attention import trace_passage
from attnviz.lesson.look.theme import contrast
from attnviz.notebook import explain
from attnviz.render import Options, Result, render_slides
from tests.lessons import MARKUP, OWN, code_blocks, frames_of, own_scene
from tests.playing import beats_of

Q, K, V = np.random.RandomState(1).standard_normal((3, 3, 2))


def page(thing):
    return lxml.html.fromstring(thing if isinstance(thing, str) else thing._repr_html_())


def table(thing):
    return [[cell.text_content() for cell in row] for row in page(thing).iter("tr")]


def embedded(element):
    return BytesIO(b64decode(element.get("src").partition(",")[2].partition("#")[0]))


def test_a_head_is_a_labelled_heat_map():
    head = attention([[1, 0], [0, 1]], [[1, 0], [0, 1]], [[1], [2]], causal=True)
    assert table(head) == [["", "k1", "k2"], ["q1", "1.00", "·"], ["q2", "0.33", "0.67"]]
    named = head.labelled(["<b>$x$", "&amp;"], "a b")
    assert table(named) == [["", "a", "b"], ["<b>$x$", "1.00", "·"], ["&amp;", "0.33", "0.67"]]
    with pytest.raises(ValueError, match="2 queries and 2 keys need a word each, not 3 and 3"):
        head.labelled("a b c")


def test_a_large_head_says_what_it_leaves_out():
    head = attention(np.ones((2, 1)), np.ones((500, 1)), np.ones((500, 1)))
    assert np.shape(table(head)) == (3, 25)
    assert "the first 2 by 24 of 2 by 500" in page(head).text_content()


def test_each_cell_can_be_read_on_any_theme():
    def rgb(code):
        return np.array([*bytes.fromhex(code[1:])]) / 255

    for weight in np.linspace(0.001, 0.499, 250):
        for cell in page(attention([1], np.log([[weight], [1 - weight]]), [[0], [0]])).iter("td"):
            style = dict(rule.split(":") for rule in cell.get("style").split(";"))
            assert contrast(rgb(style["color"]), rgb(style["background-color"])) >= 4.5


def test_a_lesson_is_its_outline(write):
    text = f'title = "{MARKUP}"\nscenes = ["mask", "softmax"]\ndrop = ["softmax.shift"]\n'
    text += f'walkthrough.sentence = "<i>a b"\nscript.mask.title = "{MARKUP}"'
    shown = page(load_lesson(write(text)))
    assert shown.find("p").text_content() == MARKUP
    titles = [each.text_content() for each in shown.iter("summary")]
    assert titles == [f"{MARKUP} mask", "Softmax softmax"]
    assert [each.text_content() for each in shown.iter("s")] == ["shift"]
    assert "<i>a b" in shown.text_content()


def test_a_result_is_its_slides(write, tmp_path, no_workers, monkeypatch):
    write(own_scene("pass"), "mine.py")
    lesson = load_lesson(write(OWN.replace("Mine.", '\\"<b>\\"')))
    result = render_slides(lesson, tmp_path / "out", Options(quality="low"))
    (picture,) = page(result).iter("img")
    assert embedded(picture).read() == (tmp_path / "out/slides/01-mine-01-only.png").read_bytes()
    assert picture.get("alt") == '"<b>"'
    monkeypatch.setattr("attnviz.render.notebook_html.MOST_BYTES", 100)
    assert "Shown here: 0 of 1" in page(result).text_content()
    faulty = [replace(result.beats[0], faults=[MARKUP])]
    checked = Result(beats=faulty, files=[], reused=[], inputs=[])
    assert page(checked).find(".//li").text_content() == f"mine.only: {MARKUP}"


@pytest.fixture
def lesson_for(monkeypatch):
    """The lesson that `explain` would play."""
    lessons = []

    def keep(lesson, folder, options):
        lessons.append(lesson)
        return Result(beats=[], files=[], reused=[], inputs=[])

    monkeypatch.setattr(notebook, "render_video", keep)
    return lambda *arguments, **options: explain(*arguments, **options) and lessons.pop()


def test_a_repeated_word_keeps_its_own_rows(lesson_for):
    lesson = lesson_for(Q[None, None], K.tolist(), V, words="the cat the", causal=True)
    head = trace_passage(lesson.walkthrough).head
    assert np.array_equal([head.q, head.k, head.v], [Q, K, V])
    assert np.array_equal(head.weights, attention(Q, K, V, causal=True).weights)


@pytest.mark.slow
@pytest.mark.parametrize("chapter", notebook.BEATS)
def test_a_chapter_shows_no_other_numbers(lesson_for, chapter):
    lesson = lesson_for(Q, K, V, chapter, words="the cat the", causal=True)
    example = replace(lesson.example, query=[3, 7], values=[[1, 2], [5, 4]])
    other = replace(lesson, seed=5, sections=lesson.sections | {"example": example})
    beats, others = (beats_of(each, chapter, motion=False) for each in (lesson, other))
    assert list(beats) == list(notebook.BEATS[chapter])
    for name, beat in beats.items():
        assert (beat.texts, beat.faults) == (others[name].texts, [])
        assert "example" not in beat.caption + beat.narration


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"q": np.ones((2, 4, 3, 2))}, r"q is \[2, 4, 3, 2\], which is several .* q\[0, 0\]"),
        ({"q": Q[0]}, r"q is \[2\]. It needs a row for each"),
        ({"k": K.T}, r"not \[3, 2\], \[2, 3\] and \[3, 2\]"),
        ({"v": np.ones((25, 2))}, "up to 24 tokens"),
        ({"v": [[1, 2], [3]]}, "v needs to be a table of real numbers"),
        ({"v": V * 1j}, "v needs to be a table of real numbers"),
        ({"k": K * np.nan}, "k holds nan"),
        ({"words": "a b"}, "words: there are 2, but q, k and v have 3 rows"),
        ({"words": [1, 2, 3]}, "words: needs text"),
        ({"follow": 0}, "follow: there is no position 0"),
        ({"chapter": "qkv"}, "Choose from: scores, scaling, softmax, mixing, mask"),
        ({"decimals": 9}, "^decimals: needs"),
    ],
)
def test_what_cannot_be_explained_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        explain(**{"q": Q, "k": K, "v": V} | change)


@pytest.mark.models
def test_tensors_go_in_as_they_are(lesson_for):
    import torch

    q, k, v = (torch.tensor(each[None], requires_grad=True).bfloat16() for each in (Q, K, V))
    wanted = torch.nn.functional.scaled_dot_product_attention(q.double(), k.double(), v.double())
    for head in (attention(q, k, v), trace_passage(lesson_for(q, k, v).walkthrough).head):
        assert head.output == pytest.approx(wanted[0].detach().numpy())


@pytest.mark.slow
def test_a_script_needs_no_guard(write, tmp_path):
    call = "explain([[1]], [[2]], [[3]], 'scaling', slides=True, quality='low')"
    script = write(f"from attnviz.notebook import explain\nprint({call}.html)", "bare.py")
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, check=True)
    assert len(page(done.stdout.decode()).findall(".//img")) == 3
    assert list(tmp_path.iterdir()) == [script]


@pytest.mark.slow
def test_the_recipe_in_a_real_kernel(tmp_path):
    import nbformat
    from nbclient import NotebookClient

    cells = code_blocks("docs/recipes.md", "python")[-2:]
    cells[1] = cells[1].replace("decimals=4", "decimals=4, quality='low'")
    cells += [
        "' '.join(text for beat in _.beats for text in beat.texts)",
        "from attnviz.lesson import Overrides, load_lesson\n"
        "(lesson := load_lesson('seeded', Overrides(settings=['scenes=[\"title\"]'])))",
        "from attnviz.render import Options, render_video\n"
        "render_video(lesson, 'out', Options(quality='low'))",
    ]
    book = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    NotebookClient(book, resources={"metadata": {"path": tmp_path}}).execute()
    (head,), (video,), (texts,), (outline,), (result,) = (cell.outputs for cell in book.cells)
    assert table(head.data["text/html"])[1] == ["one", "0.06", "0.47", "0.47"]
    assert {"0.0634", "0.4683"} <= {*texts.data["text/plain"].split()}
    assert page(outline.data["text/html"]).find(".//li/*/*/code").text_content() == "title"
    for output in (video, result):
        assert next(frames_of(embedded(page(output.data["text/html"]).find("video")))).width == 854
        assert len(output.data["text/plain"]) < 100
    assert [each.name for each in tmp_path.iterdir()] == ["out"]
