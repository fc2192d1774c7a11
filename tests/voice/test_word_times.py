"""When each written word is reached."""

import numpy as np
import pytest

from attnviz.errors import InputError
from attnviz.lesson import load_lesson
from attnviz.voice.sound import Sound, word_marks
from attnviz.voice.speaker import Speaker
from attnviz.voice.timing import LEAD, speaking
from tests.voice.listening import LOPSIDED, beat_saying, ends_of_pauses

SAID = {"−5": "minus five", "—": ""}


@pytest.mark.parametrize(
    ("text", "phonemes", "times"),
    [
        ("sat in the box", "sat inthe box", [0, 4, 6, 10, 13]),
        ("add −5 now", "^add minus five now$", [0, 5, 16, 20]),
        ("so — on", "so on", [0, 2.5, 3, 5]),
        ("—", "", [0, 0]),
    ],
)
def test_words_that_are_fused_spelt_out_or_silent(text, phonemes, times):
    marks = word_marks(
        text, lambda word: list(SAID.get(word, word)), list(phonemes), np.arange(len(phonemes) + 1)
    )
    assert [time for _, time in marks] == pytest.approx(times, abs=0.5)


def test_within_a_word_time_goes_by_proportion():
    sound = Sound(None, 3, [(0, 0), (4, 1), (8, 3)])
    assert [sound.time_at(offset) for offset in (0, 2, 4, 6, 99)] == [0, 0.5, 1, 2, 3]


def test_a_beats_narration_reaches_a_word_when_its_sound_does():
    sounds = {"Go on.": Sound(None, 3, [(0, 0), (3, 2.5), (6, 3)])}
    narration = speaking(sounds, beat_saying("Go on."), pace=1)
    assert narration.reaches(3) == pytest.approx(LEAD + 2.5)


def say(folder, text, lesson=None):
    beats = [beat_saying(text)]
    return Speaker(lesson or load_lesson()).say(beats, folder, print).get(text)


@pytest.mark.voice
def test_a_word_after_a_pause_starts_where_the_sound_resumes(tmp_path):
    sound = say(tmp_path / "made", LOPSIDED)
    resumes = ends_of_pauses(sound, 0.12)
    for word in ("so", "then"):
        assert np.abs(resumes - sound.time_at(LOPSIDED.index(word))).min() < 0.05
    times = [time for _, time in sound.marks]
    assert times == sorted(set(times))
    assert (times[0], times[-1]) == (0, pytest.approx(sound.seconds))
    assert say(tmp_path / "cached", LOPSIDED).marks == sound.marks


@pytest.mark.voice
def test_a_voice_without_alignments_shares_its_time_among_the_phonemes(tmp_path, monkeypatch):
    monkeypatch.setattr("attnviz.voice.network.add_alignment_output", lambda *_: None)
    sound = say(tmp_path, LOPSIDED)
    assert 0.45 < sound.time_at(LOPSIDED.index("so")) / sound.seconds < 0.65
    assert say(tmp_path, "[]") is None


@pytest.mark.voice
def test_a_truncated_voice_is_named(tmp_path, write):
    from attnviz.voice.finding import find_piper_model

    real = find_piper_model(load_lesson().voice)
    write(real.read_bytes()[:1000], "cut.onnx")
    write(real.with_suffix(".onnx.json").read_bytes(), "cut.onnx.json")
    with pytest.raises(InputError, match=r"cut\.onnx is not a usable"):
        say(tmp_path / "speech", "A cat.", load_lesson(write('voice = "cut.onnx"')))
