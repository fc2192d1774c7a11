from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from attnviz.export.subtitles import plain_cues, subrip
from attnviz.export.transcript import transcript
from attnviz.film.beat import Line


@given(st.lists(st.text("ab,.?é", min_size=1, max_size=60), min_size=1, max_size=40))
def test_cues_hold_all_the_words_in_two_short_lines(words):
    cues = plain_cues([Line(" ".join(words), 2, 12)])
    assert "".join("".join(cue.text.split()) for cue in cues) == "".join(words)
    assert all(len(lines := c.text.split("\n")) <= 2 and max(map(len, lines)) <= 42 for c in cues)
    assert all(one.end == other.start for one, other in pairwise(cues))
    assert (cues[0].start, round(cues[-1].end, 6)) == (2, 12)


def test_a_token_is_not_taken_for_a_tag():
    text = subrip([Line("<pad> and {\\b1}", 0, 1)])
    assert "<pad>" not in text
    assert "<pad> and {\\b1}" in text.replace("\u2060", "")


def test_a_title_is_not_taken_for_markdown():
    assert transcript("<b> *x* $y$", {}, []) == "# \\<b> \\*x\\* \\$y\\$\n"
