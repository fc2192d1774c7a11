"""A file that is replaced by another of the same size and time is still seen to have changed."""

import json
import os
import time
from contextlib import contextmanager

import pytest

from tests.lessons import OWN, beats_in, own_scene
from tests.render.test_recordings import lesson_of, record


@contextmanager
def keeping_size_and_time(path):
    before = path.stat()
    time.sleep(0.02)  # longer than one tick of the disk's clock
    yield
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size


def test_a_recording(attnviz, write, tmp_path):
    def seconds():
        return json.loads(attnviz("plan", lesson, "--json").stdout)["beats"][0]["end"]

    lesson = write(lesson_of("take.wav"))
    record(tmp_path / "take.wav", 2, rate=16_000)
    assert seconds() == pytest.approx(2.4, abs=0.05)
    with keeping_size_and_time(tmp_path / "take.wav"):
        record(tmp_path / "take.wav", 4, rate=8_000)
    assert seconds() == pytest.approx(4.4, abs=0.05)


def test_a_file_that_a_scene_reads(attnviz, write, tmp_path):
    def texts():
        attnviz("slides", write(OWN), "-q", "low", "-o", "out")
        return beats_in(tmp_path / "out/slides.json")[0]["texts"]

    write(own_scene("self.show(write(STAGE, open('word.txt').read()))"), "mine.py")
    word = write("cat", "word.txt")
    assert "cat" in texts()
    with keeping_size_and_time(word):
        word.write_text("dog")
    assert "dog" in texts()
