"""A lecturer's own numbers, in the forms in which people save and paste them."""

import json

import numpy as np
import pytest

from attnviz.errors import InputError
from attnviz.lesson import Overrides, load_lesson
from attnviz.lesson.brief import brief_for
from attnviz.lesson.load import load, named_files
from attnviz.lesson.trace import trace_passage

W = [[0.29, -0.5], [1.0, 0.0]]
WORDS = {"dogs": [0.29, -0.5], "bark": [1.0, 0.0]}
TEXTBOOK = """
[walkthrough]
sentence = "one two three"
follow = "one"
positions = "none"
scale = false
embeddings = [[1, 0, 1, 0], [0, 2, 0, 2], [1, 1, 1, 1]]
[[walkthrough.heads]]
w_q = [[1, 0, 1], [1, 0, 0], [0, 0, 1], [0, 1, 1]]
w_k = [[0, 0, 1], [1, 1, 0], [0, 1, 0], [1, 1, 0]]
w_v = [[0, 2, 0], [0, 3, 0], [1, 0, 3], [1, 1, 0]]
"""


@pytest.fixture
def write(tmp_path):
    def written(text, name="lesson.toml"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return written


def head(value):
    return f"[walkthrough]\nd_model = 2\n[[walkthrough.heads]]\nw_q = {json.dumps(value)}"


def embedded(value, sentence="dogs bark"):
    return f'[walkthrough]\nsentence = "{sentence}"\nembeddings = {json.dumps(value)}\n'


def test_the_textbook_case(write):
    lesson = load_lesson(write(TEXTBOOK))
    weights = trace_passage(lesson.walkthrough).head.weights[0]
    assert weights.round(4).tolist() == [0.0634, 0.4683, 0.4683]
    assert not lesson.example.scale
    assert load_lesson(write(TEXTBOOK + "[example]\nscale = true")).example.scale


@pytest.mark.parametrize(
    "text",
    [
        repr(np.array(W, "float32")),
        str(np.array(W)),
        str([list(row) for row in np.array(W)]),
        "tensor([[ 0.2900, -0.5000],\n        [ 1.0000,  0.0000]], grad_fn=<MmBackward0>)",
        "Parameter containing:\ntensor([[[2.9e-01, -.5], [1., 0.]]], device='cuda:0')",
        "W_q = np.array([[0.29, −0.5], [1, 0]])",
        "[0.29 -0.5; 1 0]",
        "0.29\t-0.5\n1\t0\n",
        "\n  0.29  -0.5\n  1     0\n",
        "0,29 -0,5\n1,0 0",
    ],
)
def test_a_pasted_table(write, text):
    assert load_lesson(write(head(text))).walkthrough.heads[0]["w_q"] == W


@pytest.mark.parametrize(
    "content",
    [
        "0.29,-0.5\n1,0",
        "\ufeffa;b\r\n0,29;-0,5\r\n;\r\n1;0\r\n\r\n",
        'Week 6\n\na,b\n"0,29","-0,5"\n1,0,\n',
        ",0,1\n0,0.29,-0.5\n1,1.0,0.0\n",
        "# saved by numpy\n2.9e-01 -5e-01\n1e+00 0e+00\n",
        "feature,q1,q2\nalive,0.29,-0.5\nplace,1,0",
    ],
)
def test_a_saved_table(write, content):
    write(content, "w.csv")
    assert load_lesson(write(head("w.csv"))).walkthrough.heads[0]["w_q"] == W


@pytest.mark.parametrize("name", ["w.npy", "one.npz", "two.npz:w_q"])
def test_an_array_is_read_watched_and_part_of_the_brief(write, tmp_path, name):
    np.save(tmp_path / "w.npy", np.array([W], "float32"))
    np.savez(tmp_path / "one.npz", W)
    np.savez_compressed(tmp_path / "two.npz", w_k=np.eye(2), w_q=W)
    file = write(head(name))
    assert brief_for(load_lesson(file), "qkv").parts["walkthrough"].heads[0]["w_q"] == W
    assert tmp_path / name.partition(":")[0] in named_files(file, Overrides())


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (repr(np.zeros((40, 40))), "has “...” where numbers were left out"),
        ("1 2\n... ...\n3 4", "has “...”"),
        ("[[1, 2], [3, 4], [5, 6]]", "is 3 × 2, and needs 2 × 3"),
        ("array([[1, 2], [3, 4]]).T", "nothing after it"),
        ("[[[1, 2]], [[3, 4]]]", "needs to be one table"),
        ("1,2\n3,x4", "line 2 has “x4”"),
        ("1,,2\n3,4,5", "line 1 has an empty cell"),
        ("1,2\n3", "line 2 has 1 numbers"),
        ("1,234;0.5\n1;2", "among decimal points"),
        ("0,1\n0.5,0.25\n1.0,2.0", "looks like the columns' numbers"),
        ("1,nan\n1,2", "finite"),
        ("w.xlsx", r"needs to be \.csv"),
        ("missing.csv", "missing.csv: cannot be read"),
        ("two.npz", "holds a, b"),
        ("two.npz:c", "unknown array “c”"),
        ("objects.npy", "pickled"),
        ("batch.npy", r"\(2, 2, 2\)"),
        ("huge.npz", "5 MB"),
    ],
)
def test_a_table_that_cannot_be_used_names_the_cause(write, tmp_path, value, cause):
    np.savez(tmp_path / "two.npz", a=W, b=W)
    np.savez_compressed(tmp_path / "huge.npz", np.zeros(700_000))
    np.save(tmp_path / "objects.npy", np.array([{}]))
    np.save(tmp_path / "batch.npy", [W, W])
    with pytest.raises(InputError, match=f"walkthrough.heads.1.w_q.*(?:{cause})"):
        load_lesson(write(head(value)))


