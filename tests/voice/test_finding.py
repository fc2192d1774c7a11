"""Finding and loading a voice."""

import json
import sys
from dataclasses import replace

import pytest

from attnviz.errors import InputError
from attnviz.lesson import load_lesson
from attnviz.voice.speaker import Speaker

pytestmark = pytest.mark.voice


def find_piper_model(voice):
    from attnviz.voice import finding  # only `make test-voice` installs what it needs

    return finding.find_piper_model(voice)


def test_a_voice_that_was_fetched_by_revision_is_found_offline(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    for revision, files in {"a" * 40: [".onnx"], "b" * 40: [".onnx", ".onnx.json"]}.items():
        folder = tmp_path / f"models--rhasspy--piper-voices/snapshots/{revision}/en/en_GB/a/low"
        folder.mkdir(parents=True)
        for suffix in files:
            (folder / f"en_GB-a-low{suffix}").touch()
    assert find_piper_model("en_GB-a-low") == folder / "en_GB-a-low.onnx"


def test_a_pinyin_voice_without_its_packages_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "unicode_rbnf", None)
    lesson = load_lesson()
    real = find_piper_model(lesson.voice)
    settings = json.loads(real.with_suffix(".onnx.json").read_bytes()) | {"phoneme_type": "pinyin"}
    (tmp_path / "zh.onnx").symlink_to(real)
    (tmp_path / "zh.onnx.json").write_text(json.dumps(settings))
    with pytest.raises(InputError, match=r"pinyin.*piper-tts\[zh\]"):
        Speaker(replace(lesson, voice=str(tmp_path / "zh.onnx")))
