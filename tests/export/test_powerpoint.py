"""The PowerPoint file, as python-pptx reads it back."""

import io
import subprocess
from itertools import chain

import av
import pypdfium2 as pdfium
import pytest
from av.video.reformatter import Colorspace
from lxml import etree
from PIL import Image
from pptx import Presentation
from pptx.enum.shapes import MSO_SHAPE_TYPE
from pptx.opc.constants import RELATIONSHIP_TYPE

from attnviz.lesson import load_lesson
from tests.lessons import (
    MARKUP,
    OWN,
    SHORT,
    WEIGHTS,
    beats_in,
    contents,
    frames_of,
    own_scene,
    psnr,
)


@pytest.fixture(scope="module")
def deck(decks):
    return Presentation(decks / "slides.pptx")


@pytest.fixture(scope="module")
def own(pieces):
    """Its slides, by their beats' names or else their scenes'."""
    beats = beats_in(pieces / "slides.json")
    names = [beat["scene" if beat["name"] == "slide" else "name"] for beat in beats]
    return dict(zip(names, Presentation(pieces / "slides.pptx").slides, strict=True))


@pytest.fixture(scope="module")
def colours(pieces):
    theme = load_lesson(pieces / "lesson.toml").theme
    return {role: code[1:].upper() for role, code in theme.colours.items()}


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


def test_a_word_has_the_colour_that_it_has_in_the_figure(own, colours):
    before, word, _ = named(own["table"])["Caption"].text_frame.paragraphs[0].runs
    assert (word.text, str(word.font.color.rgb)) == ("weights", colours["weight"])
    assert before.font.color.type is None  # so it follows the master


def test_the_master_is_made_from_the_theme(own, colours):
    master = own["table"].slide_layout.slide_master
    theme = etree.fromstring(master.part.part_related_by(RELATIONSHIP_TYPE.THEME).blob)
    (mapping,) = master.element.xpath("p:clrMap")
    for use, role in {"bg1": "background", "tx1": "ink", "accent1": "query"}.items():
        assert theme.find(f".//{{*}}{mapping.get(use)}/{{*}}srgbClr").get("val") == colours[role]
    assert theme.find(".//{*}minorFont/{*}latin").get("typeface") == "Inter"


def test_own_slides_are_native(own):
    kinds = {
        name: [it.placeholder_format.type.name for it in own[name].placeholders] for name in own
    }
    assert kinds["title"] == ["CENTER_TITLE", "SUBTITLE"]
    assert kinds["points"] == ["TITLE", "BODY", "SLIDE_NUMBER"]
    assert [shape.text for shape in own["title"].shapes] == [MARKUP, "Your Name"]
    assert [shape.text for shape in own["part"].shapes] == ["Part two"]
    shapes = named(own["points"])
    assert "Figure" not in shapes
    points = shapes["Bullets"].text_frame.paragraphs
    assert [point.text for point in points] == [MARKUP, "A query of WQ", "1. √dk"]
    assert shapes["Bullets"].element.xpath(".//a:r[a:rPr/@baseline < 0]/a:t/text()") == ["Q", "k"]
    assert not own["points"].slide_layout.placeholders.get(idx=1).element.xpath(".//a:buNone")


def test_bullets_stand_beside_a_picture(own):
    shapes = named(own["flag"])
    assert shapes["Bullets"].left + shapes["Bullets"].width <= shapes["Figure"].left
    assert shapes["Figure"].shape_type == MSO_SHAPE_TYPE.PICTURE


def test_chapters_are_sections(pieces):
    deck = Presentation(pieces / "slides.pptx")
    sections = deck.element.findall(".//{*}section")
    members = [[int(it.get("id")) for it in each.iterfind(".//{*}sldId")] for each in sections]
    assert [it.get("name") for it in sections][1:] == [MARKUP, "Part two", "Flag", "Weights & 100%"]
    assert list(map(len, members)) == [1, 1, 1, 1, 3]
    assert [*chain(*members)] == [slide.slide_id for slide in deck.slides]
    assert len({each.get("id") for each in sections}) == len(sections)


def test_no_two_shapes_of_a_page_share_an_id(own):
    """PowerPoint would offer to repair the file."""
    for page in (*own.values(), *own["title"].slide_layout.slide_master.slide_layouts):
        ids = page.element.xpath(".//p:cNvPr/@id")
        assert len(set(ids)) == len(ids)


