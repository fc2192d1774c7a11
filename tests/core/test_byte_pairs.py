from attnviz.core.byte_pairs import (
    apply_merges,
    count_pairs,
    learn_merges,
    merge_pair,
    split_letters,
)

# A common textbook example.
TEXT = "\n".join(["hug"] * 10 + ["pug"] * 5 + ["pun"] * 12 + ["bun"] * 4 + ["hugs"] * 5)


def test_the_commonest_pair_is_merged_and_then_all_are_counted_again():
    merges = learn_merges(TEXT, 3)
    assert [(it.pair, it.counts[it.pair]) for it in merges] == [
        (("u", "g"), 20),
        (("u", "n"), 16),
        (("h", "ug"), 15),
    ]
    assert apply_merges("thug bugs", [it.pair for it in merges]) == [
        "t",
        "hug",
        " ",
        "b",
        "ug",
        "s",
    ]


def test_a_word_owns_the_space_before_it_and_no_pair_spans_two_words():
    assert split_letters("a  bc") == [["a"], [" "], [" ", "b", "c"]]
    assert count_pairs(split_letters("ab ab")) == {("a", "b"): 2, (" ", "a"): 1}


def test_merging_goes_from_the_left_and_stops_when_no_pair_repeats():
    assert merge_pair("aaaaa", ("a", "a")) == ["aa", "aa", "a"]
    assert [it.pair for it in learn_merges("ab ab", 9)] == [("a", "b")]
    assert learn_merges("", 9) == []
