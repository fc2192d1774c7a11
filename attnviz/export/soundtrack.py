"""Sounds, each at its time, as one AAC track."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

import av
import numpy as np
from av.container import OutputContainer
from numpy.typing import NDArray

from attnviz.errors import InputError
from attnviz.film.timeline import Noise

RATE = 44_100
BIT_RATE = 72_000

Packet: TypeAlias = "av.Packet[Any]"
Due: TypeAlias = tuple[float, Packet]  # with its time, by which tracks are interleaved
Samples = NDArray[np.float32]


def soundtrack(
    container: OutputContainer, noises: Sequence[Noise], seconds: float
) -> Iterator[Due]:
    """Add the track to the container now, and give its packets as they are asked for."""
    stream = container.add_stream("aac", RATE, {"aac_coder": "fast"}, layout="mono")
    stream.bit_rate = BIT_RATE

    def packets() -> Iterator[Due]:
        done = 0
        for samples in _mixed(noises, round(seconds * RATE)):
            frame = av.AudioFrame.from_ndarray(samples.clip(-1, 1)[None], "fltp", "mono")
            frame.sample_rate, frame.pts = RATE, done
            done += len(samples)
            yield from (((packet.pts or 0) / RATE, packet) for packet in stream.encode(frame))
        yield from ((seconds, packet) for packet in stream.encode(None))

    return packets()


def _mixed(noises: Sequence[Noise], length: int) -> Iterator[Samples]:
    """The track, a second at a time. Places are counted in samples, so nothing drifts."""
    waiting = sorted(noises, key=lambda noise: -noise.start)
    sounding: list[tuple[int, Samples]] = []
    for first in range(0, length, RATE):
        mix = np.zeros(min(RATE, length - first), np.float32)
        while waiting and (start := round(waiting[-1].start * RATE)) < first + len(mix):
            sounding.append((start, _read(waiting.pop())))
        sounding = [(start, samples) for start, samples in sounding if start + len(samples) > first]
        for start, samples in sounding:
            heard = samples[max(0, first - start) : first + len(mix) - start]
            mix[max(0, start - first) :][: len(heard)] += heard
        yield mix


def _read(noise: Noise) -> Samples:
    resampler = av.AudioResampler("fltp", "mono", RATE)
    try:
        with av.open(noise.file) as file:
            frames = [
                out for frame in (*file.decode(audio=0), None) for out in resampler.resample(frame)
            ]
    except (av.FFmpegError, IndexError) as error:
        raise InputError(f"{noise.file} has no sound that can be read.") from error
    samples = np.concatenate([[], *(frame.to_ndarray()[0] for frame in frames)], dtype=np.float32)
    return samples * np.float32(10 ** (noise.gain / 20))
