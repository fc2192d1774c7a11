"""With the voice, the picture of a built-in lecture keeps up with its words."""

from functools import partial

import pytest

from attnviz.lesson import load_lesson
from attnviz.render import Options
from attnviz.render.run import chosen, produce, timed
from attnviz.voice.speaker import Speaker
from attnviz.voice.timing import speaking


@pytest.mark.voice
@pytest.mark.parametrize("name", ["attention", "transformer", "gpt"])
def test_each_cue_is_followed_within_half_a_second_of_its_word(name, tmp_path):
    lesson, options = load_lesson(name), Options()
    played, _ = produce(lesson, chosen(lesson, options), (), tmp_path, options)
    beats = [it.beat for chapter in played for it in chapter.recorded_beats]
    said = Speaker(lesson).say(beats, tmp_path / "speech", print)
    lateness = {
        f"{it.beat.scene}.{it.beat.name}: {words}": seconds
        for it in timed(played, options, partial(speaking, said))
        for words, seconds in it.lateness.items()
    }
    assert len(lateness) > 100
    assert {cue: seconds for cue, seconds in lateness.items() if seconds > 0.5} == {}
