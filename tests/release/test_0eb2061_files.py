"""The files that users stored with release 0eb2061 still open, and lose nothing.

Never edit the folder `0eb2061`, which holds what that release accepted or wrote:

- `wording.txt` has a line for each entry of its script: the key, then the entry's outcomes, and
  then the placeholders that a lecturer could use in it.
- `beats.toml` lists the beats that a lesson played on each base, and with no base ("none").
- `capture.json` is an authored capture with every key, and `senses.json` is a senses file.
- `output` is the folder that it wrote for `welcome.toml`. To keep it small, most of the lesson is
  cut from its two JSON files.
"""

import json
import shutil
import tomllib
import wave
from pathlib import Path

import numpy as np
import pytest
import tomli_w

from attnviz.lesson import load_lesson
from attnviz.render import Options
from attnviz.render.run import plan_lesson
from tests.lessons import beats_in, contents
from tests.playing import beats_of

RELEASE = Path(__file__).parent / "0eb2061"
BEATS = tomllib.loads((RELEASE / "beats.toml").read_text("utf-8"))
ENTRIES = [line.split() for line in (RELEASE / "wording.txt").read_text("utf-8").splitlines()]
# Each entry is reworded as a tag of its own, by which it is recognised when it is played.
TAGS = {key: f"T{number}." for number, (key, *_) in enumerate(ENTRIES)}
RECORDING_SECONDS = 40  # longer than any beat lasts by itself, at a pace of 4


def released_script():
    """A script that rewords every entry and outcome, and uses every placeholder."""
    script = {}
    for key, *names in ENTRIES:
        *path, last = key.split(".")
        table = script
        for name in path:
            table = table.setdefault(name, {})
        outcomes = [name for name in names if not name.startswith("$")]
        text = " ".join([TAGS[key], *(name for name in names if name.startswith("$"))])
        if path[-1] == "cues":
            text = TAGS[".".join([*path[:-1], "narration"])]
        table[last] = dict.fromkeys(outcomes, text) if outcomes else text
    return script


def write_recording(path):
    rate = 2000
    tone = 8000 * np.sin(np.arange(RECORDING_SECONDS * rate))
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(tone.astype("<i2").tobytes())


def assert_holds(now, then):
    """Later releases may add keys to a table."""
    if isinstance(then, dict):
        for key in then:
            assert_holds(now[key], then[key])
    else:
        assert now == then


@pytest.mark.slow
@pytest.mark.parametrize("base", ["attention", "transformer", "short", "seeded", "none"])
def test_every_beat_still_plays_with_its_wording_and_recording(base, write, tmp_path, no_workers):
    released = [(scene, beat) for scene, beats in BEATS[base].items() for beat in beats.split()]
    script = released_script()
    write_recording(tmp_path / "take.wav")
    for scene, beat in released:
        script[scene][beat]["audio"] = "take.wav"
    table = {"pace": 4, "script": script} | ({} if base == "none" else {"base": base})

    beats = plan_lesson(load_lesson(write(tomli_w.dumps(table))), Options()).beats

    assert {*released} - {(beat.scene, beat.name) for beat in beats} == set()
    for beat in beats:
        if (beat.scene, beat.name) in released:
            key = f"{beat.scene}.{beat.name}"
            assert beat.caption.startswith(TAGS[f"{key}.caption"]), key
            assert beat.narration.startswith(TAGS[f"{key}.narration"]), key
            assert beat.end - beat.start > RECORDING_SECONDS, key


def test_every_name_in_its_wording_is_accepted_and_kept(attnviz, write):
    script = released_script()
    scenes = ["title", *dict.fromkeys([*BEATS["attention"], *BEATS["transformer"], *BEATS["none"]])]
    lesson = write(tomli_w.dumps({"scenes": scenes, "script": script}))
    assert_holds(tomllib.loads(attnviz("script", lesson).stdout)["script"], script)


def test_its_capture_and_senses_files_open_whole(attnviz, write, tmp_path):
    for name in ("capture.json", "senses.json"):
        shutil.copy(RELEASE / name, tmp_path)
    lesson = write(
        'scenes = ["senses", "pronoun"]\nsenses.file = "senses.json"\n'
        'pronoun.captures = ["capture.json"]\nblock.capture = "capture.json"'
    )
    sections = load_lesson(lesson).as_table()
    opened = json.loads(json.dumps([sections["pronoun"]["captures"][0], sections["senses"]]))
    for now, name in zip(opened, ("capture.json", "senses.json"), strict=True):
        assert_holds(now, json.loads((RELEASE / name).read_bytes()))


def test_its_output_folder_can_be_written_to_again(attnviz, tmp_path):
    folder = shutil.copytree(RELEASE / "output", tmp_path / "out")
    (folder / "notes.txt").write_text("mine")
    changed = [RELEASE / "welcome.toml", "--set", 'scenes=["second"]', "-q", "low", "-o", folder]

    attnviz("render", *changed)
    attnviz("slides", *changed, "--format", "png", "--format", "md")

    for manifest in ("video.json", "slides.json"):
        assert [beat["scene"] for beat in beats_in(folder / manifest)] == ["second"]
    files = contents(folder)
    assert files["notes.txt"] == b"mine"
    assert {"chapters/01-second.mp4", "slides/01-second-01-slide.png", "slides.md"} <= {*files}
    assert not {"chapters/01-first.mp4", "slides/01-first-01-slide.png"} & {*files}


def test_a_cue_on_a_word_of_its_narration_is_accepted(write):
    load_lesson(write('script.purpose.values.cues.hands = "parcel"'))


def test_a_caption_that_it_spoke_is_still_spoken(write):
    text = 'scenes = ["rope"]\nscript.rope.slide.caption = "Nun gleiten beide Wörter."'
    beat = beats_of(load_lesson(write(text)), "rope", motion=False)["slide"]
    assert beat.narration == "Nun gleiten beide Wörter."
