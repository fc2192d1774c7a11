"""The sheet is put together from rows that were compressed apart."""

import zlib

from PIL import Image

from attnviz.export.decks.contact_sheet import write_contact_sheet
from attnviz.export.decks.slide import Slide
from attnviz.lesson import load_lesson


def test_each_slide_is_in_its_place_and_follows_a_change(tmp_path):
    paths = [tmp_path / f"{number}.png" for number in range(8)]
    slides, sheet = [Slide(None, "", {"png": path}) for path in paths], tmp_path / "sheet.png"
    for last in (70, 200):
        reds = [*range(0, 70, 10), last]
        for path, red in zip(paths, reds, strict=True):
            Image.new("RGB", (960, 540), (red, 9, 9)).save(path)
        write_contact_sheet(load_lesson(), slides, sheet)
        with Image.open(sheet) as image:
            assert image.size == (2992, 648)
            found = [image.getpixel((99 + n % 6 * 496, 99 + n // 6 * 316)) for n in range(8)]
        assert found == [(red, 9, 9) for red in reds]
        stream = sheet.read_bytes().partition(b"IDAT")[2][:-16]
        assert len(zlib.decompress(stream)) == 648 * (1 + 2992 * 3)  # which tests its checksum
