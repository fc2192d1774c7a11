"""Writes frames that are already encoded into an MP4, with chapters, subtitles and sound."""

import heapq
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import BinaryIO, NamedTuple

import av
from av.stream import Stream
from langcodes import Language

from attnviz.export.video import h264
from attnviz.export.video.soundtrack import Due, Packet, soundtrack
from attnviz.export.video.subtitles import plain_cues
from attnviz.film.beat import Line
from attnviz.film.choices import Quality
from attnviz.film.timeline import TimedSound

FAST_START = {"movflags": "+faststart"}
MILLISECOND = Fraction(1, 1000)
# The mov_text encoder will not open without an ASS header to take its style from.
_SUBTITLE_STYLE = b"[Script Info]\nScriptType: v4.00+\n"


class Trimmings(NamedTuple):
    tags: Mapping[str, str]
    chapters: Sequence[Line]  # each one's title and time
    subtitles: Sequence[Line]
    timed_sounds: Sequence[TimedSound]
    language: str = "und"


def write_mp4(
    frames: Iterable[h264.Frame], quality: Quality, target: Path, trimmings: Trimmings | None = None
) -> None:
    """Write the frames without encoding them again. The first must be a keyframe."""
    tags, chapters, subtitles, timed_sounds, language = trimmings or Trimmings({}, (), (), ())
    with av.open(target, "w", options=FAST_START) as video:
        stream = video.add_stream("libx264", rate=quality.fps)
        h264.set_up(stream.codec_context, *quality)  # it encodes nothing, but writes the header
        tracks = [_pictures(stream, frames, quality.fps)]
        if timed_sounds:
            tracks.append(soundtrack(video, timed_sounds, chapters[-1].end))
        if cues := plain_cues(subtitles):
            texts = video.add_stream("mov_text")
            texts.codec_context.subtitle_header = _SUBTITLE_STYLE
            texts.time_base = MILLISECOND
            tracks.append(_subtitles(texts, cues))
        if trimmings:
            video.metadata.update(tags)
            for track in video.streams:
                track.metadata["language"] = Language.get(language).to_alpha3()
            video.set_chapters(
                [
                    {
                        "id": number,
                        "start": round(chapter.start * quality.fps),
                        "end": round(chapter.end * quality.fps),
                        "time_base": Fraction(1, quality.fps),
                        "metadata": {"title": chapter.text},
                    }
                    for number, chapter in enumerate(chapters)
                ]
            )
        for _, packet in heapq.merge(*tracks, key=lambda due: due[0]):
            video.mux_one(packet)
    if cues:
        _switch_off(target, track=len(tracks) - 1)


def _pictures(stream: Stream, frames: Iterable[h264.Frame], fps: int) -> Iterator[Due]:
    unit = Fraction(1, fps)
    for number, (data, keyframe) in enumerate(h264.numbered(frames)):
        packet = _placed(av.Packet(data), stream, unit, number, 1)
        packet.is_keyframe = keyframe
        yield number / fps, packet


def _subtitles(stream: Stream, cues: Sequence[Line]) -> Iterator[Due]:
    for cue in cues:
        text = cue.text.encode()
        start, end = round(cue.start * 1000), round(cue.end * 1000)
        packet = av.Packet(len(text).to_bytes(2) + text)
        yield cue.start, _placed(packet, stream, MILLISECOND, start, end - start)


def _placed(packet: Packet, stream: Stream, unit: Fraction, start: int, length: int) -> Packet:
    packet.stream, packet.time_base = stream, unit
    packet.pts = packet.dts = start
    packet.duration = length
    return packet


def _switch_off(video: Path, track: int) -> None:
    """Turn the subtitle track of a finished file off by default.

    FFmpeg always enables a file's only subtitles, which players would print on the caption.
    """
    with video.open("r+b") as file:
        for kind, skipped in ((b"moov", 0), (b"trak", track), (b"tkhd", 0)):
            _enter(file, kind, skipped)
        flags = int.from_bytes(file.read(4))
        file.seek(-4, 1)
        file.write((flags & ~1).to_bytes(4))


def _enter(file: BinaryIO, kind: bytes, skipped: int) -> None:
    """Go to the inside of the next box of this kind, after so many others of it."""
    while header := file.read(8):
        skipped -= header[4:] == kind
        if skipped < 0:
            return
        file.seek(int.from_bytes(header[:4]) - 8, 1)
    raise OSError(f"{file.name} was cut short")
