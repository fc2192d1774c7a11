"""From a lesson to its video, subtitles and transcript."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path

from attnviz.export.video.mp4 import Trimmings
from attnviz.export.video.subtitles import subrip
from attnviz.export.video.transcript import transcript
from attnviz.film.beat import Line
from attnviz.film.choices import QUALITIES
from attnviz.film.timeline import TimedBeat, silent_narration
from attnviz.lesson.model import Lesson
from attnviz.render.manifest import entry, manifest
from attnviz.render.options import Options, Result
from attnviz.render.recordings import narrator, read_recordings
from attnviz.render.run import (
    PlayedChapter,
    chosen,
    owner_of,
    owners_replaced,
    producing,
    result_of,
    timed,
)
from attnviz.render.video_files import VideoFile, writing
from attnviz.store.output import open_output
from attnviz.voice.speaker import Speaker
from attnviz.voice.timing import speaking


def render_video(
    lesson: Lesson, folder: Path | str, options: Options | None = None, *, voice: bool = False
) -> Result:
    """Write lesson.mp4 and the files that go with it into the folder."""
    options = options or Options()
    places, quality = chosen(lesson, options), QUALITIES[options.quality]
    recordings = read_recordings(lesson, places)
    speaker = Speaker(lesson) if voice else None
    with (
        open_output(Path(folder), options.notify) as output,
        producing(lesson, places, ("video",), output.scratch, options, with_text=True) as made,
    ):
        played, run_cache, workers = made
        titles = {chapter.brief.place: chapter.brief.title for chapter in played}
        beats = [recorded.beat for chapter in played for recorded in chapter.recorded_beats]
        beats = [beat for beat in beats if (beat.place, beat.name) not in recordings]
        said = speaker.say(beats, output.scratch / "speech", options.notify) if speaker else None
        narrate = narrator(
            recordings, silent_narration if said is None else partial(speaking, said)
        )

        def video(name: str, title: str, part: list[TimedBeat], owner: str | None) -> VideoFile:
            return VideoFile(
                output.stage(name, "video", owner),
                quality,
                frame_runs=[frame_run for each in part for frame_run in each.frame_runs],
                lines=[line for each in part for line in each.text_runs],
                trimmings=_trimmings(lesson, part, title, titles),
            )

        whole = timed(played, options, narrate)
        videos = [] if options.scenes else [video("lesson.mp4", lesson.title, whole, None)]
        for chapter in played:
            if not (brief := chapter.brief).is_card:
                own = timed([chapter], options, narrate)
                videos += [video(f"chapters/{brief.stem}.mp4", brief.title, own, owner_of(brief))]
        for name, part in lesson.parts.items():
            if (name in options.scenes or not options.scenes) and (its := _of_part(played, name)):
                own = timed(its, options, narrate)
                videos += [video(f"parts/{lesson.stem_of(name)}.mp4", part.title, own, name)]
        with writing(videos, output, run_cache, workers):
            if not options.scenes:
                for name, text in _texts(lesson, whole, titles).items():
                    output.stage(name, "video").write_text(text, encoding="utf-8")
        files = output.publish(["video"], owners_replaced(played, options))
        return result_of(played, whole, files, output.folder)


def _texts(lesson: Lesson, whole: Sequence[TimedBeat], titles: dict[int, str]) -> dict[str, str]:
    """The files that go with the whole lesson's video, by their names."""
    beats = [each.beat for each in whole]
    entries = [entry(beat, start=beat.start, end=beat.end) for beat in beats]
    return {
        "lesson.srt": subrip(line for each in whole for line in each.subtitles),
        "transcript.md": transcript(lesson, titles, beats),
        "video.json": manifest(lesson, entries),
    }


def _of_part(played: Sequence[PlayedChapter], part: str) -> list[PlayedChapter]:
    """A part's own video opens on an empty stage, and not on the end of the part before."""
    return [
        replace(it, recorded_beats=it.from_blank or it.recorded_beats)
        for it in played
        if it.brief.part == part
    ]


def _trimmings(
    lesson: Lesson, part: Sequence[TimedBeat], title: str, titles: dict[int, str]
) -> Trimmings:
    scenes = ([*run] for _, run in groupby((each.beat for each in part), lambda beat: beat.place))
    return Trimmings(
        {"artist": lesson.author, "album": lesson.course, "title": title},
        chapters=[Line(titles[run[0].place], run[0].start, run[-1].end) for run in scenes],
        subtitles=[line for each in part for line in each.subtitles],
        timed_sounds=[timed_sound for each in part for timed_sound in each.timed_sounds],
        language=lesson.conventions.language,
    )
