"""The video's line of text, and the picture that it is put under."""

from itertools import groupby, pairwise

import av
import numpy as np
import pytest
import srt

from attnviz.export.video.mp4 import write_mp4
from attnviz.film.choices import QUALITIES
from attnviz.film.drawings import Flipbook
from attnviz.lesson import Overrides, load_lesson
from attnviz.render import Options, render_video
from attnviz.render.encoder import encode, strip_of
from tests.lessons import OWN, frames_of, own_scene, psnr
from tests.playing import played

pytestmark = pytest.mark.usefixtures("no_workers")
LOW = QUALITIES["low"]
TOP = strip_of(LOW).top
NARRATION = "Here is the first of two sentences. The {key:second} one is a little longer than that."


@pytest.fixture
def film(write, tmp_path):
    """The frames of an own scene's video, as luma."""

    def film(body, *settings, narration=NARRATION):
        write("import manim as m\n" + own_scene(body), "mine.py")
        text = OWN.replace("pace = 4", "pace = 1") + f'only.narration = "{narration}"'
        lesson = load_lesson(write(text), Overrides(settings=settings))
        render_video(lesson, tmp_path / "out", Options(quality="low"))
        return (it.to_ndarray()[:480].astype(int) for it in frames_of(tmp_path / "out/lesson.mp4"))

    return film


def texts_in(frames):
    """The first frame and the width of each text that is seen in turn."""
    columns = (np.flatnonzero((frame[TOP:] > frame[TOP, 0] + 30).any(axis=0)) for frame in frames)
    widths = enumerate(np.ptp(it) // 20 if len(it) else 0 for it in columns)
    runs = ([*run] for _, run in groupby(widths, lambda it: it[1]))
    return [run[0] for run in runs if len(run) > 3 and run[0][1]]


def test_the_narration_runs_by_as_it_is_read_in_its_colours(film, tmp_path):
    (first, narrow), (second, wide) = texts_in(film("self.show(Text('x'))"))
    cues = [it.start.total_seconds() for it in srt.parse((tmp_path / "out/lesson.srt").read_text())]
    assert narrow < wide
    assert [first, second] == pytest.approx([0, NARRATION.index("The ")], abs=1)
    assert [first / 15, second / 15] == pytest.approx(cues, abs=0.1)
    *_, last = frames_of(tmp_path / "out/lesson.mp4")
    red, green, _ = last.to_ndarray(format="rgb24")[TOP:].astype(int).T
    assert (green > red + 60).sum() > 50


def test_the_other_choices_change_nothing_above_the_text(film):
    body = "self.show(Text('x').put(0, 3))\nself.show(Text('x').put(0, -2.6), tempo=0.3)"
    spoken, summary, none = (
        [*film(body, f"captions={it}")] for it in ("spoken", "summary", "none")
    )
    assert [len(texts_in(it)) for it in (spoken, summary, none)] == [2, 1, 0]
    for other in (summary, none):
        assert all((a[:TOP] == b[:TOP]).all() for a, b in zip(spoken, other, strict=True))


def test_the_text_lies_over_a_figure_that_reaches_down_to_it(film):
    body = """self.add(floor := m.Rectangle(m.BLUE_E, 3, 20, fill_opacity=1).shift(6 * m.DOWN))
self.play(floor.animate.shift(2 * m.UP))"""
    first, *_, last = film(body)
    *_, bare = film(body, "captions=none")
    assert last[470, 5] == bare[470, 5] > first[470, 5] + 30
    assert last[TOP:].max() > bare[TOP:].max() + 80
    assert psnr(last[:, :100], bare[:, :100]) > 50


def test_a_reworded_caption_is_shown_where_the_narration_is_not_reworded():
    first, second, third, *_ = played("mask", "notation.scores=Z").values()
    changes = [f"script.mask.{beat.name}.caption=Neu." for beat in (first, second)]
    beats = played("mask", *changes, f"script.mask.{second.name}.narration=Gesagt.")
    assert [[line[0].text for line in beats[it.name].lines] for it in (first, second)] == [
        ["Neu."],
        ["Gesagt."],
    ]
    assert third.lines != (third.styled_caption,) != beats[third.name].lines


def test_a_flat_ground_stays_flat_after_a_fade(film):
    body = """for n in range(8):
    self.add(m.Square(1.3, fill_opacity=n / 9).shift((2 * n - 8, 0, 0)))
self.add(Text("Some words that fade out", size=60).put(0, 2))
with self.step(2) as step: step.clear()
self.cue("end")"""
    frames = [*film(body, "script.mine.only.cues.end=that")]
    assert np.ptp(frames[18][60:TOP]) > 100
    assert {np.ptp(frame[60:TOP]) for frame in frames[18 + 30 :]} == {0}


def test_a_long_wait_has_a_keyframe_every_ten_seconds(film, tmp_path):
    words = "Many words are said here. " * 45
    body = "self.show(Text('x'))\nself.show(Text('y'))\nself.cue('go')\nself.wait(25)"
    film(body, "script.mine.only.cues.go=now", narration=f"{words}Go now. {words}")
    lesson = load_lesson(
        tmp_path / "lesson.toml", Overrides(settings=["script.mine.only.cues.go=now"])
    )
    assert render_video(lesson, tmp_path / "again", Options(quality="low")).reused == ["mine"]
    with av.open(tmp_path / "again/lesson.mp4") as video:
        packets = [it.is_keyframe for it in video.demux(video=0) if it.size]
    keyframes = [*np.flatnonzero(packets), len(packets)]
    assert len(packets) > 150 * 15
    assert max(later - earlier for earlier, later in pairwise(keyframes)) <= 10 * 15


@pytest.mark.parametrize("name", QUALITIES)
def test_windows_can_decode_every_quality(name, tmp_path):
    quality = QUALITIES[name]
    write_mp4(encode(Flipbook(None, [[]]), quality, (0, 0, 0)).frames, quality, tmp_path / "a.mp4")
    data = (tmp_path / "a.mp4").read_bytes()
    assert data[data.index(b"avcC") + 7] <= 51  # H.264's level, in tenths
