"""Finds the pictures of a lesson's own slides, checks their sizes, and notes what they hold."""

import base64
import binascii
import gzip
import hashlib
import zlib
from collections.abc import Iterator, Sequence
from io import BytesIO
from pathlib import Path
from urllib.parse import unquote_to_bytes

from lxml import etree
from PIL import Image

from attnviz.builtin import TITLE_SLIDE, Chapter
from attnviz.errors import InputError
from attnviz.lesson.file.origins import Files
from attnviz.lesson.file.schema import LessonFile
from attnviz.lesson.model import Picture

MAX_PICTURE_BYTES = 20_000_000
MAX_PIXELS = 64_000_000


def resolve_pictures(
    file: LessonFile, route: Sequence[Chapter], files: Files
) -> dict[str, Picture]:
    """The picture of each chapter that shows one."""
    played = {chapter.name: chapter for chapter in route if not chapter.file}
    named = {TITLE_SLIDE: ("logo", file.logo)}
    named |= {name: (f"slides.{name}.image", slide.image) for name, slide in file.slides.items()}
    return {
        name: _picture(key, text, files)
        for name, (key, text) in named.items()
        if text and name in played
    }


def _picture(key: str, text: str, files: Files) -> Picture:
    """Find and check one picture.

    Its digest covers the pictures that an SVG links to, so a new one of those is drawn.
    """
    path, digest = files.existing(text, key), hashlib.sha256()
    try:
        for content in _with_inner_pictures(_read(path), path.parent, files):
            if _has_too_many_pixels(content):
                limit = MAX_PIXELS // 10**6
                raise InputError(f"{path} has over {limit} million pixels. Scale it down.")
            digest.update(content)
    except InputError as error:
        raise InputError(f"{key}: {error}") from error
    return Picture(str(path), digest.hexdigest())


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return _within_limit(file.read(MAX_PICTURE_BYTES + 1), str(path))
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error


def _within_limit(content: bytes, name: str) -> bytes:
    if len(content) > MAX_PICTURE_BYTES:
        raise InputError(f"{name} is larger than the limit of {MAX_PICTURE_BYTES // 10**6} MB.")
    return content


def _with_inner_pictures(content: bytes, folder: Path | None, files: Files) -> Iterator[bytes]:
    """A picture, and then each picture that it embeds or links to in `folder`.

    As in a browser, an SVG inside another may embed pictures but cannot link to them.
    """
    yield content
    for address in _addresses_in(content):
        if address[:5].lower() == "data:":
            yield from _with_inner_pictures(_embedded(address), None, files)
        elif folder and files.note(linked := folder / address.lstrip("/")).is_file():
            yield from _with_inner_pictures(_read(linked), None, files)


def _addresses_in(content: bytes) -> list[str]:
    """Where an SVG's pictures are. Other kinds of file, and broken ones, have none."""
    try:
        if content.startswith(b"\x1f\x8b"):
            unpacked = gzip.GzipFile(fileobj=BytesIO(content)).read(MAX_PICTURE_BYTES + 1)
            content = _within_limit(unpacked, "once it is unpacked, the picture")
        parser = etree.XMLParser(resolve_entities="internal", huge_tree=True)
        root = etree.fromstring(content, parser)
    except (OSError, EOFError, zlib.error, etree.XMLSyntaxError):
        return []
    pictures = "//*[local-name()='image' or local-name()='feImage']"
    return [address.strip() for address in root.xpath(f"{pictures}/@*[local-name()='href']")]


def _embedded(address: str) -> bytes:
    kind, _, data = address.partition(",")
    content = unquote_to_bytes(data)
    try:
        return base64.b64decode(content + b"==") if "base64" in kind.lower() else content
    except binascii.Error:
        return b""


def _has_too_many_pixels(content: bytes) -> bool:
    """Whether a picture is too large to draw.

    Only the header is read, since a small file can hold more pixels than memory can.
    """
    try:
        with Image.open(BytesIO(content)) as image:
            return image.width * image.height > MAX_PIXELS
    except Image.DecompressionBombError:
        return True
    except OSError:  # it is an SVG, or something that will be refused when it is drawn
        return False
