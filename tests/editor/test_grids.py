"""An edit of a grid changes the cells that were typed or pasted, and nothing else."""

import tomllib

import pytest

from attnviz.editor.changes import FieldChange, draft_of
from attnviz.editor.document import Document
from attnviz.errors import InputError

NEW = 'base = "attention"\nscenes = ["scores"]\n'
GERMAN = f'{NEW}language = "de"\n'
W_Q, EMBEDDINGS = ("walkthrough", "heads", 0, "w_q"), ("walkthrough", "embeddings")
OWN_W_Q = "[[walkthrough.heads]]\nw_q = [[1, 2], [3, 4], [5, 6], [7, 8]]\n"


@pytest.fixture
def edit(write):
    """Make one change to a lesson, and give its new text and its resolved sections."""

    def edit(text, key, **meaning):
        draft = draft_of(Document(write(text)), [FieldChange(key=key, **meaning)])
        return draft.revision.new, draft.loaded.lesson.sections

    return edit


def with_embeddings(table):
    return f"{NEW}[walkthrough]\nsentence = \"the cat sat\"\nembeddings = '''\n{table}''' # mine\n"


@pytest.mark.parametrize(
    ("table", "old", "new"),
    [
        ("# 2 is a guess\nthe 2 2\ncat 2 2\nsat 0 0\ndog 5 2\n", "cat 2 2", "cat 2 -0.25"),
        ("word,a,b\nthe,1,2\ncat,2,2\nsat,0,0\ndog,5,2\n", "cat,2,2", "cat,2,-0.25"),
        ("the\t0,5\t2\ncat\t1,5\t2,5\nsat\t0\t0\ndog\t5\t2\n", "2,5", "-0,25"),
        (
            "the   1.00  2.00\n# dog is for week 7\ndog   5.00  2.00\ncat   1.00  3.00\n",
            "3.00",
            "-0.25",
        ),
    ],
)
def test_one_number_of_a_table_given_as_text_is_all_that_changes(edit, table, old, new):
    text = with_embeddings(table)
    assert edit(text, EMBEDDINGS, cell=("cat", 1), typed="-0.25")[0] == text.replace(old, new)


def test_a_drawn_word_is_added_to_the_text(edit):
    text = with_embeddings("# mine too\nthe 1 2\ndog 5 6\ncat 3 4\n")
    new, sections = edit(text, EMBEDDINGS, cell=("sat", 0), typed="9")
    other = sections["walkthrough"].embeddings["sat"][1]
    assert new == text.replace("cat 3 4\n", f"cat 3 4\nsat 9 {other}\n")


def test_a_table_from_a_file_is_copied_in_with_every_word(edit, write):
    write("the,1,2\ncat,3,4\ndog,5,6\n", "words.csv")
    text = f'{NEW}[walkthrough]\nsentence = "the cat sat"\nembeddings = "words.csv"\n'
    new, sections = edit(text, EMBEDDINGS, cell=("cat", 0), typed="9")
    assert new == text.replace('"words.csv"', '"""\nthe 1 2\ncat 9 4.0\ndog 5 6\n"""')
    assert sections["walkthrough"].drawn_words == ["sat"]


def test_a_matrix_given_as_text_keeps_its_layout_or_at_least_its_comment(edit):
    text = f'{NEW}[[walkthrough.heads]]\nw_q = """\n# from my notebook\n1 1\n1 1\n1 1\n7 8\n"""\n'
    assert edit(text, W_Q, cell=(1, 1), typed="5")[0] == text.replace("1 1\n1 1\n7", "1 5\n1 1\n7")
    wider, sections = edit(text, W_Q, cell=(0, 0), pasted="1\t2\t3\n" * 4)
    assert sections["walkthrough"].heads[0]["w_q"] == [[1, 2, 3]] * 4
    assert "# from my notebook" in wider


@pytest.mark.parametrize(
    ("lesson", "meaning", "expected"),
    [
        (NEW, {"cell": (0, 0), "typed": "0,7"}, "[[0.7, 2], [3, 4], [5, 6], [7, 8]]"),
        (GERMAN, {"cell": (0, 0), "typed": "1,250"}, "[[1.25, 2], [3, 4], [5, 6], [7, 8]]"),
        (NEW, {"cell": (1, 0), "pasted": "0,7\r\n"}, "[[1, 2], [0.7, 4], [5, 6], [7, 8]]"),
        (NEW, {"cell": (0, 0), "pasted": "0,1\n0,2"}, "[[0.1, 2], [0.2, 4], [5, 6], [7, 8]]"),
        (
            GERMAN,
            {"cell": (0, 0), "pasted": "0,1\n" * 4},
            "[[0.1, 2], [0.1, 4], [0.1, 6], [0.1, 8]]",
        ),
        (NEW, {"cell": (0, 0), "pasted": "0.5\n" * 4}, "[[0.5, 2], [0.5, 4], [0.5, 6], [0.5, 8]]"),
        (NEW, {"cell": (2, 0), "pasted": "0\t-0,5\r\n"}, "[[1, 2], [3, 4], [0, -0.5], [7, 8]]"),
        (NEW, {"cell": (0, 0), "pasted": "9, 0\n" * 4}, "[[9, 0], [9, 0], [9, 0], [9, 0]]"),
    ],
)
def test_numbers_go_in_at_the_cursor_with_either_decimal_mark(edit, lesson, meaning, expected):
    assert edit(lesson + OWN_W_Q, W_Q, **meaning)[0].endswith(f"w_q = {expected}\n")


