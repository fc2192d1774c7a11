"""A new sentence leaves the followed word, the tokens and the embeddings with their words."""

import pytest

from attnviz.editor.changes import FieldChange, draft_of
from attnviz.editor.document import Document


@pytest.fixture
def retype(write):
    """Give a section a new sentence. The result is the new text and the resolved section."""

    def retype(keys, value, section="walkthrough", key="sentence"):
        document = Document(write(f'scenes = ["vectors"]\n[{section}]\n{keys}\n'))
        draft = draft_of(document, [FieldChange(key=(section, key), value=value)])
        return draft.revision.new, draft.loaded.lesson.sections[section]

    return retype


@pytest.mark.parametrize(
    ("follow", "sentence", "place", "written"),
    [
        ("2", "look the cat sat on the mat", 2, "follow = 3 # this one"),
        ("5", "now the cat sat on the rug", 5, "follow = 6 # this one"),
        ("2", "the cat ran", 1, "follow = 2 # this one"),
        ('"cat"', "look the cat ran", 2, 'follow = "cat" # this one'),
        ('"sat"', "who sat where the cat sat on the mat", 5, "follow = 6 # this one"),
        ("2", "dogs bark at night", 3, "\n# this one"),
    ],
)
def test_the_followed_word_stays_the_same_word(retype, follow, sentence, place, written):
    keys = f'sentence = "the cat sat on the mat"\nfollow = {follow} # this one'
    text, passage = retype(keys, sentence)
    assert (passage.follow, written in text) == (place, True)


def test_a_followed_position_in_two_sentences_becomes_its_word_if_it_must(retype):
    keys = 'sentences = ["eat an orange now", "paint it orange now"]\nfollow = 3'
    new = ["eat a ripe orange now", "paint it orange now"]
    passages = retype(keys, new, "contexts", "sentences")[1]
    assert [passage.follow for passage in passages] == [3, 2]


@pytest.mark.parametrize(
    ("typed", "tokens"),
    [
        ("I love New York a lot", ["I", "love", "New York", "a", "lot"]),
        ("York is big", ["York", "is", "big"]),
        ('["Los Angeles", "is", "big"]', ["Los Angeles", "is", "big"]),
        ("[CLS] New York", ["[CLS]", "New York"]),
    ],
)
def test_a_token_of_several_words_stays_whole(retype, typed, tokens):
    assert retype('sentence = ["New York", "is", "big"]', typed)[1].tokens == tokens


def test_such_a_token_stays_whole_in_a_list_of_sentences(retype):
    keys = 'sentences = [["New York", "bank"], "river bank"]'
    passages = retype(keys, ["a New York bank", "river bank"], "contexts", "sentences")[1]
    assert [it.tokens for it in passages] == [["a", "New York", "bank"], ["river", "bank"]]


@pytest.mark.parametrize("rows", ["[[1, 2], [3, 4], [5, 6]]", '"""\n# mine\n1 2\n3 4\n5 6\n"""'])
def test_embeddings_that_go_by_position_stay_with_their_words(retype, rows):
    text, passage = retype(f'sentence = "a cat sat"\nembeddings = {rows}', "sat a dog")
    assert (passage.embeddings["sat"], passage.embeddings["a"]) == ([5, 6], [1, 2])
    assert (passage.drawn_words, "cat 3" in text) == (["dog"], True)
    assert ("# mine" in text) == ("# mine" in rows)
