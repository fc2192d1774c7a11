"""Writes the contact sheet: one picture with a thumbnail of every slide.

Making the whole sheet takes longer than redrawing a slide, so each row of it is compressed apart
and kept in the cache. A PNG's pixels are one deflate stream, which such pieces can make up.
"""

import hashlib
import struct
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import PIL
from PIL import Image, ImageDraw, ImageFont, ImageOps

from attnviz.export.decks.slide import Slide
from attnviz.lesson.look.fonts import default_font_file
from attnviz.lesson.model import Lesson
from attnviz.store import cache

COLUMNS = 6
WIDTH, HEIGHT = 480, 270
GAP, LABEL = 16, 30
_ADLER = 65521  # the modulus of a deflate stream's checksum


def write_contact_sheet(lesson: Lesson, slides: Sequence[Slide], target: Path) -> None:
    paths, colours = [slide.picture() for slide in slides], lesson.theme.colours
    rows = [paths[first : first + COLUMNS] for first in range(0, len(paths), COLUMNS)]
    width = len(rows[0]) * (WIDTH + GAP) + GAP
    pieces = [_kept_row(row, width, colours) for row in rows]
    pieces.append(_piece(Image.new("RGB", (width, GAP), colours["rule"])))
    target.write_bytes(_png(width, len(rows) * (HEIGHT + LABEL + GAP) + GAP, pieces))


def _kept_row(paths: list[Path], width: int, colours: Mapping[str, str]) -> bytes:
    files = (*paths, Path(__file__))
    contents = [(path.name, hashlib.sha256(path.read_bytes()).hexdigest()) for path in files]
    paints = [colours[role] for role in ("background", "rule", "ink")]
    key = cache.key_of(contents, width, paints, PIL.__version__)
    if (piece := cache.get(key)) is None:
        cache.put(key, piece := _piece(_row(paths, width, colours)))
    return piece


def _row(paths: list[Path], width: int, colours: Mapping[str, str]) -> Image.Image:
    row = Image.new("RGB", (width, GAP + HEIGHT + LABEL), colours["rule"])
    pen, font = ImageDraw.Draw(row), ImageFont.truetype(default_font_file(), 18)
    for column, path in enumerate(paths):
        left = GAP + column * (WIDTH + GAP)
        with Image.open(path) as slide:
            small = _thumbnail(slide, colours["background"])
        row.paste(small, (left, GAP))
        pen.text((left, GAP + HEIGHT + 6), path.stem, fill=colours["ink"], font=font)
    return row


def _thumbnail(slide: Image.Image, background: str) -> Image.Image:
    if slide.mode == "RGB":
        return slide.resize((WIDTH, HEIGHT), Image.Resampling.BOX, reducing_gap=1)
    figure = ImageOps.pad(slide, (WIDTH, HEIGHT), Image.Resampling.BOX)  # it is bare
    return Image.alpha_composite(Image.new("RGBA", figure.size, background), figure)


def _piece(image: Image.Image) -> bytes:
    """Compress a strip of the sheet, and put its checksum and length in front.

    Each line of pixels starts with PNG's byte for "no filter".
    """
    lines = np.pad(np.asarray(image).reshape(image.height, -1), ((0, 0), (1, 0))).tobytes()
    packer = zlib.compressobj(3, wbits=-zlib.MAX_WBITS)
    packed = packer.compress(lines) + packer.flush(zlib.Z_FULL_FLUSH)
    return struct.pack(">II", zlib.adler32(lines), len(lines)) + packed


def _png(width: int, height: int, pieces: list[bytes]) -> bytes:
    low, high = 1, 0
    for piece in pieces:
        its_high, its_low, length = struct.unpack_from(">HHI", piece)
        low, high = (low + its_low - 1) % _ADLER, (high + its_high + length * (low - 1)) % _ADLER
    empty = zlib.compress(b"")  # a header, a last block and a checksum
    stream = [empty[:2], *(it[8:] for it in pieces), empty[2:-4], struct.pack(">HH", high, low)]
    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)  # eight bits each of R, G and B
    chunks = (b"IHDR" + header, b"IDAT" + b"".join(stream), b"IEND")
    framed = ((len(it) - 4).to_bytes(4) + it + zlib.crc32(it).to_bytes(4) for it in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
