"""Gives a chapter's record new captions and narrations, without playing the chapter again."""

from dataclasses import replace
from typing import NamedTuple

from attnviz.errors import InputError
from attnviz.film.beat import Beat
from attnviz.film.timeline import Cue, RecordedBeat
from attnviz.lesson.brief import Brief
from attnviz.render.job import ChapterRecord, Job
from attnviz.stage.audit import audit, writing_on
from attnviz.stage.beat_words import BeatFacts, BeatWords, words_of
from attnviz.stage.box import CAPTION
from attnviz.stage.caption import paragraph_of, write_caption
from attnviz.stage.palette import THEME


class Rewordable(NamedTuple):
    """A chapter's record, with what is needed to fill in its beats' words again."""

    record: ChapterRecord
    facts: list[BeatFacts]  # for each beat
    crowded: set[str]  # the beats whose figure reaches down into the caption's place


def reworded(earlier: Rewordable, job: Job) -> ChapterRecord | None:
    """The record that playing the job would give, if only its words differ from the earlier one.

    None means that the chapter has to be played after all. That is so if a reworded beat had
    faults or is crowded, because its caption must then be audited together with its figure. It is
    also so if the new words have a mistake, which playing the chapter will report.
    """
    THEME.set(job.brief.theme)
    recorded_beats = []
    with job.brief.conventions.in_force():
        for recorded, facts in zip(earlier.record.recorded_beats, earlier.facts, strict=True):
            beat = recorded.beat
            try:
                words = words_of(facts, job.brief)
                recorded = _with_new_cues(recorded, facts, job.brief)
            except InputError:
                return None
            if words != (beat.styled_caption, beat.styled_narration, beat.lines):
                if beat.faults or beat.name in earlier.crowded:
                    return None
                beat = _with_new_words(beat, words, is_audited=bool(job.media))
            recorded_beats.append(recorded._replace(beat=beat))
    return replace(earlier.record, recorded_beats=recorded_beats)


def _with_new_cues(recorded: RecordedBeat, facts: BeatFacts, brief: Brief) -> RecordedBeat:
    events = [
        it._replace(phrase=facts.cue_words(brief, it.name)) if isinstance(it, Cue) else it
        for it in recorded.events
    ]
    return recorded._replace(events=events)


def _with_new_words(beat: Beat, words: BeatWords, *, is_audited: bool) -> Beat:
    caption = write_caption(words.caption)
    in_figure = [it for it in beat.writing if it.area.top + it.area.height <= CAPTION.area.top]
    return replace(
        beat,
        **words.as_fields(),
        prose=beat.prose._replace(caption=paragraph_of(words.caption, caption)),
        writing=[*in_figure, *writing_on([caption])],
        faults=[*audit([caption]), *words.faults()] if is_audited else [],
    )
