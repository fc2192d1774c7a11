"""`audio` on a beat. The recordings are authored tones."""

import json

import av
import numpy as np
import pytest

from attnviz.film.beat import Beat
from attnviz.lesson import Overrides, load_lesson
from attnviz.lesson.load import named_files
from attnviz.render.recordings import TAIL, narrator, read_recordings
from attnviz.voice.sound import LOUDNESS
from tests.lessons import OWN, beats_in, own_scene

CODECS = {".wav": "pcm_s16le", ".mp3": "libmp3lame", ".m4a": "aac"}


def record(path, seconds, level=0.3, rate=44_100, layout="mono", pause=0.0):
    """A pause, and then a tone. In stereo, only one side has it."""
    times = np.arange(round((pause + seconds) * rate)) / rate
    samples = np.zeros((av.AudioLayout(layout).nb_channels, len(times)), np.float32)
    samples[0] = level * np.sin(2 * np.pi * 330 * times) * (times >= pause)
    samples[0, 100:104] = 0.9 * bool(pause)  # the click of the button
    with av.open(path, "w") as file:
        stream = file.add_stream(CODECS[path.suffix], rate, layout=layout)
        frame = av.AudioFrame.from_ndarray(samples, "fltp", layout)
        frame.sample_rate, frame.pts = rate, 0
        file.mux([*stream.encode(frame), *stream.encode(None)])


def lesson_of(*files):
    slides = (f's{n} = {{ title = "Said", audio = "{file}" }}' for n, file in enumerate(files))
    names = json.dumps([f"s{n}" for n in range(len(files))])
    return "\n".join([f"scenes = {names}", "pace = 4", "[slides]", *slides])


def sound_of(video):
    with av.open(video) as file:
        return np.concatenate([frame.to_ndarray()[0] for frame in file.decode(audio=0)])


def test_any_format_rate_and_level_comes_out_level_and_in_its_beat(attnviz, write, tmp_path):
    record(tmp_path / "a.wav", 2, 0.01, 8_000, pause=1)
    record(tmp_path / "b.mp3", 1.5, 0.9, 48_000, "stereo")
    record(tmp_path / "c.m4a", 2.5, 0.2, 22_050)
    attnviz("render", write(lesson_of("a.wav", "b.mp3", "c.m4a")), "-q", "low", "-o", "out")
    beats, sound = beats_in(tmp_path / "out/video.json"), sound_of(tmp_path / "out/lesson.mp4")
    planned = json.loads(attnviz("plan", "lesson.toml", "--json").stdout)["beats"]
    for beat, plan, (pause, tone) in zip(beats, planned, [(1, 2), (0, 1.5), (0, 2.5)], strict=True):
        for each in (beat, plan):
            assert each["end"] - each["start"] == pytest.approx(pause + tone + TAIL, abs=0.1)
        own = sound[round((beat["start"] + 0.9 * pause) * 44_100) : round(beat["end"] * 44_100)]
        heard = np.flatnonzero(np.abs(own) > 0.05)
        assert heard[[0, -1]] / 44_100 - 0.1 * pause == pytest.approx([0, tone], abs=0.05)
        assert own[heard[0] : heard[-1]].std() == pytest.approx(LOUDNESS, rel=0.08)


def test_cues_are_spread_over_the_speech_and_the_file_is_watched(write, tmp_path):
    (tmp_path / "takes").mkdir()
    record(tmp_path / "takes/add.wav", 4, pause=2)
    write('script.softmax.add.audio = "add.wav"', "takes/base.toml")
    path = write('base = "takes/base.toml"\nscenes = ["softmax"]')
    narrate = narrator(read_recordings(load_lesson(path), [1]))
    said = narrate(Beat("softmax", "add", "", "one two ", 0, 0, 0, False, [], [], [], place=1), 1)
    assert [said.reaches(0), said.reaches(7)] == pytest.approx([2, 6], abs=0.11)
    assert tmp_path / "takes/add.wav" in named_files(path, Overrides())


def test_an_own_scenes_label_may_be_called_audio(write):
    write(own_scene("pass"), "mine.py")
    lesson = load_lesson(write(OWN + 'only.audio = "Sound"'))
    assert (lesson.recordings, lesson.script["mine"]["only"]["audio"]) == ({}, "Sound")


@pytest.mark.parametrize(
    ("file", "message"),
    [("none.wav", "there is no file"), ("text.mp3", "no sound that"), ("mute.wav", "is silent")],
)
def test_a_bad_file_is_refused_before_anything_is_drawn(attnviz, write, tmp_path, file, message):
    write("not a sound", "text.mp3")
    record(tmp_path / "mute.wav", 1, level=0)
    said = attnviz("render", write(f'script.mask.add.audio = "{file}"'), status=2).stderr
    assert "script.mask.add.audio" in said
    assert message in said
    assert not (tmp_path / "renders").exists()


@pytest.mark.voice
def test_the_voice_says_the_other_beats_as_loudly(attnviz, write, tmp_path):
    record(tmp_path / "a.wav", 2, 0.01)
    lesson = write(lesson_of("a.wav", "").replace("pace = 4", "").replace("Said", "Hello there", 1))
    result = attnviz("render", lesson, "--voice", "-q", "low", "-o", "out")
    assert "1 of 1 sentences" in result.stderr
    edge = round(beats_in(tmp_path / "out/video.json")[1]["start"] * 44_100)
    own, voice = np.split(sound_of(tmp_path / "out/lesson.mp4"), [edge])
    assert voice[abs(voice) > 0.002].std() == pytest.approx(own[abs(own) > 0.002].std(), rel=0.25)
