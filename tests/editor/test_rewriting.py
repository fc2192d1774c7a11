"""A change to the data changes as little of the text as it can."""

import re
import tomllib

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from attnviz.builtin import CONFIG
from attnviz.editor.keys import put
from attnviz.editor.rewriting import rewritten

TEXT = """\
# Week 6
seed = 1 # lucky
scenes = [
    "vectors", # short
    "qkv",
    "mask", # the hard one
]
script.mask.title = 'Masks # and more'

# The sentence.
[walkthrough]
sentence = "a cat"

[[walkthrough.heads]]
w_q = [
    [1.0, 2], # first row
    [3, 4e0],
]

# About the example.
[example]
scale = false
"""


def changed(text, *changes):
    table = tomllib.loads(text)
    for key, value in changes:
        put(table, key, value)
    new = rewritten(text, table)
    assert tomllib.loads(new) == table
    return new


@pytest.mark.parametrize(
    ("key", "value", "old", "new"),
    [
        (("seed",), 7, "seed = 1", "seed = 7"),
        (("seed",), None, "seed = 1 # lucky", "# lucky"),
        (("walkthrough", "heads", 0, "w_q"), [[1.0, 5], [3, 4.0]], "[1.0, 2]", "[1.0, 5]"),
        (("walkthrough", "causal"), True, '"a cat"\n', '"a cat"\ncausal = true\n'),
        (("script", "mask", "title"), r"\(\sqrt{d}\)", "Masks # and more", r"\(\sqrt{d}\)"),
    ],
)
def test_nothing_else_moves(key, value, old, new):
    assert changed(TEXT, (key, value)) == TEXT.replace(old, new)


def test_a_header_stays_under_its_comment():
    text = "seed = 1\n\n# The sentence.\n[walkthrough]\ncausal = true\n"
    assert changed(text, (("pace",), 2)) == text.replace("1\n", "1\npace = 2\n")


def test_a_comment_moves_with_its_chapter():
    new = changed(TEXT, (("scenes",), ["mask", "vectors", "qkv"]))
    assert '    "mask", # the hard one\n    "vectors", # short\n    "qkv",\n]' in new


WORDS = st.text(st.characters(exclude_categories=["Cs"]), max_size=8) | st.just('"""\n# [x]\n\'')
ROWS = st.lists(st.lists(st.integers(-9, 9), min_size=1, max_size=3), min_size=1, max_size=3)
VALUES = {
    ("title",): WORDS,
    ("seed",): st.integers(0, 9),
    ("scenes",): st.lists(st.sampled_from(["vectors", "qkv", "mask", "order"]), unique=True),
    ("theme", "focus"): WORDS,
    ("script", "mask", "last", "caption"): WORDS,
    ("script", "qkv", "title", "otherwise"): WORDS,
    ("slides", "mine", "bullets"): st.lists(WORDS, max_size=3),
    ("walkthrough", "sentence"): WORDS,
    ("walkthrough", "embeddings", "didn't"): ROWS.map(lambda rows: rows[0]),
    ("walkthrough", "heads", 0, "w_q"): ROWS,
    ("walkthrough", "heads", 1, "w_k"): ROWS,
    ("example", "scale"): st.booleans(),
}
CHANGES = st.one_of(st.tuples(st.just(key), st.none() | it) for key, it in VALUES.items())


STARTS = [
    TEXT,
    (CONFIG / "template.toml").read_text("utf-8"),
    "",
    'walkthrough.sentence = "a" # dotted\nexample = { scale = true } # inline',
    "[[walkthrough.heads]] # implied\nw_q = [[1]]\n[slides.mine]\nbullets = []",
]


@given(st.sampled_from(STARTS), st.lists(CHANGES, min_size=1, max_size=5))
@example(STARTS[3], [(("walkthrough", "sentence"), None)])
@example(STARTS[4], [(("walkthrough", "heads", 0, "w_q"), None), (("slides", "mine"), None)])
def test_any_changes_can_be_written_and_keep_every_comment(text, changes):
    comments = re.findall(r"# (?!and more).*", text)
    for change in changes:
        text = changed(text, change)
    assert [comment for comment in comments if comment not in text] == []
