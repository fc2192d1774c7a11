"""A lecturer's own numbers, in the forms in which people save and paste them."""

import json

import numpy as np
import pytest

from attnviz.errors import InputError
from attnviz.lesson import Overrides, load_lesson
from attnviz.lesson.brief import brief_for
from attnviz.lesson.computed.attention import trace_passage
from attnviz.lesson.file.sheets import read_pasted
from attnviz.lesson.load import load, named_files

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
        "[0.29 -0.5\n 1 0]",
        "W = [0.29, -0.5; % alive\n     1, 0;\n];",
        "[0.29 -0.5; ...\n 1 0]",
        "np.array([[0.29, 1], [-0.5, 0]]).T",
        "self.w = nn.Parameter(torch.tensor([[0.29, -0.5], # 1 [a]\n [1, 0]])) # 2 rows...",
        "0.29\t-0.5\n1\t0\n",
        "\n  0.29  -0.5\n  1     0\n",
        "0,29 -0,5\n1,0 0",
        "```csv\n0.29,-0.5\n1,0\n```",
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
    assert brief_for(load_lesson(file), "qkv").sections["walkthrough"].heads[0]["w_q"] == W
    assert tmp_path / name.partition(":")[0] in named_files(file, Overrides())


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (repr(np.zeros((40, 40))), "has “...” where numbers were left out"),
        ("1 2\n... ...\n3 4", "has “...”"),
        ("[[1, 2], [3, 4], [5, 6]]", "is 3 × 2, and needs 2 × 3"),
        ("array([[1, 2], [3, 4]]) / 2", "nothing after it"),
        ("np.diag([1, 2])", "No code is run"),
        ("[[np.sqrt(2), 0], [0, 1]]", "has “np.sqrt"),
        ("[0,5 1,5; 2,5 1,0]", "decimal commas"),
        ("[1 #N/A\n 2 3]", "row 1 has “#N/A”"),
        ("0.5 0.25\n1.5,2.5\n3.5,4.5", "line 1 has “0.5 0.25”"),
        ("#N/A,#N/A\n1,2\n3,4", "line 1 has “#N/A”"),
        ("1/2 1/2\n1 2\n3 4", "line 1 has “1/2”"),
        ("a;b\n50%;25 %\n1;2\n3;4", "line 2 has “50%”"),
        ("red,NA,NA\nfox,1,2\nruns,3,4", "line 1 has “NA”"),
        ("#DIV/0!,1,2\n#DIV/0!,3,4", "line 1 has “#DIV/0!”"),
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


X = [[0.5, -0.25], [1.5, 0.75], [-2.0, 0.1]]
SENTENCE = "red fox runs"
# As pandas, R and gensim print or save X.
UNDER_ROW_NUMBERS = {
    "pandas": "   size  speed\n0   0.5  -0.25\n1   1.5   0.75\n2  -2.0   0.10",
    "pandas, unnamed": "     0     1\n0  0.5 -0.25\n1  1.5  0.75\n2 -2.0  0.10",
    "pandas, filtered": "      a     b\n4   0.5 -0.25\n9   1.5  0.75\n12 -2.0  0.10",
    "pandas, named index": "      a     b\nid\n0   0.5 -0.25\n1   1.5  0.75\n2  -2.0  0.10",
    "markdown": "|    |    0 |     1 |\n|---:|-----:|------:|\n|  0 |  0.5 | -0.25 |\n"
    "|  1 |  1.5 |  0.75 |\n|  2 | -2   |  0.1  |",
    "csv, named index": "id,a,b\n0,0.5,-0.25\n1,1.5,0.75\n2,-2.0,0.1",
    "csv, named index, unnamed": "step,0,1\n0,0.5,-0.25\n1,1.5,0.75\n2,-2.0,0.1",
    "R, write.table": '"V1" "V2"\n"1" 0.5 -0.25\n"2" 1.5 0.75\n"3" -2 0.1',
    "R, write.csv2": '"";"V1";"V2"\n"1";0,5;-0,25\n"2";1,5;0,75\n"3";-2;0,1',
    "R, matrix": "     [,1]  [,2]\n[1,]  0.5 -0.25\n[2,]  1.5  0.75\n[3,] -2.0  0.10",
    "R, named columns": "        a     b\n[1,]  0.5 -0.25\n[2,]  1.5  0.75\n[3,] -2.0  0.10",
}
UNDER_WORDS = {
    "word2vec": "3 2\nred 0.5 -0.25\nfox 1.5 0.75\nruns -2.0 0.1",
    "word2vec, cut": "400000 2\nred 0.5 -0.25\nfox 1.5 0.75\nruns -2.0 0.1",
    "second column": ",word,a,b\n0,red,0.5,-0.25\n1,fox,1.5,0.75\n2,runs,-2.0,0.1",
    "second column, unnamed": ",word,0,1\n0,red,0.5,-0.25\n1,fox,1.5,0.75\n2,runs,-2.0,0.1",
    "second column, printed": "   word    0     1\n0   red  0.5 -0.25\n1   fox  1.5  0.75\n"
    "2  runs -2.0  0.10",
    "second column, no header": "0,red,0.5,-0.25\n1,fox,1.5,0.75\n2,runs,-2.0,0.1",
    "pandas": "        0     1\nword\nred   0.5 -0.25\nfox   1.5  0.75\nruns -2.0  0.10",
    "numbered header": "word,0,1\nred,0.5,-0.25\nfox,1.5,0.75\nruns,-2.0,0.1",
}