@pytest.mark.parametrize(
    ("meaning", "message"),
    [
        ({"typed": "1,250"}, "could mark decimals or thousands"),
        ({"typed": ""}, "an empty cell"),
        ({"typed": "nan"}, "needs a number"),
        ({"pasted": "1,0\n0,1\n1,1\n0,0"}, "one number with a decimal comma, or two"),
        ({"pasted": "tensor([[.1, .2, .3, .4],\n [.5, .6, .7, .8]])"}, "transposed.*weight.T"),
        ({"pasted": str([[0.5] * 4] * 3)}, "transposed"),
        ({"pasted": str([[0.5] * 2] * 3)}, "is 3 × 2, and needs 4 × 2"),
        ({"pasted": "0.5\t0.5\n" * 5, "cell": (1, 0)}, "room for 3 × 2"),
        ({"typed": "1", "cell": (4, 0)}, "no longer has this cell"),
    ],
)
def test_what_is_ambiguous_or_would_redraw_the_embeddings_is_refused(edit, meaning, message):
    with pytest.raises(InputError, match=message):
        edit(NEW, W_Q, **{"cell": (0, 0)} | meaning)


@pytest.mark.parametrize(
    ("cell", "pasted", "message"),
    [
        (("cat", 3), "0.5\t0.5", "room for 4 × 1"),
        (("the", 0), "cat\t0.5\t0.5", "Paste rows for “the”, “sat”"),
        (("the", 0), str([[0.5] * 6] * 4), "looks transposed"),
    ],
)
def test_some_rows_of_another_width_do_not_redraw_the_other_embeddings(edit, cell, pasted, message):
    with pytest.raises(InputError, match=message):
        edit(NEW, EMBEDDINGS, cell=cell, pasted=pasted)


def test_one_row_is_laid_over_the_file_that_a_base_names(edit, write, tmp_path):
    (tmp_path / "course").mkdir()
    write("the,1,2\ncat,3,4\n", "course/words.csv")
    write(f'{NEW}[walkthrough]\nsentence = "the cat"\nembeddings = "words.csv"', "course/base.toml")
    new, sections = edit('base = "course/base.toml"\n', EMBEDDINGS, cell=("cat", 0), typed="9")
    assert tomllib.loads(new)["walkthrough"] == {"embeddings": {"cat": [9, 4]}}
    assert sections["walkthrough"].embeddings == {"the": [1, 2], "cat": [9, 4]}


@pytest.mark.parametrize("name", ["w_up", "w_down"])
def test_a_transposed_matrix_of_the_block_is_refused_too(edit, name):
    lesson = 'base = "transformer"\nscenes = ["mlp"]\n'
    rows = getattr(edit(lesson, ("seed",), value=1)[1]["block"], name)
    with pytest.raises(InputError, match="transposed"):
        edit(
            lesson, ("block", name), cell=(0, 0), pasted=str([*map(list, zip(*rows, strict=True))])
        )


def test_a_setting_takes_a_decimal_comma(edit):
    assert tomllib.loads(edit(GERMAN, ("pace",), typed="1,5")[0])["pace"] == 1.5


@pytest.mark.parametrize(
    "pasted", ["1\t0,5\n2\t0\n1\t0,5\n", "1.0\t0.5\n2.0\t0\n", "Cat\t2\t0\r\nthe\t1\t0,5\r\n"]
)
def test_pasted_embeddings_are_saved_under_their_words(edit, pasted):
    text = f'{NEW}[walkthrough]\nsentence = "the cat the"\nembeddings.dog = [5, 6]\n'
    new = edit(text, EMBEDDINGS, cell=("the", 0), pasted=pasted)[0]
    expected = {"dog": [5, 6], "the": [1, 0.5], "cat": [2, 0]}
    assert tomllib.loads(new)["walkthrough"]["embeddings"] == expected


@pytest.mark.parametrize(
    ("name", "meaning", "expected"),
    [
        ("keys", {"resize": (1, 0)}, ([1, 0], [[1, 0], [0, 1], [0, 0]], [[10, 0], [0, 6], [0, 0]])),
        ("query", {"resize": (0, 1)}, ([1, 0, 0], [[1, 0, 0], [0, 1, 0]], [[10, 0], [0, 6]])),
        ("values", {"resize": (-1, 0)}, ([1, 0], [[1, 0]], [[10, 0]])),
        ("values", {"resize": (0, -1)}, ([1, 0], [[1, 0], [0, 1]], [[10], [0]])),
        (
            "keys",
            {"cell": (0, 0), "pasted": str([[2, 3, 4]] * 3)},
            ([1, 0, 0], [[2, 3, 4]] * 3, [[10, 0], [0, 6], [0, 0]]),
        ),
        (
            "query",
            {"cell": (0, 0), "pasted": "[4, 5, 6]"},
            ([4, 5, 6], [[1, 0, 0], [0, 1, 0]], [[10, 0], [0, 6]]),
        ),
    ],
)
@pytest.mark.parametrize("lesson", [NEW, 'scenes = ["scores"]\n'])
def test_the_tables_of_the_example_change_size_together(edit, lesson, name, meaning, expected):
    example = edit(lesson, ("example", name), **meaning)[1]["example"]
    assert (example.query, example.keys, example.values) == expected


def test_a_smaller_paste_cuts_no_other_table(edit):
    text = edit(NEW, ("example", "keys"), resize=(1, 0))[0]
    with pytest.raises(InputError, match=r"example\.values"):
        edit(text, ("example", "keys"), cell=(0, 0), pasted="[[1, 2], [3, 4]]")


def test_a_cell_of_the_heads_output_matrix_can_be_changed(edit):
    lesson = 'base = "attention"\nscenes = ["heads"]\n'
    _, sections = edit(lesson, ("heads", "w_o"), cell=(3, 1), typed="7")
    assert sections["heads"].w_o[3][1] == 7
    assert not sections["heads"].is_drawn
