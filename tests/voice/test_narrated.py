"""The real voice: the decoded sound against the beats' times."""

import os
import subprocess
import sys

import av
import numpy as np
import pytest
import srt

from attnviz.script.entries import builtin_script
from tests.lessons import beats_in

pytestmark = pytest.mark.voice
LESSON = 'scenes = ["heads.why..second", "order.plain"]'
FRAME = 1 / 15


def sound_of(video):
    with av.open(video) as file:
        stream = file.streams.audio[0]
        frames = list(file.decode(stream))
        assert (stream.codec_context.name, frames[0].time) == ("aac", 0)
        return np.concatenate([frame.to_ndarray()[0] for frame in frames]), stream.rate


def test_speech_picture_and_subtitles_keep_together(attnviz, write, tmp_path):
    attnviz("render", write(LESSON), "--voice", "-q", "low", "-o", "out")
    samples, rate = sound_of(tmp_path / "out/lesson.mp4")
    beats = beats_in(tmp_path / "out/video.json")
    cues = [
        c.start.total_seconds() for c in srt.parse((tmp_path / "out/lesson.srt").read_text("utf-8"))
    ]
    heard = np.flatnonzero(np.abs(samples) > 0.004) / rate
    with av.open(tmp_path / "out/lesson.mp4") as file:
        keyframes = [float(p.pts * p.time_base) for p in file.demux(video=0) if p.is_keyframe]
    loudness = []
    for beat in beats:
        within = heard[(beat["start"] <= heard) & (heard < beat["end"])]
        assert within[0] == pytest.approx(next(c for c in cues if c >= beat["start"]), abs=FRAME)
        assert min(abs(time - beat["start"]) for time in keyframes) < 0.001
        assert within[-1] < beat["end"] - 0.3
        loudness.append(samples[(within * rate).round().astype(int)].std())
    assert len(samples) / rate == pytest.approx(beats[-1]["end"], abs=FRAME)
    assert np.diff(heard).max() < 3
    assert max(loudness) / min(loudness) < 1.25
    assert np.abs(samples).max() < 1


def test_only_an_edited_sentence_is_synthesised_again(attnviz, write, tmp_path):
    def render(*more):
        said = attnviz("render", write(LESSON), "--voice", "-q", "low", "--scene", "heads", *more)
        return said.stderr, sound_of(tmp_path / "renders/lesson/chapters/01-heads.mp4")[0]

    _, first = render()
    said, second = render()
    assert "Synthesised 0 of" in said
    assert np.array_equal(first, second)
    narration = builtin_script("heads")["second"]["narration"]
    edit = f"script.heads.second.narration={narration} Here is one more sentence."
    assert "Synthesised 1 of" in render("--set", edit)[0]


def test_with_no_network_on_first_use_it_says_what_to_do(tmp_path):
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}
    command = [sys.executable, "-m", "attnviz", "render", "--voice"]
    run = subprocess.run(command, cwd=tmp_path, env=offline, capture_output=True, text=True)
    assert run.returncode == 2
    assert "connect to the network once" in run.stderr
    assert not (tmp_path / "renders").exists()