def loaded(write, text):
    return load(write(text), Overrides())


def lone_matrix(value, key="w_q"):
    return f"[[walkthrough.heads]]\n{key} = {json.dumps(value)}\n"


@pytest.mark.parametrize("text", UNDER_ROW_NUMBERS.values(), ids=list(UNDER_ROW_NUMBERS))
def test_row_numbers_that_the_table_marks_as_such_are_no_data(write, text):
    assert read_pasted(text) == (X, [])
    write(text, "w.txt")
    assert load_lesson(write(lone_matrix("w.txt"))).walkthrough.heads[0]["w_q"] == X


@pytest.mark.parametrize("text", UNDER_WORDS.values(), ids=list(UNDER_WORDS))
def test_only_the_words_and_their_numbers_are_embeddings(write, text):
    write(text, "words.vec")
    lesson, notices = loaded(write, embedded("words.vec", SENTENCE))
    assert lesson.walkthrough.embeddings == dict(zip(SENTENCE.split(), X, strict=True))
    assert not [notice for notice in notices if "warning" in notice]


@pytest.mark.parametrize(
    ("text", "question", "as_data", "without"),
    [
        ("0,1\n1,0\n2,1\n0,3", "columns' numbers.*0.0", "0.0,1\n1,0\n2,1\n0,3", (3, 2)),
        ("0,.5,2\n1,1.5,3\n2,2,4", "rows' numbers.*0.0", "0.0,.5,2\n1,1.5,3\n2,2,4", (3, 2)),
        ("t,a,b\n1,.5,2\n2,1.5,3", "rows' numbers.*1.0", "t,a,b\n1.0,.5,2\n2,1.5,3", (2, 2)),
        ("0,1\n0,2", "decimal comma.*0 1", "0 1\n0 2", (2, 1)),
        ("1,5\n-0,25", "“-0,25”.*decimal comma", "1 5\n-0 25", (2, 1)),
    ],
)
def test_a_table_with_two_readings_is_asked_about(write, text, question, as_data, without):
    with pytest.raises(InputError, match=f"walkthrough.heads.1.w_q: .*{question}"):
        load_lesson(write(lone_matrix(text)))
    rows = load_lesson(write(lone_matrix(as_data))).walkthrough.heads[0]["w_q"]
    assert np.size(rows) > np.prod(without)
    sizes = "[walkthrough]\nd_model = {}\nd_k = {}\n"
    settled = load_lesson(write(sizes.format(*np.shape(rows)) + lone_matrix(text)))
    assert settled.walkthrough.heads[0]["w_q"] == rows
    with pytest.raises(InputError, match=question):
        load_lesson(write(sizes.format(*without) + lone_matrix(text)))


def test_doubtful_tables_do_not_vouch_for_each_other(write):
    both = lone_matrix("0,1\n1,0\n2,1\n0,3") + 'w_k = "0,1\\n1,1\\n0,1\\n0,2"'
    with pytest.raises(InputError, match="columns' numbers"):
        load_lesson(write(both))


