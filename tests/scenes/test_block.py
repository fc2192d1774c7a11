"""What `block`, `projection` and `residual` say, for each way that the numbers can come out."""

from attnviz.lesson import load_lesson
from attnviz.render.run import faults_of
from tests.playing import beats_of, played

# One head that weighs the words alike, and an MLP that adds nothing.
SMALL = """
scenes = ["block", "projection", "residual"]
[block]
sentence = "a b"
positions = "none"
embeddings = {{ a = [1, 0, -1], b = [-1, 1, 0] }}
heads = [{{ w_q = [[0], [0], [0]], w_k = [[0], [0], [0]], w_v = [[1], [0], [0]] }}]
w_o = {w_o}
w_up = [[0], [0], [0]]
w_down = [[0, 0, 0]]
"""


def built_in(scene, *settings):
    beats = played(scene, *settings, lesson="transformer")
    assert faults_of(beats.values()) == []
    return beats


def own(write, text, scene):
    beats = beats_of(load_lesson(write(text)), scene, motion=False)
    assert faults_of(beats.values()) == []
    return beats


def test_one_earlier_word_changes_the_answer_but_not_the_last_vector():
    beats = built_in("block")
    assert "With “dog” for “cat”, this model answers “rug”, not “mat”" in beats["alone"].caption
    assert {"1.07", "the same vector", "mat", "rug"} <= set(beats["alone"].texts)
    assert "the dog sat in the bed and slept" in " ".join(beats["numbers"].texts)
    assert "To get “mat”, you need both “cat” and “on”." in beats["clues"].caption


def test_a_changed_model_is_not_called_trained():
    numbers = built_in("block", "block.activation=relu", "block.follow=1")["numbers"]
    assert "given with this lesson" in numbers.caption
    assert not [text for text in numbers.texts if "slept" in text]


def test_one_drawn_word_meets_no_other_and_its_guess_means_nothing(write):
    beats = own(write, 'scenes = ["block"]\n[block]\nsentence = "hello"', "block")
    assert "With one word" in beats["attention"].caption
    assert "guesses mean nothing" in beats["numbers"].caption


def test_each_head_finds_its_own_word_and_their_pieces_add_up():
    beats = built_in("projection")
    assert "head 1 looks most at “cat”, and head 2 at “on”" in beats["heads"].caption
    named = {"head 1: “cat”", "head 2: “on”", "with “in”"}
    assert {*named, "mat", "56%", "box", "41%"} <= set(beats["pieces"].texts)
    assert "“cat” can also lead to “box”" in beats["pieces"].narration
    assert {"attention’s edit", "56%"} <= {it.replace("'", "’") for it in beats["sum"].texts}


def test_the_same_vector_ends_as_two_guesses():
    swap = built_in("residual")["swap"]
    assert {"cat", "dog", "mat", "93%", "rug", "89%"} <= set(swap.texts)
    assert "one ends at “mat”, the other at “rug”" in swap.narration


def test_one_narrow_head_does_not_fit_the_stream_and_has_no_pieces(write):
    beats = own(write, SMALL.format(w_o="[[1, 0, 0]]"), "projection")
    assert "is 1 wide, and the stream is 3 wide" in beats["pasted"].caption
    assert "pieces" not in beats


def test_each_part_raises_the_chance_of_mat():
    beats = built_in("residual")
    assert "“mat” rises from 7 per cent to 56" in beats["attention"].caption
    assert "toss of a coin" in beats["attention"].narration
    assert "“mat” rises from 56 per cent to 93" in beats["mlp"].caption
    assert {"7%", "56%", "93%"} <= set(beats["mlp"].texts)


def test_the_guess_is_said_to_fall_or_stay_when_it_does(write):
    beats = own(write, SMALL.format(w_o="[[0, 0, 0]]"), "residual")
    assert "“b” stays at" in beats["attention"].caption
    beats = own(
        write,
        SMALL.format(w_o="[[0, 0, 9]]").replace("[1], [0], [0]", "[0], [0], [-1]"),
        "residual",
    )
    assert "“b” falls from" in beats["attention"].caption
