"""What the commands make of a lesson whose parts play one chapter several times."""

import json
import re

import av
import numpy as np
import pptx
import pypdf
import pytest

from attnviz.export.decks.web_lab import lab_data
from attnviz.lesson import load_lesson
from attnviz.script.entries import section_script
from tests.lessons import beats_in, contents, frames_of, psnr

SCENE = """from attnviz.stage import *
class Mine(LessonScene):
    def construct(self):
        run = RunTables(self.label, self.walkthrough)
        self.beat("first").show(run.q)
        if self.walkthrough.passage.causal:
            self.beat("masked").show(run.k)
        self.beat("last").show(run.weights)
"""
LESSON = """scenes = ["plain", "masked"]
pace = 4
walkthrough = { sentence = "a cat", follow = 1 }
[script.mine]
title = "Steps"
first.caption = "First."
masked.caption = "Masked."
last.caption = "Last."
[parts.plain]
title = "No mask"
scenes = ["mine.py:Mine.last", "mine.py:Mine.masked", "mine.py:Mine.first"]
[parts.masked]
title = "A mask"
scenes = ["mine.py:Mine.masked..last"]
walkthrough.causal = true
"""
# Without a mask the scene has no beat `masked`, so the second run of `plain` plays nothing.
BEATS = [
    ("plain", "plain", "card"),
    ("plain", "mine", "last"),
    ("plain", "mine", "first"),
    ("masked", "masked", "card"),
    ("masked", "mine", "masked"),
    ("masked", "mine", "last"),
]
MARKS = ["No mask", "Steps", "Steps", "A mask", "Steps"]


@pytest.fixture
def lesson(write):
    write(SCENE, "mine.py")
    return write(LESSON)


def named(beats):
    return [(beat["part"], beat["scene"], beat["name"]) for beat in beats]


def picture_at(video, seconds):
    return next(it for it in frames_of(video) if it.time >= seconds - 1e-6).to_ndarray(
        format="gray"
    )


def test_plan_check_script_and_trace(attnviz, lesson):
    assert '# [parts.masked]\n# title = "A mask"\n' in attnviz("script", lesson).stdout
    assert named(json.loads(attnviz("plan", lesson, "--json").stdout)["beats"]) == BEATS
    assert re.findall(r"s  part (\w+)", attnviz("plan", lesson).stdout) == ["plain", "masked"]
    assert attnviz("check", lesson).stdout == "No faults in 6 beats.\n"
    trace = json.loads(attnviz("trace", lesson, "--json").stdout)
    assert {name: list(it) for name, it in trace["parts"].items()} == {
        "plain": [],
        "masked": ["walkthrough"],
    }
    assert trace["parts"]["masked"]["walkthrough"]["heads"][0]["weights"][0] == [1, 0]
    assert trace["walkthrough"]["heads"][0]["weights"][0] != [1, 0]
    assert "==== part masked: A mask" in attnviz("trace", lesson).stdout


def test_only_the_last_beat_of_a_chapter_is_followed_by_a_pause(attnviz, lesson):
    def length(*entries):
        scenes = json.dumps([f"mine.py:Mine.{it}" for it in entries])
        plan = attnviz("plan", lesson, "--json", "--set", f"scenes={scenes}", "--set", "pace=1")
        return json.loads(plan.stdout)["beats"][0]["end"]

    assert length("first") - length("first", "last") == pytest.approx(0.8, abs=0.02)


def test_the_videos(attnviz, lesson, tmp_path):
    attnviz("render", lesson, "-q", "low", "--set", "pace=1", "-o", out := tmp_path / "out")
    assert sorted(name for name in contents(out) if "/" in name) == [
        *(f"chapters/{place:02}-mine.mp4" for place in (2, 4, 6)),
        "parts/1-plain.mp4",
        "parts/2-masked.mp4",
    ]
    beats = beats_in(out / "video.json")
    assert named(beats) == BEATS
    with av.open(out / "lesson.mp4") as video:
        assert [mark["metadata"]["title"] for mark in video.chapters()] == MARKS
    with av.open(out / "parts/2-masked.mp4") as video:
        assert video.duration / 1e6 == pytest.approx(beats[5]["end"] - beats[3]["start"], abs=0.1)
    headings = re.findall(r"^(##+) (.*)", (out / "transcript.md").read_text("utf-8"), re.MULTILINE)
    assert headings == [("##", "No mask"), ("###", "Steps"), ("##", "A mask"), ("###", "Steps")]

    # A run starts from the last picture that was seen, and a part's own video from an empty stage.
    start = beats[2]["start"]
    before, after = (picture_at(out / "lesson.mp4", it)[:400] for it in (start - 0.1, start))
    assert np.ptp(before) > 100
    assert psnr(before, after) > 35
    assert np.ptp(picture_at(out / "parts/2-masked.mp4", 0)) < 40


