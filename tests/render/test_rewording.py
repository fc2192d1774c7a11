"""New captions and narrations give what a fresh run gives, but no chapter is played for them."""

import json

import pytest

from attnviz.errors import InputError
from attnviz.lesson import Overrides, load_lesson
from attnviz.render import Options, check_lesson, render_video
from attnviz.render.engine import play, recorder
from attnviz.render.run import plan_lesson
from attnviz.script.entries import builtin_script, is_beat
from attnviz.stage import STAGE
from tests.lessons import contents

pytestmark = pytest.mark.usefixtures("no_workers")
MASK = 'scenes = ["mask.future..last"]\npace = 4'
FORCED = Options(force=True)


@pytest.fixture
def plays(monkeypatch):
    """The chapters that have been played since this was last cleared."""
    found, original = [], play.play

    def noting(listener, folder):
        found.append(listener.job.brief.chapter.name)
        return original(listener, folder)

    monkeypatch.setattr(play, "play", noting)
    return found


@pytest.fixture
def lesson(write):
    return lambda *settings: load_lesson(write(MASK), Overrides(settings=settings))


def test_the_video_is_the_same_to_the_byte(lesson, plays, tmp_path):
    text = "Here is a first sentence, which is long enough. Only now does {focus:$word} look ahead."
    cue = next(iter(builtin_script("mask")["future"]["cues"]))
    edited = lesson(
        f"script.mask.future.narration={json.dumps(text)}",
        f"script.mask.future.cues.{cue}=look ahead",
        "script.mask.last.caption=The last word is unchanged.",
    )
    render_video(lesson(), tmp_path / "out", Options(quality="low"))
    before = contents(tmp_path / "out")
    plays.clear()
    quick = render_video(edited, tmp_path / "out", Options(quality="low"))
    assert plays == []
    fresh = render_video(edited, tmp_path / "fresh", Options(quality="low", force=True))
    assert quick.beats == fresh.beats
    assert contents(tmp_path / "out") == contents(tmp_path / "fresh") != before


@pytest.mark.parametrize(
    ("setting", "fault"),
    [
        ("caption=" + "far too many words " * 30, "outside the safe area"),
        ("narration=No font has \u0378 in it.", "no installed font"),
    ],
)
def test_a_fault_in_the_new_words_is_found_and_goes_with_them(lesson, setting, fault):
    check_lesson(lesson())
    faulty = lesson(f"script.mask.last.{setting}")
    beats = check_lesson(faulty).beats
    assert fault in " ".join(beats[-1].faults)
    assert beats == check_lesson(faulty, FORCED).beats
    assert check_lesson(lesson("script.mask.last.caption=Short.")).beats[-1].faults == []


def test_a_fault_in_the_figure_stays_when_the_words_change(lesson):
    faulty = 'scenes=["mask.cheat"]', "script.mask.cheat.ahead=No font has \u0378."
    (before,) = check_lesson(lesson(*faulty)).beats
    (after,) = check_lesson(lesson(*faulty, "script.mask.cheat.caption=Short.")).beats
    assert after.faults == before.faults != []


def test_a_mistake_is_reported_as_it_would_be_at_first(lesson):
    check_lesson(lesson())
    with pytest.raises(InputError, match=r"mask.*nonsense"):
        check_lesson(lesson("script.mask.last.caption=$nonsense"))


def test_a_figure_that_reaches_the_caption_is_played_again(lesson, plays, monkeypatch):
    monkeypatch.setattr(recorder, "CAPTION", STAGE)  # so that every figure reaches it
    check_lesson(lesson())
    plays.clear()
    check_lesson(lesson("script.mask.last.caption=Short."))
    assert plays == ["mask"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["attention", "transformer", "gpt"])
def test_every_built_in_beat_can_be_reworded(name, plays):
    whole = load_lesson(name)
    settings = [
        f"script.{chapter}.{beat}.{key}=Some new words for the {key}."
        for chapter in whole.scenes
        for beat, entry in builtin_script(chapter).items()
        for key in ("caption", "narration")
        if is_beat(entry)
    ]
    edited = load_lesson(name, Overrides(settings=tuple(settings)))
    plan_lesson(whole, Options())
    plays.clear()
    beats = plan_lesson(edited, Options()).beats
    assert plays == []
    assert beats == plan_lesson(edited, FORCED).beats