def test_matrices_as_nn_linear_stores_them_are_called_transposed(write):
    turned = "".join(f"{key} = {np.ones((3, 2)).tolist()}\n" for key in ("w_q", "w_k", "w_v"))
    with pytest.raises(InputError, match=r"w_q.*transposed.*nn\.Linear"):
        load_lesson(write(f"{embedded(W)}[[walkthrough.heads]]\n{turned}"))


@pytest.mark.parametrize(
    "value",
    [W, str(W), "bark 1 0\ndogs 0.29 -0.5\n, 3 3", "word,a,b\n[CLS],2,2\ndogs,0.29,-0.5\nbark,1,0"],
)
def test_embeddings_by_word_or_by_token(write, value):
    assert load_lesson(write(embedded(value))).walkthrough.embeddings == WORDS


def test_rows_with_no_words_are_held_to_the_sentence(write):
    for rows in (W, [*W, W[0]]):
        assert load_lesson(write(embedded(rows, "dogs bark dogs"))).walkthrough.embeddings == WORDS
    with pytest.raises(InputError, match="rows 1 and 3 differ"):
        load_lesson(write(embedded([*W, W[1]], "dogs bark dogs")))
    with pytest.raises(InputError, match="each of the 4 tokens"):
        load_lesson(write(embedded(W, "all big dogs bark")))


def test_a_base_finds_its_file_beside_it_and_one_row_can_be_changed(write):
    write("dogs,0.29,-0.5\nbark,7,7", "course/words.csv")
    write(embedded("words.csv"), "course/base.toml")
    file = write('base = "course/base.toml"\nwalkthrough.embeddings.bark = [1, 0]')
    assert load_lesson(file).walkthrough.embeddings == WORDS


def test_an_own_scene_is_given_the_full_path_of_a_table(write):
    table = write("1,2", "w.csv")
    write("", "scenes/mine.py")
    lesson = load_lesson(write('scenes = ["scenes/mine.py:Mine"]\nmine.w = "w.csv"'))
    assert lesson.settings["mine"] == {"w": str(table)}


def test_a_notice_says_that_positions_are_added_to_given_embeddings(write):
    def is_noted(text):
        return any("positions are added" in it for it in load(write(text), Overrides())[1])

    assert is_noted(embedded(W))
    assert not is_noted(embedded(W) + 'positions = "none"')
    assert not is_noted('base = "attention"')


@pytest.mark.parametrize(
    "bad", ["pace = 9", "pase = 1", "walkthrough.causl = true", "script.mask.add.caption = 3"]
)
def test_a_bad_value_in_a_base_is_reported_under_its_name(write, bad):
    write(bad, "course.toml")
    with pytest.raises(InputError, match=r"base: \S*course\.toml: "):
        load_lesson(write('base = "course.toml"\nwalkthrough.sharpness = 2'))
    write("seed = 1", "course.toml")
    with pytest.raises(InputError) as refusal:
        load_lesson(write(f'base = "course.toml"\n{bad}'))
    assert "course.toml" not in str(refusal.value)
