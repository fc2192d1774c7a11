"""Joining the chapters' clips into the lesson's video, without encoding anything again."""

from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

import av

if TYPE_CHECKING:
    from av.container.core import Chapter


def join(clips: Sequence[tuple[Path, str]], target: Path, title: str, fps: int) -> None:
    """`clips` holds each chapter's file and title. They share one encoder's settings."""
    frame = Fraction(1, fps)
    marks: list[Chapter] = []
    with av.open(target, "w", options={"movflags": "+faststart"}) as video:
        for number, (path, name) in enumerate(clips):
            with av.open(path) as clip:
                source = clip.streams.video[0]
                if not marks:
                    stream = video.add_stream_from_template(source)
                start = marks[-1]["end"] if marks else 0
                end = start + source.frames
                marks.append({"id": number, "start": start, "end": end, "time_base": frame, "metadata": {"title": name}})
        video.metadata["title"] = title
        video.set_chapters(marks)
        for (path, _), mark in zip(clips, marks, strict=True):
            with av.open(path) as clip:
                packets = (packet for packet in clip.demux(video=0) if packet.size)
                for number, packet in enumerate(packets, mark["start"]):
                    packet.stream, packet.time_base = stream, frame
                    packet.pts = packet.dts = number
                    packet.duration = 1
                    video.mux(packet)
