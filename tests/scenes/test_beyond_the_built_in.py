"""Statements that the built-in numbers make true by luck, tried on numbers that do not."""

import numpy as np

from attnviz.lesson import Overrides, load_lesson
from attnviz.lesson.sections import sections
from attnviz.notation.rich import plain, rich
from attnviz.tables.block import BlockTables
from attnviz.tables.predict import PredictTables
from attnviz.tables.rope import RopeTables
from tests.playing import played

LONG = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen"


def block_of(sentence, seed=0):
    settings = [
        f'block={{sentence="{sentence}", d_model=4, d_k=2, sharpness=9}}',
        'scenes=["predict"]',
    ]
    lesson = load_lesson("attention", Overrides(settings=settings, seed=seed))
    return sections()["block"].trace(lesson.sections["block"])


def test_the_word_that_is_lit_leads_the_whole_vocabulary(monkeypatch):
    monkeypatch.setattr("attnviz.tables.predict.FEW", 2)  # so that outsiders often win
    outsiders = 0
    for seed in range(12):
        block = block_of(LONG, seed).but(follow=13)
        numbers = PredictTables(block, BlockTables(rich, block))
        for sharpness in (0, 0.5, 1):
            best = block.but(sharpness=sharpness).logits[-1].argmax()
            chances, lit = numbers.contest(sharpness, 0)
            if lit is not None:
                assert plain(chances.rows.name(lit)) == block.vocabulary[best]
                outsiders += best not in np.argsort(-block.logits[-1])[:2]
    assert outsiders


def test_the_pair_that_slides_is_two_different_words():
    rope = RopeTables(block_of("the baker puts the bread in the"))
    assert [plain(rope.words.name(int(it))) for it in rope.places] == ["the", "bread"]


def test_a_long_sentence_is_spoken_whole():
    assert LONG in played("vectors", f'walkthrough={{sentence="{LONG}"}}')["route"].narration


def test_every_word_of_a_long_sentence_has_its_row_and_its_column_of_scores():
    sentence = "The animal did not cross the street because it was tired"
    beat = played("scores", f'walkthrough={{sentence="{sentence}"}}')["matrix"]
    assert [word for word in sentence.split() if beat.texts.count(word) < 2] == []
    assert min(it.size for it in beat.writing) >= 23


def test_scaling_is_said_to_calm_the_weights_even_if_two_keys_tie_for_the_top():
    keys = "[[2, 0, 0, 0], [2, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]"
    example = f"example={{query=[1, 0, 0, 0], keys={keys}, values={keys}}}"
    beat = played("scaling", example, 'scenes=["softmax", "scaling"]')["example"]
    assert "the top weight is 37 per cent, where it was 44" in beat.narration
