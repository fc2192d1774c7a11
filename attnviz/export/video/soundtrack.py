"""Mixes sounds, each at its time, into one AAC track."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, TypeAlias

import av
import numpy as np
from av.container import OutputContainer
from numpy.typing import NDArray

from attnviz.errors import InputError
from attnviz.film.timeline import TimedSound

RATE = 44_100
BIT_RATE = 72_000
KNEE, CEILING = 0.85, 0.95  # of full scale

Packet: TypeAlias = "av.Packet[Any]"
Due: TypeAlias = tuple[float, Packet]  # with its time, by which tracks are interleaved
Samples = NDArray[np.float32]


def soundtrack(
    container: OutputContainer, timed_sounds: Sequence[TimedSound], seconds: float
) -> Iterator[Due]:
    """Add the track to the container now, and give its packets as they are asked for."""
    stream = container.add_stream("aac", RATE, {"aac_coder": "fast"}, layout="mono")
    stream.bit_rate = BIT_RATE

    def packets() -> Iterator[Due]:
        done = 0
        for samples in _mixed(timed_sounds, round(seconds * RATE)):
            frame = av.AudioFrame.from_ndarray(_limited(samples)[None], "fltp", "mono")
            frame.sample_rate, frame.pts = RATE, done
            done += len(samples)
            yield from (((packet.pts or 0) / RATE, packet) for packet in stream.encode(frame))
        yield from ((seconds, packet) for packet in stream.encode(None))

    return packets()


def _mixed(timed_sounds: Sequence[TimedSound], length: int) -> Iterator[Samples]:
    """The track, a second at a time. Places are counted in samples, so nothing drifts."""
    waiting = sorted(timed_sounds, key=lambda timed_sound: -timed_sound.start)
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


def _limited(samples: Samples) -> Samples:
    """Keep samples within the range of the track.

    Peaks are rounded off, not clipped: a quiet recording may have to be turned up a long way.
    """
    over, room = (np.abs(samples) - KNEE).clip(0), CEILING - KNEE
    return np.asarray(samples - np.sign(samples) * (over - room * np.tanh(over / room)), np.float32)


def _read(timed_sound: TimedSound) -> Samples:
    return samples_of(timed_sound.file) * np.float32(10 ** (timed_sound.gain / 20))


def samples_of(path: Path, longest: float = np.inf) -> Samples:
    """A file's sound in one channel at the track's rate, unless it is over so many seconds."""
    resampler, parts, length = av.AudioResampler("fltp", "mono", RATE), [], 0
    try:
        with av.open(path, metadata_errors="ignore") as file:
            for frame in chain(file.decode(audio=0), [None]):
                for out in resampler.resample(frame):
                    parts.append(out.to_ndarray()[0])
                    length += out.samples
                if length > longest * RATE:
                    raise InputError(f"{path} is longer than the limit of {longest:g} seconds.")
    except (av.FFmpegError, IndexError, ValueError) as error:
        raise InputError(
            f"{path} has no sound that can be read. It needs to be a whole WAV, MP3 or M4A file."
        ) from error
    return np.nan_to_num(np.concatenate([[], *parts], dtype=np.float32), posinf=0, neginf=0)
