"""From a lesson to its video, subtitles and transcript."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby
from pathlib import Path

from attnviz.export.mp4 import Trimmings, write_mp4
from attnviz.export.subtitles import subrip
from attnviz.export.transcript import transcript
from attnviz.film.beat import Line
from attnviz.film.choices import QUALITIES
from attnviz.film.timeline import Timed, reading
from attnviz.lesson.model import Lesson
from attnviz.render.manifest import entry, manifest
from attnviz.render.options import Options, Result
from attnviz.render.recordings import narrator, read_recordings
from attnviz.render.run import chosen, produce, result_of, timed
from attnviz.render.text_layer import frames_of
from attnviz.store.output import open_output
from attnviz.voice.speaker import Speaker
from attnviz.voice.timing import speaking


def render_video(
    lesson: Lesson, folder: Path | str, options: Options | None = None, *, voice: bool = False
) -> Result:
    """Write lesson.mp4 and the files that go with it into the folder."""
    options = options or Options()
    names, quality = chosen(lesson, options), QUALITIES[options.quality]
    recordings = read_recordings(lesson, names)
    speaker = Speaker(lesson) if voice else None
    with open_output(Path(folder), options.notify) as output:
        played, shelf = produce(lesson, names, ("video",), output.scratch, options, with_text=True)
        titles = {chapter.name: chapter.brief.title for chapter in played}
        beats = [take.beat for chapter in played for take in chapter.takes]
        beats = [beat for beat in beats if (beat.scene, beat.name) not in recordings]
        said = speaker.say(beats, output.scratch / "speech", options.notify) if speaker else None
        narrate = narrator(recordings, reading if said is None else partial(speaking, said))

        tags = {"artist": lesson.author, "album": lesson.course}
        language = lesson.conventions.language

        def write_video(part: Sequence[Timed], target: Path, title: str) -> None:
            shots = [shot for each in part for shot in each.shots]
            frames = frames_of(shots, shelf, quality, [it for each in part for it in each.lines])
            trimmings = _trimmings(part, tags | {"title": title}, titles)
            write_mp4(frames, quality, target, trimmings._replace(language=language))

        for chapter in played:
            target = output.stage(f"chapters/{chapter.brief.stem}.mp4", "video", chapter.name)
            write_video(timed([chapter], options, narrate), target, chapter.brief.title)
        whole = timed(played, options, narrate)
        if not options.scenes:
            write_video(whole, output.stage("lesson.mp4", "video"), lesson.title)
            beats = [each.beat for each in whole]
            entries = [entry(beat, start=beat.start, end=beat.end) for beat in beats]
            for name, text in (
                ("lesson.srt", subrip(line for each in whole for line in each.subtitles)),
                ("transcript.md", transcript(lesson, titles, beats)),
                ("video.json", manifest(lesson, entries)),
            ):
                output.stage(name, "video").write_text(text, encoding="utf-8")
        return result_of(played, whole, output.publish(["video"], options.scenes), output.folder)


def _trimmings(part: Sequence[Timed], tags: dict[str, str], titles: dict[str, str]) -> Trimmings:
    scenes = ([*run] for _, run in groupby((each.beat for each in part), lambda beat: beat.scene))
    return Trimmings(
        tags,
        chapters=[Line(titles[run[0].scene], run[0].start, run[-1].end) for run in scenes],
        subtitles=[line for each in part for line in each.subtitles],
        noises=[noise for each in part for noise in each.noises],
    )