def test_a_figure_is_cut_from_the_slide_and_put_back_in_its_place(own, pieces):
    whole = Image.open(pieces / "slides/05-mine-01-table.png")
    shapes, scale = (
        named(own["table"]),
        whole.width / Presentation(pieces / "slides.pptx").slide_width,
    )
    figure = shapes["Figure"]
    poster = Image.open(io.BytesIO(figure.poster_frame.blob)).convert("RGB")
    left, top = round(figure.left * scale), round(figure.top * scale)
    assert poster.size == (round(figure.width * scale), round(figure.height * scale))
    assert psnr(poster, whole.crop((left, top, left + poster.width, top + poster.height))) > 45
    assert shapes["Title"].top + shapes["Title"].height <= figure.top
    assert figure.top + figure.height <= shapes["Caption"].top


def test_a_clip_has_no_hold(own):
    assert named(own["same"])["Figure"].shape_type == MSO_SHAPE_TYPE.PICTURE  # nothing moves
    frames = [it.to_ndarray(format="gray") for it in frames_of(clip_of(own["pair"]))]
    assert len(frames) < 15  # a second, where the narration takes ten
    assert psnr(frames[-5], frames[-1]) < 40


def test_a_clip_starts_by_itself_and_ends_on_its_poster(deck):
    for slide in deck.slides:
        assert slide.element.xpath(".//p:video//p:cond/@delay") == ["0"]
        poster = Image.open(io.BytesIO(named(slide)["Figure"].poster_frame.blob)).convert("L")
        first, *_, last = frames_of(clip_of(slide))
        first, last = (
            it.to_image(src_colorspace=Colorspace.ITU709).convert("L") for it in (first, last)
        )
        assert psnr(last, poster) > 35 > psnr(first, poster)


def test_the_web_deck_has_the_same_clips(attnviz, write, tmp_path, monkeypatch):
    """And neither deck draws any motion once the video has been made."""
    write(own_scene(f"{WEIGHTS}\nself.show(Text('Gone'))"), "mine.py")
    common = [write(OWN), "-q", "low", "-o", "out"]
    attnviz("render", *common)
    monkeypatch.delattr("attnviz.render.draw_queue.encode")
    attnviz("slides", *common, "--format=html", "--format=pptx")
    (slide,) = Presentation(tmp_path / "out/slides.pptx").slides
    (clip,) = (tmp_path / "out/deck/media").glob("*.mp4")
    assert clip_of(slide).read() == clip.read_bytes()
    *_, last = frames_of(clip)  # PowerPoint stays on it, so no ghost of the table may be there
    corner = last.to_ndarray(format="gray")[:100, :100]
    assert corner.max() - corner.min() <= 1


def test_a_figure_that_reaches_the_caption_is_cut_out_without_it(attnviz, write, tmp_path):
    write(own_scene("self.show(Text('a').put(-5, -3.5), Text('b').put(5, -3.5))"), "mine.py")
    attnviz("slides", write(OWN), "-q", "low", "-o", "out", "--format=pptx")
    (slide,) = Presentation(tmp_path / "out/slides.pptx").slides
    poster = Image.open(io.BytesIO(named(slide)["Figure"].poster_frame.blob)).convert("L")
    darkest, lightest = poster.crop((50, 0, poster.width - 50, poster.height)).getextrema()
    assert darkest == lightest < poster.getextrema()[1]


def test_a_clip_is_ordinary_h264(deck):
    with av.open(clip_of(deck.slides[0])) as file:
        (video,) = file.streams
        assert (video.name, video.profile, video.pix_fmt) == ("h264", "High", "yuv420p")
        assert video.average_rate == video.base_rate == 15


def test_still_decks_hold_pictures_only(attnviz, write, tmp_path):
    formats = ["--format", "pptx", "--format", "html"]
    attnviz("slides", write(SHORT), "-q", "low", "--still", *formats, "-o", "out")
    slides = Presentation(tmp_path / "out/slides.pptx").slides
    assert [named(slide)["Figure"].shape_type for slide in slides] == [MSO_SHAPE_TYPE.PICTURE] * 11
    assert not [name for name in contents(tmp_path / "out") if name.endswith(".mp4")]


@pytest.mark.office
def test_libreoffice_shows_the_words_and_the_figures(pieces, colours, tmp_path):
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    convert = ["--headless", "--convert-to", "pdf", "--outdir", tmp_path, pieces / "slides.pptx"]
    subprocess.run(["soffice", profile, *convert], check=True, capture_output=True)
    pages = list(pdfium.PdfDocument(tmp_path / "slides.pdf"))
    texts = [page.get_textpage().get_text_range() for page in pages]
    assert len(pages) == 7
    assert (texts[1].count(MARKUP), texts[1].count("•")) == (2, 3)
    assert "Weights & 100%" in texts[6] and "Two tables." in texts[6]
    flag = pages[3].render(scale=100 / pages[3].get_width()).to_pil().convert("RGB")
    assert flag.getpixel((75, 30)) == pytest.approx((255, 0, 0), abs=4)
    assert bytes(flag.getpixel((1, 50))).hex().upper() == colours["background"]
