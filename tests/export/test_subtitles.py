from dataclasses import replace
from itertools import pairwise
from types import SimpleNamespace

import av
import pytest
from hypothesis import given
from hypothesis import strategies as st

from attnviz.export.video.subtitles import plain_cues, subrip
from attnviz.export.video.transcript import transcript
from attnviz.film.beat import Line
from attnviz.lesson import load_lesson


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


@pytest.mark.parametrize(
    "text",
    ["a < b and c > d", "<pad> <> <3 b>", "{\\an8} \\N", "0:00:01,000 --> 0:00:02,000"],
)
def test_a_player_shows_a_cue_as_it_was_typed(write, text):
    with av.open(write(subrip([Line(text, 0, 1)]), "lesson.srt")) as file:
        (cue,) = (cue for packet in file.demux() if packet.size for cue in packet.decode())
    assert cue.ass.decode().split(",", 8)[-1].replace("\u2060", "") == text


def test_chinese_lines_are_half_as_long_and_never_open_on_punctuation():
    text = "每个词都是一串数字，注意力（attention）把这些数字串混合起来。好。" * 3
    cues = plain_cues([Line(text, 0, 20)])
    lines = [line for cue in cues for line in cue.text.split("\n")]
    assert "".join(lines) == text
    assert all(len(line.encode("gbk")) <= 42 and line[0] not in "，。）" for line in lines)
    assert sum("attention" in line for line in lines) == 3


def test_a_title_is_not_taken_for_markdown():
    lesson = replace(load_lesson(), title="<b> *x* $y$", author="A_B")
    assert transcript(lesson, {}, []) == "# \\<b> \\*x\\* \\$y\\$\n\n*A\\_B*\n"


def test_runs_of_beats_that_share_a_title_share_a_heading():
    beats = [
        SimpleNamespace(part="", place=place, is_card=False, start=place, narration="Words.")
        for place in (1, 2, 3)
    ]
    page = transcript(load_lesson(), {1: "Scaling", 2: "Scaling", 3: "Softmax"}, beats)
    assert [line for line in page.splitlines() if "##" in line] == ["## Scaling", "## Softmax"]