def test_every_deck(attnviz, lesson, tmp_path):
    formats = [f"--format={it}" for it in ("png", "pdf", "handout", "pptx", "html", "md")]
    attnviz("slides", lesson, "-q", "low", "--still", *formats, "-o", out := tmp_path / "out")
    slides = beats_in(out / "slides.json")
    assert named(slides) == BEATS
    assert len({slide["file"] for slide in slides}) == len(BEATS)
    assert slides[1]["texts"] != slides[5]["texts"]  # the same beat, with and without the mask
    assert {"No mask", "A mask", "2"} <= {*slides[3]["texts"]}
    for name in ("slides.pdf", "handout.pdf"):
        outline = pypdf.PdfReader(out / name).outline
        titles = [
            [it.title for it in each] if type(each) is list else each.title for each in outline
        ]
        assert titles == ["No mask", ["Steps", "Steps"], "A mask", ["Steps"]]
    sections = pptx.Presentation(out / "slides.pptx").element.xpath(".//*[local-name()='section']")
    assert [it.get("name") for it in sections] == MARKS
    assert len({it.get("id") for it in sections}) == len(MARKS)
    pages = json.loads((out / "deck/slides-data.js").read_text("utf-8")[13:-2])["slides"]
    assert [page["level"] for page in pages] == [1, 2, 2, 1, 2, None]
    anchors = ["plain-card", "mine-last", "mine-first", "masked-card", "mine-masked", "mine-last-2"]
    assert [page["id"] for page in pages] == anchors
    headings = re.findall(
        r"^(#+) .*\{#(.*)\}", (out / "slides.md").read_text("utf-8"), re.MULTILINE
    )
    assert headings == list(zip(["#", "##", "##", "#", "##", "##"], anchors, strict=True))


def test_scene_takes_a_part_or_a_chapter_and_leaves_the_other_files(attnviz, lesson, tmp_path):
    def slides(scene):
        attnviz("slides", lesson, "-q", "low", "--format=png", "--format=pdf", "--scene", scene)
        return {*contents(tmp_path / "renders/lesson")}

    first = slides("mine")
    assert len(pypdf.PdfReader(tmp_path / "renders/lesson/chapters/02-mine.pdf").pages) == 4
    assert slides("masked") == first | {"parts/2-masked.pdf", "slides/05-masked-01-card.png"}
    assert "Did you mean “masked”" in attnviz("check", lesson, "--scene=maskd", status=2).stderr
    attnviz("clip", lesson, "--scene=masked", "--beat=last", "-q", "low", "-o", "last.mp4")
    refusal = attnviz("clip", lesson, "--scene=masked", "--beat=first", "-o", "a.mp4", status=2)
    assert "unknown beat “first”" in refusal.stderr


def test_a_quiz_cannot_be_parted_from_its_answer(attnviz):
    refusal = attnviz("plan", "--set", 'scenes=["mask.quiz"]', status=2).stderr
    assert 'Play them together, as in "mask.quiz..answer"' in refusal


def test_the_worksheet_and_the_lab_have_the_numbers_of_the_part(attnviz, write, tmp_path):
    text = 'scenes = ["one"]\n[parts.one]\nscenes = ["softmax.row"]\n'
    lesson = write(text + 'walkthrough.sentence = "zebras eat hay"')
    attnviz("worksheet", lesson, "-o", tmp_path)
    printed = "".join(it.extract_text() for it in pypdf.PdfReader(tmp_path / "worksheet.pdf").pages)
    assert ("zebras" in printed, re.search(r"\bcat\b", printed)) == (True, None)
    labels = section_script("common", {}) | section_script("deck", {})
    assert lab_data(load_lesson(lesson), labels)["walkthrough"]["tokens"][0] == "zebras"
