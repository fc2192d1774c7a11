"""Joining clips into a video with chapters, subtitles and sound, and cutting them, as they are."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, chain, islice
from pathlib import Path
from typing import NamedTuple

import av
from av.container import InputContainer
from av.stream import Stream

from attnviz.export.soundtrack import Packet, Timed, soundtrack
from attnviz.export.subtitles import plain_cues
from attnviz.film.beat import Line

FAST_START = {"movflags": "+faststart"}
MILLISECOND = Fraction(1, 1000)
# The mov_text encoder will not open without an ASS header to take its style from.
_SUBTITLE_STYLE = b"[Script Info]\nScriptType: v4.00+\n"


class Part(NamedTuple):
    clip: Path
    title: str
    seconds: float


def join(
    parts: Sequence[Part],
    target: Path,
    title: str,
    fps: int,
    lines: Sequence[Line],
    sounds: Sequence[tuple[float, Path]],
) -> None:
    """The parts must share one encoder's settings."""
    edges = list(accumulate((round(part.seconds * fps) for part in parts), initial=0))
    with av.open(parts[0].clip) as first, av.open(target, "w", options=FAST_START) as video:
        video.metadata["title"] = title
        stream = video.add_stream_from_template(first.streams.video[0])
        tracks = [_pictures(stream, chain(_packets(first), _packets_of(parts[1:])), fps)]
        if sounds:
            tracks.append(soundtrack(video, sounds, edges[-1] / fps))
        if cues := plain_cues(lines):
            subtitles = video.add_stream("mov_text")
            subtitles.codec_context.subtitle_header = _SUBTITLE_STYLE
            subtitles.time_base = MILLISECOND
            tracks.append(_subtitles(subtitles, cues))
        video.set_chapters(
            [
                {
                    "id": number,
                    "start": edges[number],
                    "end": edges[number + 1],
                    "time_base": Fraction(1, fps),
                    "metadata": {"title": part.title},
                }
                for number, part in enumerate(parts)
            ]
        )
        for _, packet in heapq.merge(*tracks, key=lambda timed: timed[0]):
            video.mux_one(packet)


def cut(clip: Path, target: Path, frames: range, fps: int) -> None:
    """The first of the frames must be a keyframe, as each beat's is."""
    with av.open(clip) as whole, av.open(target, "w", options=FAST_START) as part:
        stream = part.add_stream_from_template(whole.streams.video[0])
        wanted = islice(_packets(whole), frames.start, frames.stop)
        for _, packet in _pictures(stream, wanted, fps):
            part.mux_one(packet)


def _packets(clip: InputContainer) -> Iterator[Packet]:
    return (packet for packet in clip.demux(video=0) if packet.size)


def _packets_of(parts: Iterable[Part]) -> Iterator[Packet]:
    for part in parts:
        with av.open(part.clip) as clip:
            yield from _packets(clip)


def _pictures(stream: Stream, packets: Iterable[Packet], fps: int) -> Iterator[Timed]:
    frame = Fraction(1, fps)
    for number, packet in enumerate(packets):
        yield number / fps, _placed(packet, stream, frame, number, 1)


def _subtitles(stream: Stream, cues: Sequence[Line]) -> Iterator[Timed]:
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
