"""Spoken sentences, each at its time, as one AAC track."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import av
import numpy as np
from av.container import OutputContainer
from numpy.typing import NDArray

RATE = 44_100
BIT_RATE = 72_000

Packet: TypeAlias = "av.Packet[Any]"
Timed: TypeAlias = tuple[float, Packet]  # with its time, by which tracks are interleaved


def soundtrack(
    container: OutputContainer, sounds: Sequence[tuple[float, Path]], seconds: float
) -> Iterator[Timed]:
    """Add the track to the container now, and give its packets as they are asked for."""
    stream = container.add_stream("aac", RATE, {"aac_coder": "fast"}, layout="mono")
    stream.bit_rate = BIT_RATE

    def packets() -> Iterator[Timed]:
        done = 0
        for samples in _stretches(sounds, seconds):
            frame = av.AudioFrame.from_ndarray(samples[None], "fltp", "mono")
            frame.sample_rate, frame.pts = RATE, done
            done += len(samples)
            yield from (((packet.pts or 0) / RATE, packet) for packet in stream.encode(frame))
        yield from ((seconds, packet) for packet in stream.encode(None))

    return packets()


def _stretches(
    sounds: Sequence[tuple[float, Path]], seconds: float
) -> Iterator[NDArray[np.float32]]:
    """Each sound after the silence before it. Places are counted in samples, so nothing drifts."""
    done = 0
    for start, path in sounds:
        samples = _read(path)
        stretch = np.pad(samples, (round(start * RATE) - done, 0))
        done += len(stretch)
        yield stretch
    yield np.zeros(round(seconds * RATE) - done, np.float32)


def _read(path: Path) -> NDArray[np.float32]:
    resampler = av.AudioResampler("fltp", "mono", RATE)
    with av.open(path) as file:
        frames = [
            out for frame in (*file.decode(audio=0), None) for out in resampler.resample(frame)
        ]
    return np.concatenate([frame.to_ndarray()[0] for frame in frames], dtype=np.float32)
