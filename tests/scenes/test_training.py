import numpy as np
import pytest

from attnviz.core.training import batch_of, loss_and_gradients
from attnviz.lesson import Training, load_lesson
from attnviz.notation.rich import rich
from attnviz.render.run import faults_of
from attnviz.tables.training import TrainingTables
from tests.playing import played

OWN_WORDS = (
    'training.sentences=["Ana sang there in Rome she said"]',
    'training.stands_for={she=["Ana"], there=["Rome", "Oslo"]}',
    'training.unseen="Ana sang there in Oslo she said"',
)


@pytest.fixture(scope="module")
def training():
    return Training(load_lesson("attention").sections["training"])


def test_the_built_in_head_learns_where_to_look():
    beats = played("training")
    assert {"loss  2.64", "7%"} <= {*beats["loss"].texts}
    assert {"loss  0.03", "step 200"} <= {*beats["descend"].texts}
    assert "swing into line, and the loss falls from 2.64 to 0.03" in beats["descend"].caption
    assert "The keys of the animals have gathered" in beats["found"].narration
    assert "gets a new sentence right" in beats["unseen"].caption
    assert "With two animals" in beats["unseen"].narration
    assert faults_of(beats.values()) == []


def test_too_few_steps_are_called_a_failure():
    beats = played("training", "training.steps=1")
    assert "into line" not in beats["descend"].caption
    assert "Training can fail" in beats["found"].caption
    assert "no guess stands out" in beats["unseen"].caption
    assert "even works" not in beats["unseen"].narration


def test_a_miss_is_the_word_that_is_spoken_of():
    beat = played("training", *OWN_WORDS)["unseen"]
    assert "“there” gives “Oslo”" in beat.caption
    assert "the guess, “Rome”, is wrong" in beat.caption
    assert "its guess: Rome" in beat.texts


def test_other_words_are_not_called_animals():
    beats = played("training", *OWN_WORDS)
    assert [name for name, beat in beats.items() if "animal" in beat.narration] == []


def test_only_matrices_that_were_given_were_chosen_by_hand():
    assert "by hand" in played("training")["task"].narration
    drawn = played("training", 'purpose={sentence="a b", follow="a", d_model=3}')
    assert [name for name, beat in drawn.items() if "by hand" in beat.narration] == []


def test_the_chances_are_the_softmax_of_the_blended_values(training):
    ballot = TrainingTables(rich, training).ballot(training.course.unseen[0], 200)
    w_q, w_k, w_v = training.projections(200)
    words = ballot.asked.words
    raised = np.exp(w_k[words] @ w_q[words[ballot.asked.follow]] / np.sqrt(2))
    output = raised / raised.sum() @ w_v[words]
    assert ballot.chances.values[:, 0] == pytest.approx(np.exp(output) / np.exp(output).sum())
    assert ballot.asked.question.answer == output.argmax()


def test_the_votes_are_the_values_and_the_answer_learns_to_vote_for_itself(training):
    tables, asked = TrainingTables(rich, training), training.course.examples[0]
    ballot = tables.ballot(asked, 200)
    values = training.attempt(asked, 200).head.v
    assert values == pytest.approx(training.projections(200).w_v[asked.words])
    assert ballot.votes.values == pytest.approx(values.T)
    assert ballot.facts["votes_for_itself"]
    assert not tables.ballot(asked, 0).facts["votes_for_itself"]
    assert "value has become a strong vote for “cat”" in played("training")["votes"].narration
    assert "for itself" not in played("training", "training.steps=1")["votes"].narration


def test_each_arrow_of_the_first_step_points_downhill(training):
    course = training.course
    batch = batch_of([it.question for it in course.examples], len(course.vocabulary))
    _, slopes = loss_and_gradients(training.projections(0), batch)
    for change, slope in zip(TrainingTables(rich, training).first_step, slopes, strict=True):
        assert (np.sign(change.values) == -np.sign(slope)).all()


def test_turning_up_one_vote_changes_no_other_and_lowers_the_loss(training):
    tables, asked = TrainingTables(rich, training), training.course.examples[0]
    before, after = (tables.with_vote_raised(asked, share) for share in (0, 1))
    changed = np.argwhere(after.votes.values != before.votes.values).tolist()
    assert changed == [[asked.question.answer, asked.meant]]
    assert before.loss.value == pytest.approx(training.losses[0])
    assert after.loss.printed < before.loss.printed
    assert "The loss goes down" in played("training")["step"].narration


def test_two_animals_split_the_attention(training):
    tables = TrainingTables(rich, training)
    rival = tables.with_a_rival(training.course.unseen[0])
    assert " ".join(rival.tokens) == "the fox ran to the cat and it slept there"
    assert tables.ballot(rival, 200).weights.values[[1, 5], 0] == pytest.approx(
        [0.5, 0.5], abs=0.15
    )


def test_a_nudge_keeps_the_direction_of_the_first_step(training):
    t = TrainingTables(rich, training)
    for nudge, change in zip(t.nudges, t.first_step[:2], strict=True):
        assert np.arctan2(*nudge.values.T) == pytest.approx(np.arctan2(*change.values.T))
