import json
import re

import numpy as np
import pypdfium2 as pdfium
import pytest

from attnviz import core
from attnviz.errors import InputError
from attnviz.export.exercises.course import course_of
from attnviz.export.exercises.variants import Stage
from attnviz.lesson import load_lesson
from attnviz.lesson.computed.attention import trace_passage
from attnviz.lesson.computed.block import trace_block
from tests.lessons import ROOT
from tests.random_lessons import write_random_lesson


def pages(path):
    return [page.get_textpage().get_text_range() for page in pdfium.PdfDocument(path)]


def first_pages(path):
    return [page for page in pages(path) if "Work the word" in page and "Each row of X" in page]


def heads_of(lesson, variants):
    """For each variant, the X, W_Q, W_K and W_V that its first page prints."""
    heads = course_of(lesson, variants, print).heads
    return [
        [np.char.replace(given.rows, "−", "-").astype(float) for given in head.given]
        for head in heads
    ]


def test_each_variant_has_its_own_answers(attnviz, write, tmp_path, monkeypatch):
    monkeypatch.setattr("attnviz.export.worksheets.pdf.BOOKLETS_AT_ONCE", 2)
    path = write('scenes = ["qkv"]\nwalkthrough = { sentence = "a b c", follow = "b" }')
    attnviz("worksheet", path, "--variants", 3, "-o", "out")
    sheets, answers = (first_pages(f"out/{name}.pdf") for name in ("worksheet", "answers"))
    variants = zip(sheets, answers, heads_of(load_lesson(path), 3), strict=True)
    for number, (sheet, answer, (x, *matrices)) in enumerate(variants, 1):
        assert f"Sheet {number}" in sheet
        assert f"Sheet {number}" in answer
        for weight in core.attention(*(x @ matrix for matrix in matrices)).weights[1]:
            assert f"{weight:.3f}" in answer
            assert f"{weight:.3f}" not in sheet


@pytest.mark.parametrize("name", ["worksheet", "answers"])
def test_a_students_pages_are_together_and_counted(attnviz, write, name):
    attnviz("worksheet", write('scenes = ["qkv", "rope"]'), "--variants", 4, "-o", "out")
    students, shared = (every := pages(f"out/{name}.pdf"))[:8], every[8]
    footers = [re.search(r"Sheet (\d) · (\d) / 2", page).groups() for page in students]
    assert footers == [(sheet, page) for sheet in "1234" for page in "12"]
    assert "Sheet 1, continued" in students[1]
    assert "The lecture's numbers" in shared


def test_a_class_gets_small_whole_numbers_that_depend_on_the_seed(write):
    first, second = (load_lesson(write(f'scenes = ["qkv"]\nseed = {seed}')) for seed in (1, 2))
    heads = heads_of(first, 20)
    assert {number for head in heads for table in head for number in table.flat} == {-1, 0, 1, 2}
    assert str(heads[0]) != str(heads_of(second, 1)[0])


def test_running_out_of_variants_is_an_error_that_says_how_many_there_are(write, monkeypatch):
    monkeypatch.setattr("attnviz.export.exercises.variants.STAGES", [Stage()])
    with pytest.raises(InputError, match=r"“The residual stream” has only \d+ different answers"):
        course_of(load_lesson(write('scenes = ["residual"]')), 18, print)


@pytest.mark.parametrize("sentence", ["#901 $x$ <pad>", "alone", "a " + "W" * 200])
def test_any_sentence_fits_the_page_as_typed(attnviz, tmp_path, sentence):
    attnviz("worksheet", "--sentence", sentence, "-o", "out")
    answers, after, *_ = pages(tmp_path / "out/answers.pdf")
    assert "Sheet 1, continued" in after
    assert all(word[:12] in answers for word in sentence.split())


def made(attnviz, lesson, *options):
    """What the command says, and the text of all its answers."""
    result = attnviz("worksheet", lesson, "-o", "out", *options)
    return result.stderr, " ".join(" ".join(pages("out/answers.pdf")).replace("−", "-").split())


def test_a_seed_gives_the_first_pages_that_it_gave_in_the_release(attnviz, write):
    released = json.loads((ROOT / "tests/reference/worksheet.json").read_bytes())
    lesson = write("seed = 7\nwalkthrough.causal = true")
    attnviz("worksheet", lesson, "--variants", 3, "-o", "out")
    footless = (re.sub(r"Sheet \d · .*", "", page) for page in first_pages("out/answers.pdf"))
    now = ["".join(page.split()) for page in footless]
    reworded = (
        page.replace("three dec", "3 dec").replace("output", "message") for page in released
    )
    assert now == ["".join(page.split()) for page in reworded]


