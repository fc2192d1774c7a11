"""Real video, made by real workers, and decoded."""

import av
import numpy as np
import pytest
import srt
from av.stream import Disposition
from av.video.reformatter import Colorspace
from PIL import Image

from attnviz.lesson import load_lesson
from attnviz.render import Options, render_slides, render_video
from tests.lessons import SHORT, beats_in, frames_of, psnr

FPS = 15


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("video") / "Zoë's lecture"
    folder.mkdir()
    (folder / "lesson.toml").write_text(
        SHORT.replace("pace = 4", 'captions = "summary"'), encoding="utf-8"
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(folder.parent))
        for render in (render_video, render_slides):
            render(load_lesson(folder / "lesson.toml"), folder, Options(quality="low"))
    return folder


def test_the_file_is_as_players_want_it(made):
    with av.open(made / "lesson.mp4") as video:
        stream, codec = video.streams.video[0], video.streams.video[0].codec_context
        assert (codec.name, codec.pix_fmt, codec.width, codec.height) == (
            "h264",
            "yuv420p",
            854,
            480,
        )
        assert (codec.colorspace, codec.color_primaries, codec.color_trc) == (1, 1, 13)  # sRGB
        assert stream.average_rate == FPS
        marks = [(c["metadata"]["title"], c["start"] * c["time_base"]) for c in video.chapters()]
    second = next(beat for beat in beats_in(made / "video.json") if beat["scene"] == "heads")
    assert marks == [
        ("The order of the words", 0),
        ("Several heads", pytest.approx(second["start"], abs=0.002)),
    ]
    data = (made / "lesson.mp4").read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")


def test_each_beat_starts_on_a_keyframe_and_ends_on_its_slide(made):
    frames, beats = list(frames_of(made / "lesson.mp4")), beats_in(made / "video.json")
    assert [round(frame.time * FPS, 3) for frame in frames] == [
        *range(round(beats[-1]["end"] * FPS))
    ]
    for beat, slide in zip(beats, beats_in(made / "slides.json"), strict=True):
        first, last = frames[round(beat["start"] * FPS)], frames[round(beat["end"] * FPS) - 1]
        shown = last.to_image(src_colorspace=Colorspace.ITU709)
        still = Image.open(made / slide["file"])
        assert first.key_frame
        assert psnr(shown.convert("L"), still.convert("L")) > 40
        assert np.abs(np.subtract(shown.getpixel((3, 3)), still.getpixel((3, 3)))).max() <= 3


def test_a_chapter_grows_out_of_the_last_picture_before_it(made):
    second = next(beat for beat in beats_in(made / "video.json") if beat["scene"] == "heads")
    frames = [frame.to_ndarray()[:410] for frame in frames_of(made / "lesson.mp4")]  # the stage
    last, first, arrived = (frames[round(second["start"] * FPS) + n] for n in (-1, 0, 17))
    assert psnr(last, first) > psnr(last, arrived) + 10
    assert frames[0].std() < frames[17].std() / 4  # and the first chapter out of nothing


def test_the_subtitles_carry_the_narration_in_the_file_and_in_the_track(made):
    cues = list(srt.parse((made / "lesson.srt").read_text("utf-8")))
    narration = " ".join(beat["narration"] for beat in beats_in(made / "video.json"))
    assert " ".join(cue.content for cue in cues).split() == narration.split()
    with av.open(made / "lesson.mp4") as video:
        track = [
            (p.pts * p.time_base, bytes(p)[2:]) for p in video.demux(subtitles=0) if p.size > 2
        ]
        assert not video.streams.subtitles[0].disposition & Disposition.default
        assert video.streams.video[0].disposition & Disposition.default
    assert [text.decode() for _, text in track] == [cue.content for cue in cues]
    assert float(track[-1][0]) == pytest.approx(cues[-1].start.total_seconds())
    assert "## Several heads" in (made / "transcript.md").read_text("utf-8")


def test_the_chapters_add_up_to_the_lesson(made):
    def length(path):
        with av.open(path) as video:
            return video.streams.video[0].frames

    parts = [made / "chapters" / name for name in ("01-order.mp4", "02-heads.mp4")]
    assert sum(map(length, parts)) == length(made / "lesson.mp4")
