"""What an ordinary Manim scene may do besides moving."""

import json
import wave

import av
import numpy as np
import pytest
import srt

from attnviz.lesson import load_lesson
from attnviz.render import Options, render_slides, render_video
from tests.lessons import OWN, beats_in, own_scene

BODY = """import manim as m
self.next_section("first")
self.play(m.FadeIn(m.Dot()), subcaption="A dot.", run_time=1)
self.cue("last")
self.add_sound("beep", gain=-6)
self.add_sound("beep.wav", time_offset=0.25, gain=-6)
self.play(m.FadeIn(m.Square()))"""
SCRIPT = """only.narration = "A great many words are said before we come to the square."
only.cues.last = "square"
"""


@pytest.fixture
def lesson(write, tmp_path):
    with wave.open(str(tmp_path / "beep.wav"), "wb") as beep:
        beep.setparams((1, 2, 8000, 0, "NONE", ""))
        beep.writeframes((np.sin(np.arange(4000) * np.pi / 8) * 2**14).astype("<i2").tobytes())
    write(own_scene(BODY), "mine.py")
    return write(OWN.replace("pace = 4", "pace = 1") + SCRIPT)


def test_sections_sounds_and_subcaptions(attnviz, lesson, tmp_path):
    attnviz("render", lesson, "-q", "low", "-o", "out")
    (cue,) = srt.parse((tmp_path / "out/lesson.srt").read_text("utf-8"))
    assert (cue.content, cue.start.total_seconds(), cue.end.total_seconds()) == ("A dot.", 1.2, 2.2)
    with av.open(tmp_path / "out/lesson.mp4") as video:
        samples = np.concatenate([frame.to_ndarray()[0] for frame in video.decode(audio=0)])
    cued = 50 / 15  # when a reader reaches the word

    def loudest(start, end):
        return np.abs(samples[round((cued + start) * 44100) : round((cued + end) * 44100)]).max()

    heard = [loudest(*span) for span in [(-3, -0.05), (0.05, 0.2), (0.3, 0.45), (0.8, 2)]]
    assert heard == pytest.approx([0, 0.25, 0.5, 0], abs=0.03)


def test_a_sound_that_cannot_be_read_is_named(attnviz, lesson, write):
    write("not a sound", "beep.wav")
    assert "beep.wav has no sound" in attnviz("render", lesson, "-q", "low", status=2).stderr


def test_plan_gives_the_times_of_the_video(attnviz, lesson, tmp_path):
    both = ("--set", "pace=3.7")
    attnviz("render", lesson, *both, "-o", "out")
    keys = ("scene", "name", "part", "start", "end")
    beats = [{key: beat[key] for key in keys} for beat in beats_in(tmp_path / "out/video.json")]
    assert json.loads(attnviz("plan", lesson, *both, "--json").stdout) == {
        "format": 1,
        "beats": beats,
    }
    assert f"0:00.0{beats[0]['end']:7.1f} s    only" in attnviz("plan", lesson, *both).stdout


def test_a_slide_shows_where_an_updater_ends_up_in_the_video(write, tmp_path, no_workers):
    body = """self.add(text := Text("x").put(1, 0))
text.add_updater(lambda it, dt: it.shift((it.get_x() * dt, 0, 0)))
self.wait(1)"""
    write(own_scene(body), "mine.py")
    lesson, low = load_lesson(write(OWN)), Options(quality="low")
    (slide,), (film,) = (
        make(lesson, tmp_path, low).beats for make in (render_slides, render_video)
    )
    assert slide.writing == film.writing
