from attnviz.render.run import faults_of
from tests.playing import played


def texts(beat):
    return {each.text for each in beat.writing}


def test_the_built_in_head_learns_where_to_look():
    beats = played("training")
    assert {"loss  2.64", "step 0", "0.10"} <= texts(beats["loss"])
    assert {"loss  0.03", "step 200", "0.99"} <= texts(beats["descend"])
    assert "swing into line, and the loss falls from 2.64 to 0.03" in beats["descend"].caption
    assert "has found its key" in beats["found"].caption
    assert "“it” gives “fox” a share of 0.99, and the guess is right" in beats["unseen"].caption
    assert faults_of(beats.values()) == []


def test_too_few_steps_are_called_a_failure():
    beats = played("training", "training.steps=1")
    assert "into line" not in beats["descend"].caption
    assert "Training can fail" in beats["found"].caption
    assert "no guess stands out" in beats["unseen"].caption


def test_a_miss_is_the_word_that_is_spoken_of():
    beats = played(
        "training",
        'training.sentences=["Ana sang there in Rome she said"]',
        'training.stands_for={she=["Ana"], there=["Rome", "Oslo"]}',
        'training.unseen="Ana sang there in Oslo she said"',
    )
    assert "“there” gives “Oslo”" in beats["unseen"].caption
    assert "the guess, “Rome”, is wrong" in beats["unseen"].caption
    assert "chances for there" in texts(beats["unseen"])