def test_the_lessons_own_matrices_and_conventions(attnviz, write):
    lesson = write("""
        scenes = ["qkv"]
        decimals = 4
        notation = { w_q = "U", k = "Z" }
        [walkthrough]
        sentence = "a b c"
        follow = "b"
        positions = "none"
        causal = true
        scale = false
        embeddings = { a = [1, 0], b = [0.5, 1], c = [1, 1] }
        heads = [{ w_q = [[0.125], [0.75]], w_k = [[1.5], [-0.25]], w_v = [[3], [7]] }]
    """)
    _, text = made(attnviz, lesson)
    own, head = (
        text.partition("The lecture's numbers")[2],
        trace_passage(load_lesson(lesson).walkthrough).head,
    )
    assert "0.5 × 0.125 + 1 × 0.75 = 0.8125" in own
    for number in (*head.weights[1, :2], *head.output[1]):
        assert f"{number:.4f}" in own
    assert "3 c -∞" in own
    assert "of b by U to" in own
    assert "z entry 1" in own
    assert "The causal mask" in text
    assert "√" not in text


@pytest.mark.parametrize("norm", ["pre", "post"])
def test_the_blocks_exercises_end_in_the_lectures_numbers(attnviz, write, norm):
    chapters = ["projection", "residual", "norm", "mlp", "predict"]
    lesson = write(f"scenes = {chapters}\ndecimals = 6\nblock.norm = '{norm}'")
    _, text = made(attnviz, lesson)
    it = trace_block(load_lesson(lesson).sections["block"])
    likeliest = np.sort(it.probabilities[-1])[-4:]
    ends = [
        it.attended,
        it.added,
        *([it.output, it.attention_input] if norm == "pre" else [it.middle]),
    ]
    printed = [*map(float, re.findall(r"[=≈] (-?[\d.]+)", text.partition("lecture's numbers")[2]))]
    for number in (
        *(entry for end in ends for entry in end[it.follow]),
        *likeliest / sum(likeliest),
    ):
        assert pytest.approx(number, abs=3e-5) in printed
    assert "One word through the head" not in text


def test_lines_stand_side_by_side_only_where_they_fit(attnviz, write):
    lesson = write("""
        scenes = ["qkv"]
        [walkthrough]
        sentence = "WWWWWWW WWWWWWM"
        follow = 1
        positions = "none"
        embeddings = { WWWWWWW = [0.444], WWWWWWM = [0.888] }
        heads = [{ w_q = [[0.999, 0.777]], w_k = [[0.666, 0.555]], w_v = [[1]] }]
    """)
    attnviz("worksheet", lesson, "-o", "out")
    lines = [" ".join(line.split()) for line in pages("out/answers.pdf")[-1].splitlines()]
    scores = [line for line in lines if re.search(r"0\.444 × 0\.(296|591)", line)]
    assert [bool(re.search(r"[=≈] [\d.]+$", line)) for line in scores] == [True, True]
    assert any(line.count("÷") == 2 for line in lines)


def test_only_the_lessons_chapters_have_exercises(attnviz, write):
    lesson = 'scenes = ["vectors", "rope", "mask"]\nwalkthrough.positions = "none"\n'
    _, text = made(attnviz, write(f'{lesson}slides.mask.title = "Mine"'))
    assert "Rotary positions" in text
    assert "causal mask" not in text
    assert "word's place" not in text


@pytest.mark.parametrize(
    ("setting", "reason"),
    [
        ("d_model = 9", "a table has more than 8 columns"),
        ("embeddings.cat = [250, 0, 0, 1]", "a table has a number of 100 or more"),
        ("sharpness = 1000", "the sharpness is 100 or more"),
    ],
)
def test_numbers_that_cannot_be_worked_by_hand_are_named(attnviz, write, setting, reason):
    said, text = made(attnviz, write(f'scenes = ["qkv"]\nwalkthrough.{setting}'))
    assert f"is not set on this lesson's own numbers: {reason}." in said
    assert "lecture's numbers" not in text


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_a_random_lesson_stays_on_its_pages(attnviz, tmp_path, seed):
    lesson = write_random_lesson(seed, tmp_path)
    attnviz("worksheet", lesson, "--set", f"decimals={seed + 1}", "-o", "out")
    for page in pdfium.PdfDocument(tmp_path / "out/answers.pdf"):
        text = page.get_textpage()
        boxes = [text.get_rect(index) for index in range(text.count_rects())]
        assert min(box[0] for box in boxes) > 40
        assert max(box[2] for box in boxes) < page.get_width() - 40
        assert min(box[1] for box in boxes) > 15
