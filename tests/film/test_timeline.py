"""Cues, holds and what is timed from within a beat."""

from pathlib import Path

import pytest

from attnviz.film.beat import Beat, Line
from attnviz.film.timeline import (
    LONGEST_PAUSE,
    PAUSE_AFTER_WORDS,
    TIME_TO_LOOK,
    Cue,
    FrameRun,
    RecordedBeat,
    TimedSound,
    silent_narration,
    timeline,
)
from attnviz.voice.sound import Sound
from attnviz.voice.timing import LEAD, speaking

FPS = 15  # and so a frame for each letter that is read
WORDS = "A catalogue lists the cat. Then the dog meets the cat, and they all go home for the day."


def timed(*events, narration=WORDS, narrate=silent_narration, pace=1):
    beat = Beat("scene", "beat", "Caption.", narration, 0, 0, 0, False, [], [], [])
    return timeline([RecordedBeat(beat, list(events), "rest")] * 2, narrate, pace, FPS)


def starts(*events, **how):
    """The frame at which each segment starts."""
    found, frame = {}, 0
    for frames, segment in timed(*events, **how)[0].frame_runs:
        found[segment], frame = frame, frame + frames
    return [found[key] for key in "ab" if key in found]


def test_a_step_starts_on_its_word():
    assert starts(Cue("cat"), FrameRun(3, "a")) == [WORDS.index("cat.")]
    assert starts(Cue("then  THE"), FrameRun(3, "a")) == [WORDS.index("Then")]
    assert starts(Cue("dog"), FrameRun(3, "a"), pace=2) == [WORDS.index("dog") // 2]
    assert starts(Cue("猫"), FrameRun(3, "a"), narration="那只小猫睡了") == [9]


def test_a_word_that_is_said_twice_is_taken_after_the_cue_before():
    found = starts(Cue("dog"), FrameRun(3, "a"), Cue("cat"), FrameRun(3, "b"))
    assert found == [WORDS.index("dog"), WORDS.index("cat,")]


def test_a_late_cue_waits_for_the_motion_before_it():
    assert starts(FrameRun(70, "a"), Cue("dog"), FrameRun(3, "b")) == [0, 70]


def lines_and_motion(*events):
    """The frames at which the second line of text and the segment “b” start."""
    beat = Beat("scene", "beat", "", f"{WORDS} {WORDS}", 0, 0, 0, False, [], [], [])
    recorded = RecordedBeat(beat, list(events), "rest", line_keys=("first", "second"))
    (timed,) = timeline([recorded], silent_narration, 1, FPS)
    assert sum(it.frames for it in timed.text_runs) == sum(it.frames for it in timed.frame_runs)
    before = timed.frame_runs[: timed.frame_runs.index(FrameRun(3, "b"))]
    return timed.text_runs[0].frames, sum(frame_run.frames for frame_run in before)


def test_the_text_waits_for_a_picture_that_is_late():
    second, word = len(WORDS) + 1, WORDS.index("dog")
    cues = Cue("home"), FrameRun(3, "a"), Cue("dog"), FrameRun(3, "b")
    assert lines_and_motion(*cues) == (second, second + word)
    assert lines_and_motion(Cue("day"), FrameRun(200, "a"), *cues[2:]) == (
        (arrival := WORDS.index("day") + 200) - word,
        arrival,
    )


@pytest.mark.parametrize("later", [(), (Cue("dog"),)])
def test_a_line_stays_until_the_motion_that_it_started_has_ended(later):
    second, word = len(WORDS) + 1, WORDS.index("day")

    def next_line(frames):
        return lines_and_motion(Cue("day"), FrameRun(frames - 3, "a"), FrameRun(3, "b"), *later)[0]

    assert next_line(30) == pytest.approx(word + 30 + TIME_TO_LOOK * FPS, abs=0.5)
    if not later:  # a long sweep goes on under the words that follow
        assert next_line(round((LONGEST_PAUSE + 1) * FPS)) == second


def test_the_voice_waits_between_sentences_for_a_picture_that_is_late():
    sounds = {it: Sound(Path(it), 2.0, [(0, 0.0), (4, 1.0)]) for it in ("One two.", "Now go.")}
    how = {"narration": "One two. Now go.", "narrate": lambda *given: speaking(sounds, *given)}
    first, _ = timed(FrameRun(10 * FPS, "a"), Cue("go"), FrameRun(3, "b"), **how)
    assert [timed_sound.start for timed_sound in first.timed_sounds] == pytest.approx([LEAD, 9])
    assert [line.start for line in first.subtitles] == pytest.approx([LEAD, 9])


@pytest.mark.parametrize("absent", ["horse", ""])
def test_a_cue_that_is_not_said_falls_between_its_neighbours(absent):
    found = starts(Cue("dog"), FrameRun(3, "a"), Cue(absent), FrameRun(3, "b"))
    assert found == [dog := WORDS.index("dog"), round((dog + len(WORDS)) / 2)]


def test_a_voice_moves_the_cues_and_leaves_the_motion_as_it_was():
    sounds = {"One two.": Sound(Path("one.wav"), 9.0, [(0, 0.0), (4, 7.0), (8, 9.0)])}
    how = {"narration": "One two.", "narrate": lambda *given: speaking(sounds, *given)}
    assert starts(Cue("two"), FrameRun(3, "a"), **how) == [round((LEAD + 7) * FPS)]
    first, second = timed(Cue("two"), FrameRun(3, "a"), **how)
    assert FrameRun(3, "a") in first.frame_runs
    assert first.beat.end == pytest.approx(10, abs=1 / FPS)
    assert second.timed_sounds == [TimedSound(Path("one.wav"), first.beat.end + LEAD)]


def test_a_beat_lasts_as_its_words_need_and_always_rests():
    assert timed(FrameRun(3, "a"))[0].beat.end == pytest.approx(
        len(WORDS) / 15 + PAUSE_AFTER_WORDS, abs=1 / FPS
    )
    first, second = timed(FrameRun(300, "a"))
    assert (first.beat.settled, second.beat.start) == (20, pytest.approx(21.5, abs=1 / FPS))
    assert sum(frame_run.frames for frame_run in first.frame_runs) == round(first.beat.end * FPS)


def test_a_scenes_own_sounds_and_subtitles_move_with_the_cue_before_them():
    events = (
        Cue("dog"),
        FrameRun(15, "a"),
        Line("one", -1, 5),
        TimedSound(Path("x"), 0),
        Line("two", 0, 99),
    )
    first, at = timed(*events)[0], WORDS.index("dog") / FPS
    assert first.timed_sounds[0].start == pytest.approx(at + 1)
    assert [(line.text, line.start, line.end) for line in first.subtitles] == [
        ("one", pytest.approx(at), pytest.approx(at + 1)),
        ("two", pytest.approx(at + 1), first.beat.end),
    ]
