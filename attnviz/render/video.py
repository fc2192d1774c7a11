"""From a lesson to its video, subtitles and transcript."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path

from attnviz.export.video.mp4 import Trimmings, write_mp4
from attnviz.export.video.subtitles import subrip
from attnviz.export.video.transcript import transcript
from attnviz.film.beat import Line
from attnviz.film.choices import QUALITIES
from attnviz.film.timeline import TimedBeat, silent_narration
from attnviz.lesson.model import Lesson
from attnviz.render.fingerprint import drawing_key
from attnviz.render.manifest import entry, manifest
from attnviz.render.options import Options, Result
from attnviz.render.recordings import narrator, read_recordings
from attnviz.render.run import (
    PlayedChapter,
    chosen,
    owner_of,
    owners_replaced,
    produce,
    result_of,
    timed,
)
from attnviz.render.text_layer import frames_of
from attnviz.store import cache
from attnviz.store.files import checksum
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
    with open_output(Path(folder), options.notify) as output:
        played, run_cache = produce(
            lesson, places, ("video",), output.scratch, options, with_text=True
        )
        if not (options.scenes or options.force):
            output.start_reading("video")
        titles = {chapter.brief.place: chapter.brief.title for chapter in played}
        beats = [recorded.beat for chapter in played for recorded in chapter.recorded_beats]
        beats = [beat for beat in beats if (beat.place, beat.name) not in recordings]
        said = speaker.say(beats, output.scratch / "speech", options.notify) if speaker else None
        narrate = narrator(
            recordings, silent_narration if said is None else partial(speaking, said)
        )

        tags = {"artist": lesson.author, "album": lesson.course}
        language = lesson.conventions.language
        written: dict[str, Path] = {}  # each new video, by the key of its contents

        def write_video(part: Sequence[TimedBeat], target: Path, title: str) -> None:
            """A video whose frames, sounds and marks are as they were is not put together again."""
            frame_runs = [frame_run for each in part for frame_run in each.frame_runs]
            lines = [line for each in part for line in each.text_runs]
            trimmings = _trimmings(part, tags | {"title": title}, titles)._replace(
                language=language
            )
            sounds = [(checksum(file), *how) for file, *how in trimmings.timed_sounds]
            contents = quality, frame_runs, lines, sounds, repr(trimmings._replace(timed_sounds=()))
            key = cache.key_of(drawing_key(__name__), contents)
            last_time = None if options.force else cache.get(key)
            if not (last_time and output.keep_if_unchanged(target, last_time.decode())):
                write_mp4(
                    frames_of(frame_runs, run_cache, quality, lines), quality, target, trimmings
                )
                output.finish(target)
                written[key] = target

        whole = timed(played, options, narrate)
        if not options.scenes:  # it comes first, so that its checksum is taken during the others
            write_video(whole, output.stage("lesson.mp4", "video"), lesson.title)
        for chapter in played:
            if not (brief := chapter.brief).is_card:
                target = output.stage(f"chapters/{brief.stem}.mp4", "video", owner_of(brief))
                write_video(timed([chapter], options, narrate), target, brief.title)
        for name, part in lesson.parts.items():
            if (name in options.scenes or not options.scenes) and (own := _of_part(played, name)):
                target = output.stage(f"parts/{lesson.stem_of(name)}.mp4", "video", name)
                write_video(timed(own, options, narrate), target, part.title)
        if not options.scenes:
            beats = [each.beat for each in whole]
            entries = [entry(beat, start=beat.start, end=beat.end) for beat in beats]
            for name, text in (
                ("lesson.srt", subrip(line for each in whole for line in each.subtitles)),
                ("transcript.md", transcript(lesson, titles, beats)),
                ("video.json", manifest(lesson, entries)),
            ):
                output.stage(name, "video").write_text(text, encoding="utf-8")
        for key, target in written.items():
            cache.put(key, output.checksum_of(target).encode())
        files = output.publish(["video"], owners_replaced(played, options))
        return result_of(played, whole, files, output.folder)


def _of_part(played: Sequence[PlayedChapter], part: str) -> list[PlayedChapter]:
    """A part's own video opens on an empty stage, and not on the end of the part before."""
    return [
        replace(it, recorded_beats=it.from_blank or it.recorded_beats)
        for it in played
        if it.brief.part == part
    ]


def _trimmings(
    part: Sequence[TimedBeat], tags: dict[str, str], titles: dict[int, str]
) -> Trimmings:
    scenes = ([*run] for _, run in groupby((each.beat for each in part), lambda beat: beat.place))
    return Trimmings(
        tags,
        chapters=[Line(titles[run[0].place], run[0].start, run[-1].end) for run in scenes],
        subtitles=[line for each in part for line in each.subtitles],
        timed_sounds=[timed_sound for each in part for timed_sound in each.timed_sounds],
    )
