"""The PowerPoint file, as python-pptx reads it back."""

import io

import av
import pytest
from av.video.reformatter import Colorspace
from PIL import Image
from pptx import Presentation
from pptx.enum.shapes import MSO_SHAPE_TYPE

from tests.lessons import MARKUP, SHORT, beats_in, contents, frames_of, psnr


@pytest.fixture(scope="module")
def deck(decks):
    return Presentation(decks / "slides.pptx")


def named(slide):
    return {shape.name: shape for shape in slide.shapes}


def clip_of(slide):
    (link,) = slide.element.xpath(".//a:videoFile/@r:link")
    return io.BytesIO(slide.part.related_part(link).blob)


def test_it_lists_its_notes_master(deck):
    order = [element.tag.partition("}")[2] for element in deck.element]
    assert order[:3] == ["sldMasterIdLst", "notesMasterIdLst", "sldIdLst"]
    (link,) = deck.element.xpath("p:notesMasterIdLst/p:notesMasterId/@r:id")
    assert deck.part.related_part(link) is deck.notes_master.part


def test_its_words_are_text_in_placeholders(deck, decks):
    assert deck.slide_width / deck.slide_height == pytest.approx(16 / 9)
    assert deck.slides[0].shapes.title.text == MARKUP
    assert named(deck.slides[1])["Caption"].text == MARKUP
    for slide, beat in zip(deck.slides, beats_in(decks / "slides.json"), strict=True):
        shapes = named(slide)
        assert shapes["Caption"].is_placeholder
        assert slide.notes_slide.notes_text_frame.text == beat["narration"]
        assert beat["caption"] in shapes["Figure"].element.xpath(".//p:cNvPr/@descr")[0]


def test_a_clip_starts_by_itself_and_ends_on_its_poster(deck):
    for slide in deck.slides:
        assert slide.element.xpath(".//p:video//p:cond/@delay") == ["0"]
        poster = Image.open(io.BytesIO(named(slide)["Figure"].poster_frame.blob)).convert("L")
        first, *_, last = frames_of(clip_of(slide))
        first, last = (
            it.to_image(src_colorspace=Colorspace.ITU709).convert("L") for it in (first, last)
        )
        assert psnr(last, poster) > 35 > psnr(first, poster)


def test_a_clip_is_ordinary_h264(deck):
    with av.open(clip_of(deck.slides[0])) as file:
        (video,) = file.streams
        assert (video.name, video.profile, video.pix_fmt) == ("h264", "High", "yuv420p")
        assert video.average_rate == video.base_rate == 15


def test_still_decks_hold_pictures_only(attnviz, write, tmp_path):
    formats = ["--format", "pptx", "--format", "html"]
    attnviz("slides", write(SHORT), "-q", "low", "--still", *formats, "-o", "out")
    slides = Presentation(tmp_path / "out/slides.pptx").slides
    assert [named(slide)["Figure"].shape_type for slide in slides] == [MSO_SHAPE_TYPE.PICTURE] * 10
    assert not [name for name in contents(tmp_path / "out") if name.endswith(".mp4")]
