"""From a lesson to its video, subtitles and transcript."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from attnviz.export.mp4 import Part, join
from attnviz.export.subtitles import subrip
from attnviz.export.transcript import transcript
from attnviz.film.beat import Line
from attnviz.film.choices import QUALITIES
from attnviz.lesson.model import Lesson
from attnviz.render.job import CLIP, Played
from attnviz.render.manifest import entry, manifest
from attnviz.render.options import Options, Result
from attnviz.render.playing import briefs_for, end_to_end, play_chapters, result_of
from attnviz.store.output import open_output
from attnviz.voice.speaker import Speaker
from attnviz.voice.timing import Speech, fit_speech

Speeches = dict[str, list[Speech]]  # for each chapter, that of each beat


def render_video(
    lesson: Lesson, folder: Path | str, options: Options | None = None, *, voice: bool = False
) -> Result:
    """Write lesson.mp4 and the files that go with it into the folder."""
    options = options or Options()
    briefs, fps = briefs_for(lesson, options), QUALITIES[options.quality].fps
    speaker = Speaker(lesson) if voice else None
    with open_output(Path(folder), options.notify) as output:
        speeches: Speeches = {}
        if speaker:
            # What is said depends on the numbers, so the chapters are first played unseen.
            rehearsal = play_chapters(briefs, ["audit"], output.scratch, options)["audit"]
            said = speaker.say(end_to_end(rehearsal), output.scratch / "speech", options.notify)
            speeches = {
                chapter.name: [fit_speech(beat, said, lesson.pace) for beat in chapter.record.beats]
                for chapter in rehearsal
            }
            briefs = [
                replace(brief, timings=tuple(each.timing for each in speeches[brief.chapter.name]))
                for brief in briefs
            ]
        played = play_chapters(briefs, ["video"], output.scratch, options)

        def write_video(parts: Sequence[Played], target: Path, title: str) -> list[Line]:
            lines, sounds = _narration(parts, speeches)
            clips = [Part(p.folder / CLIP, p.brief.title, p.record.beats[-1].end) for p in parts]
            join(clips, target, title, fps, lines, sounds)
            return lines

        for chapter in played["video"]:
            target = output.stage(f"chapters/{chapter.brief.stem}.mp4", "video", chapter.name)
            write_video([chapter], target, chapter.brief.title)
        if not options.scenes:
            lines = write_video(played["video"], output.stage("lesson.mp4", "video"), lesson.title)
            beats = end_to_end(played["video"])
            titles = {brief.chapter.name: brief.title for brief in briefs}
            entries = [entry(beat, start=beat.start, end=beat.end) for beat in beats]
            for name, text in (
                ("lesson.srt", subrip(lines)),
                ("transcript.md", transcript(lesson.title, titles, beats)),
                ("video.json", manifest(lesson, entries)),
            ):
                output.stage(name, "video").write_text(text, encoding="utf-8")
        return result_of(played, output.publish(["video"], options.scenes))


def _narration(
    parts: Sequence[Played], speeches: Speeches
) -> tuple[list[Line], list[tuple[float, Path]]]:
    """What is said when, and each sentence's sound. Unspoken, a beat's words last as it does."""
    beats = end_to_end(parts)
    if not speeches:
        return [Line(beat.narration, beat.start, beat.end) for beat in beats], []
    spoken = (speech for chapter in parts for speech in speeches[chapter.name])
    lines, sounds = [], []
    for beat, speech in zip(beats, spoken, strict=True):
        for line, sound in speech.lines:
            lines.append(Line(line.text, beat.start + line.start, beat.start + line.end))
            sounds.append((lines[-1].start, sound))
    return lines, sounds
