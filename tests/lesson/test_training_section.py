"""The head that is trained on screen: it learns from any seed, and a failure is told as one."""

from dataclasses import replace

import numpy as np
import pytest

from attnviz.core import Projections
from attnviz.core.training import batch_of, random_start, train
from attnviz.errors import InputError
from attnviz.lesson import Overrides, load_lesson
from attnviz.lesson.computed.training import Training

SUCCESS = {"fell": True, "learnt": True, "lined_up": True, "generalises": True, "new_words": False}


def course(*settings):
    overrides = Overrides(settings=[f"training.{setting}" for setting in settings])
    return load_lesson("attention", overrides).sections["training"]


@pytest.fixture(scope="module")
def training():
    return Training(course())


def test_the_built_in_head_finds_the_animal_and_the_place(training):
    last = [training.attempt(asked, 200) for asked in training.course.unseen]
    assert [training.course.vocabulary[attempt.guess] for attempt in last] == ["fox", "barn"]
    assert [f"{a.weights[a.asked.meant]:.3f}" for a in last] == ["0.991", "0.994"]
    assert [f"{loss:.3f}" for loss in training.losses[::100]] == ["2.640", "0.938", "0.029"]
    assert training.facts == SUCCESS


@pytest.mark.slow
def test_it_learns_from_every_seed(training):
    outcomes = [Training(replace(training.course, seed=seed)).facts for seed in range(50)]
    assert all(facts["learnt"] and facts["generalises"] for facts in outcomes)
    assert sum(facts["lined_up"] for facts in outcomes) >= 48  # one seed in 75 does not


def test_rounding_errors_do_not_grow_into_the_printed_digits(training):
    size, steps = len(training.course.vocabulary), training.course.steps
    noise = np.random.default_rng(0)
    start = random_start(training.course.seed, size)
    nudged = Projections(*(m + 1e-12 * noise.standard_normal(m.shape) for m in start))
    batch = batch_of([asked.question for asked in training.course.examples], size)
    for step, snapshot in enumerate(train(nudged, batch, steps)):
        for one, other in zip(snapshot.projections, training.projections(step), strict=True):
            assert np.abs(one - other).max() < 1e-8


def test_between_two_steps(training):
    assert training.losses[90] > training.loss(90.5) > training.losses[91]
    assert training.loss(200) == pytest.approx(training.losses[200])
    steps = [training.step_at(progress) for progress in (0, 0.3, 0.6, 1)]
    assert steps == sorted(set(steps))
    assert (steps[0], steps[-1]) == (0, 200)


def test_too_few_steps_are_told_as_a_failure():
    training = Training(course("steps=1"))
    assert not any(training.facts[fact] for fact in ("learnt", "lined_up", "generalises"))
    assert training.attempt(training.course.unseen[0], 0).facts["undecided"]


def test_a_word_that_it_never_met_is_told_as_a_failure():
    owl = course('stands_for.it=["cat", "dog", "fox", "owl"]', "unseen=the owl ate and it slept")
    assert Training(owl).facts == SUCCESS | {"generalises": False, "new_words": True}


@pytest.mark.parametrize("base", ["", 'base = "attention"\n'])
def test_a_lecturers_own_sentences(write, base):
    own = """[training]
        sentences = ["Ana sang, and She smiled.", "Bea sang and she smiled"]
        stands_for = { she = ["ana", "bea"] }
        unseen = ["she", "smiled", "Bea"]"""
    resolved = load_lesson(write(base + own)).sections["training"]
    assert resolved.vocabulary == ["Ana", "sang,", "and", "She", "smiled.", "Bea"]
    assert [(asked.follow, asked.meant) for asked in resolved.examples] == [(3, 0), (3, 0)]
    assert Training(resolved).facts["generalises"]
    fewer = load_lesson(write(base + "[training]\nsteps = 5")).sections["training"]
    assert fewer == replace(course(), steps=5)


@pytest.mark.parametrize(
    ("setting", "phrase"),
    [
        ("unseen=the cat saw the dog and it ran", "has 2 words that “it” may stand for"),
        ("unseen=it ran", "has 0 words that “it” may stand for"),
        ("unseen=the cat ran", "has none of the words of training.stands_for"),
        ("unseen=there it slept and the cat ran to the park", "the head has seen it"),
        ("sentences=[]", "needs 1 to 32"),
        ("stands_for={}", "needs 1 to 3"),
        ("steps=1001", "from 1 to 1000"),
    ],
)
def test_what_cannot_be_trained_on_is_refused(setting, phrase):
    with pytest.raises(InputError, match=phrase):
        course(setting)
