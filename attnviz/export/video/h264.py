"""H.264 frames put together from horizontal bands, so that x264 sees only the rows that change.

x264 spends as long on a still row as on a moving one. But a frame may be cut into slices that are
decoded apart, so each moving band is encoded as a small video of its own, and its slices are given
the headers that place them in the whole frame. The other slices just say "as before".
The syntax is that of ITU-T H.264, 7.3.3 and 7.3.4, for the settings in X264.
"""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cache, lru_cache
from typing import TypeAlias

import av
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc

BLOCK = 16  # pixels on a side
MARGIN = 2  # still rows of blocks at a band's edges, so that no motion is sought outside it
X264 = {
    "preset": "ultrafast",  # no arithmetic coding or deblocking, which would tie slices together
    "tune": "zerolatency",  # no B-frames or look-ahead: each frame's packet comes straight back
    "qp": "24",
    "threads": "1",
    "forced-idr": "1",
    "x264-params": f"keyint=infinite:mvrange={MARGIN * BLOCK}",
}
CYCLE = 16  # frames are numbered from each keyframe, modulo this

Frame: TypeAlias = list[bytes]  # its slices, from the top

_START = b"\0\0\1"
_KEY, _OTHER = b"\x65", b"\x41"  # the first byte of a slice of a keyframe, and of any other
_PREDICTED, _INTRA = 0, 2


def set_up(
    codec: av.VideoCodecContext, width: int, height: int, fps: int, slice_blocks: int = 0
) -> None:
    """Set up an encoder so that its frames can be spliced.

    With `slice_blocks`, the first slice of each frame ends after so many blocks.
    """
    codec.width, codec.height, codec.pix_fmt = width, height, "nv12"
    codec.time_base, codec.framerate = Fraction(1, fps), Fraction(fps)
    codec.options = X264 | {"x264-params": f"{X264['x264-params']}:slice-max-mbs={slice_blocks}"}
    tag_colours(codec)


def tag_colours(codec: av.VideoCodecContext) -> None:
    codec.colorspace, codec.color_range = Colorspace.ITU709, ColorRange.MPEG
    codec.color_primaries, codec.color_trc = ColorPrimaries.BT709, ColorTrc.IEC61966_2_1


def blocks(pixels: int) -> int:
    return -(-pixels // BLOCK)


def placed(packet: bytes, first_block: int, *, keyframe: bool) -> bytes:
    """Rewrite the first slice of a band's packet as a slice of the whole frame."""
    unit = next(unit for unit in packet.split(_START) if unit[:1] in (_KEY, _OTHER))
    payload = unit[1:].replace(b"\0\0\3", b"\0\0")
    intra = unit[:1] == _KEY
    # What x264 wrote before the quantiser: the place, type, parameter set and references.
    idr = (0 if payload[1] & 4 else 1) if intra else None  # its keyframes take these in turn
    theirs = len(_header(0, _INTRA + 5 if intra else _PREDICTED + 5, idr))
    ours = _header(first_block, _INTRA if intra else _PREDICTED, idr=1 if keyframe else None)
    length = 8 * len(payload) - theirs
    bits = int(ours, 2) << length | int.from_bytes(payload) & ((1 << length) - 1)
    padding = (bits & -bits).bit_length() - 1
    return _unit(_KEY if keyframe else _OTHER, bits >> padding, len(ours) + length - padding)


@cache
def unchanged(first_block: int, count: int) -> bytes:
    """A slice that keeps so many blocks as they were."""
    same_quantiser, no_deblocking, end = "1", _golomb(1), "1"
    bits = _header(first_block, _PREDICTED) + same_quantiser + no_deblocking + _golomb(count) + end
    return _unit(_OTHER, int(bits, 2), len(bits))


def unchanged_frame(width: int, height: int) -> Frame:
    return [unchanged(0, blocks(width) * blocks(height))]


def is_keyframe(frame: Frame) -> bool:
    return frame[0][:1] == _KEY


def numbered(frames: Iterable[Frame]) -> Iterator[tuple[bytes, bool]]:
    """Each frame as a packet that follows on from those before it, and whether it is a keyframe."""
    since = keyframes = 0
    last, packets = None, dict[int, bytes]()  # a held frame repeats, and has only so many numbers
    for frame in frames:
        if frame is not last:
            last, packets, keyframe = frame, {}, is_keyframe(frame)
        if keyframe:
            since, keyframes = 0, keyframes + 1
        # Two keyframes in a row must differ in their `idr`, so 1 and 2 take turns.
        number = (since % CYCLE) << 3 | (keyframe and keyframes % 2)
        if number not in packets:
            packets[number] = b"".join([_with_number(it[:6], number) + it[6:] for it in frame])
        yield packets[number], keyframe
        since += 1


@lru_cache(maxsize=4096)
def _with_number(start: bytes, number: int) -> bytes:
    """The start of a slice, with its frame number and the three bits after that filled in."""
    bits, left = int.from_bytes(start), 8 * len(start) - 8
    for _ in range(3):  # pass its first block, type and parameter set
        zeros = left - (bits & (1 << left) - 1).bit_length()
        left -= 2 * zeros + 1
    return b"\0" + _START + (bits | number << left - 7).to_bytes(len(start))


def _header(first_block: int, kind: int, idr: int | None = None) -> str:
    """The header of a slice. Its frame number is 0 until `numbered` fills it in."""
    references = "0" if kind % 5 == _INTRA else "000"
    rest = references if idr is None else _golomb(idr) + "00"
    return _golomb(first_block) + _golomb(kind) + _golomb(0) + "0000" + rest


def _golomb(number: int) -> str:
    digits = f"{number + 1:b}"
    return "0" * (len(digits) - 1) + digits


def _unit(kind: bytes, bits: int, length: int) -> bytes:
    """Turn bits into a unit of the stream: whole bytes, with no false start code inside."""
    payload = (bits << -length % 8).to_bytes(-(-length // 8))
    return kind + re.sub(b"\0\0(?=[\0-\3])", b"\0\0\3", payload)