def test_the_sentence_or_the_base_settles_a_first_row_of_zero_and_one(write):
    rows = {"red": [0, 1], "fox": [1, 0], "runs": [1, 1]}
    for text in ("0,1\n1,0\n1,1", "red 0 1\nfox 1 0\nruns 1 1"):
        assert load_lesson(write(embedded(text, SENTENCE))).walkthrough.embeddings == rows
    lesson = load_lesson(write('base = "attention"\n' + lone_matrix("0 1\n1 0\n1 1\n0 0")))
    assert lesson.walkthrough.heads[0]["w_q"] == [[0, 1], [1, 0], [1, 1], [0, 0]]


def test_a_numbered_header_never_joins_the_vocabulary_of_a_block(write):
    table = json.dumps(UNDER_WORDS["numbered header"])
    with pytest.raises(InputError, match=r"block\.embeddings: line 1 looks like the columns'"):
        load_lesson(write(f'[block]\nsentence = "red fox"\nembeddings = {table}'))


@pytest.mark.parametrize(
    "text", ["0,1\n1,0", "1,0\n0,1", "1 2\n3 4\n5 6", "W\n0 1\n1 0", "1 0\n2 1"]
)
def test_small_tables_of_whole_numbers_are_data(write, text):
    rows = load_lesson(write(lone_matrix(text))).walkthrough.heads[0]["w_q"]
    assert np.ravel(rows).tolist() == [int(digit) for digit in text if digit.isdigit()]


@pytest.mark.parametrize("text", ["0,7", "0,1\n0,2", "1,5\n2,5\n"])
def test_decimal_commas_on_the_clipboard_are_never_split(text):
    with pytest.raises(ValueError, match="decimal comma"):
        read_pasted(text)


@pytest.mark.parametrize("width", [12, 14, 64])
def test_a_vector_that_numpy_wraps_is_one_row(write, width):
    query = np.linspace(1.1234567, 2, width)
    for text in (str(query), repr(query)):
        example = {"query": text, "keys": [[1] * width], "values": [[1]]}
        lines = "".join(f"example.{key} = {json.dumps(it)}\n" for key, it in example.items())
        assert load_lesson(write(lines)).example.query == pytest.approx(query)


def test_a_square_parameter_is_used_as_printed_with_a_word_on_nn_linear(write):
    printed = "Parameter containing:\ntensor([[0.29, -0.5],\n  [1., 0.]], requires_grad=True)"
    for text, rows, is_noted in (
        (printed, W, True),
        (printed + ".T", np.transpose(W).tolist(), False),
        (printed.partition("\n")[2], W, False),
    ):
        lesson, notices = loaded(write, embedded(printed) + lone_matrix(text))
        assert lesson.walkthrough.heads[0]["w_q"] == rows
        assert ["heads.1.w_q" in it for it in notices if "nn.Linear" in it] == [True] * is_noted


def test_an_oversized_table_is_refused_before_its_cells_are_read(write, tmp_path):
    np.savez_compressed(tmp_path / "tall.npz", np.zeros((4_900_000, 1), "int8"))
    write("1," * 2_400_000, "long.csv")
    write("1\n" * 2_400_000, "tall.csv")
    write(f"[{'1,' * 2_400_000}]", "long.txt")
    for name, cause in {
        "tall.npz": "4,900,000 rows",
        "long.csv": "too long for a row",
        "tall.csv": "2,400,000 rows",
        "long.txt": "more than 1,000 cells",
    }.items():
        with pytest.raises(InputError, match=f"{name}: .*{cause}"):
            load_lesson(write(head(name)))


@pytest.mark.parametrize("shape", [(10**30, 2), (2**62, 4), (2**63, 2), (10**6, 10**6), (-1, -2)])
def test_an_array_with_an_absurd_shape_is_called_damaged(write, tmp_path, shape):
    with (tmp_path / "w.npy").open("wb") as file:
        header = {"descr": "<f8", "fortran_order": False, "shape": shape}
        np.lib.format.write_array_header_1_0(file, header)
    with pytest.raises(InputError, match="is damaged"):
        load_lesson(write(head("w.npy")))


def test_an_encrypted_archive_is_called_so(write, tmp_path):
    np.savez(tmp_path / "w.npz", W)
    content = bytearray((tmp_path / "w.npz").read_bytes())
    content[content.index(b"PK\x01\x02") + 8] |= 1  # the flag in the zip file's directory
    (tmp_path / "w.npz").write_bytes(content)
    with pytest.raises(InputError, match="is encrypted"):
        load_lesson(write(head("w.npz")))
