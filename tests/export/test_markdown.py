"""slides.md, as the real pandoc reads it."""

import json
import random
import re
import subprocess

import lxml.html
import numpy as np
import pypdfium2 as pdfium
import pytest
from PIL import Image, ImageColor

from attnviz.export.decks.markdown import styled, write_markdown
from attnviz.export.decks.slide import Slide
from attnviz.film.beat import Beat, Paragraphs, Prose
from attnviz.lesson import Overrides, load_lesson
from attnviz.notation.latex import latex_span, read_latex
from attnviz.notation.maths import signs
from attnviz.notation.rich import Span, rich
from tests.lessons import MARKUP, OWN, WEIGHTS, beats_in, contents, own_scene
from tests.papers import FORMULAS

SIGNS = [*'\\`*_{}[]()<>#$~^&@|"!+-=:;%./ \n', "a", "I", "1", "    ", "---", ":::", "&amp;"]
SIGNS += ["<b>", "{{< env A >}}", "\\input{a}", "[^1]", "(@)", "Table:"]


def random_span(draw):
    text = "".join(draw.choices(SIGNS, k=draw.randint(1, 5)))
    role, level = draw.choice([None, "key"]), draw.choice(["base", "base", "sub", "super"])
    return Span(text, role=role, bold=draw.random() < 0.5, level=level)


def pandoc(*arguments, **options):
    done = subprocess.run(["pandoc", *arguments], capture_output=True, encoding="utf-8", **options)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def blocks_of(markdown):
    return json.loads(pandoc("-t", "json", input=markdown))["blocks"]


def words_of(inlines):
    """It fails on any markup but styling."""
    for node in inlines:
        assert node["t"] in ("Str", "Space", "Strong", "Subscript", "Superscript", "Span"), node
        if node["t"] == "Str":
            yield node["c"]
        elif node["t"] != "Space":
            yield from words_of(node["c"][1] if node["t"] == "Span" else node["c"])


def test_every_link_is_to_a_file_that_was_written(pieces):
    text = (pieces / "slides.md").read_text("utf-8")
    linked = set(re.findall(r"slides/[\w/.-]+", text))
    assert len(linked) == 7
    assert linked == {
        name for name in contents(pieces) if re.match(r"slides/(figures/|\D+$)", name)
    }


def test_a_chapter_gets_markdown_of_its_own_with_bare_figures(attnviz, write, tmp_path):
    write(own_scene(WEIGHTS), "mine.py")
    attnviz("slides", write(OWN), "--scene=mine", "--format=md", "--bare", "-q", "low", "-o", "out")
    text = (tmp_path / "out/chapters/01-mine.md").read_text("utf-8")
    (link,) = re.findall(r"\]\((.*?)\)", text)
    assert Image.open(tmp_path / "out/chapters" / link).getpixel((0, 0)) == (0, 0, 0, 0)


@pytest.mark.office
def test_reveal_js_has_a_slide_for_each_beat(pieces):
    page = lxml.html.fromstring(pandoc("slides.md", "-s", "-t", "revealjs", "--mathml", cwd=pieces))
    cover, *slides = page.iter("section")
    _, *beats = beats_in(pieces / "slides.json")

    def said(element, path):
        return [" ".join(each.text_content().split()) for each in element.xpath(path)]

    assert said(cover, "*") == [MARKUP, "Your Name"]
    assert [slide.get("id") for slide in slides] == [f"{it['scene']}-{it['name']}" for it in beats]
    points, _, flag, table, same, _ = slides
    assert [*said(points, "h2"), *said(points, "ul/li")[:2]] == [MARKUP, MARKUP, "A query of WQ"]
    assert points.xpath("ul/li[3]//msqrt")
    assert flag.xpath(".//img/@alt") == [f"Flag. {MARKUP}"]
    assert said(table, "aside[@class='notes']") == said(same, "p[2]") == [MARKUP]
    colour = load_lesson(pieces / "lesson.toml").theme.colours["weight"]
    assert said(table, f"p/span[@style='color:{colour}']") == ["weights"]
    assert not page.xpath("//b | //em | //figcaption | //section//script")


@pytest.mark.office
@pytest.mark.parametrize("engine", ["pdflatex", "lualatex"])
def test_beamer_has_a_page_for_each_beat(pieces, tmp_path, engine):
    """pandoc would warn of a sign that the font lacks."""
    target = tmp_path / "slides.pdf"
    beamer = ["-t", "beamer", "-L", "slides/colours.lua", f"--pdf-engine={engine}"]
    pandoc("slides.md", *beamer, "-o", target, cwd=pieces)
    pages = list(pdfium.PdfDocument(target))
    texts = ["".join(page.get_textpage().get_text_range().split()) for page in pages]
    assert len(pages) == len(beats_in(pieces / "slides.json"))
    assert [text.count(MARKUP.replace(" ", "")) for text in texts] == [1, 2, 0, 0, 0, 1, 0]
    assert "≈−∞" in texts[4]
    (figure,) = pages[4].get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])
    left, bottom, right, top = figure.get_bounds()
    assert left == pytest.approx(pages[4].get_width() - right, abs=5)
    assert 0 < bottom < top < pages[4].get_height()
    ground = Image.open(pieces / "slides/05-mine-01-table.png").getpixel((0, 0))
    assert pages[4].render().to_pil().getpixel((2, 100))[:3] == pytest.approx(ground, abs=1)
    caption = pages[4].render(scale=5, crop=(0, 0, 0, pages[4].get_height() - bottom)).to_pil()
    colour = load_lesson(pieces / "lesson.toml").theme.colours["weight"]
    assert np.abs(np.asarray(caption, int) - ImageColor.getrgb(colour)).max(axis=2).min() <= 1


@pytest.mark.office
def test_users_text_stays_text():
    """All in one document, since pandoc is slow to start."""
    draw = random.Random(0)
    lines = [rich(random_span(draw) for _ in range(draw.randint(1, 3))) for _ in range(600)]
    lines = list(filter(styled, lines))
    texts = [styled(line, {"key": "#00ff00"}) for line in lines]
    slides = (f"## {it} {{#a{number}}}\n\n{it}\n\n- {it}\n\n" for number, it in enumerate(texts))
    blocks = blocks_of("".join(slides))
    assert [block["t"] for block in blocks] == ["Header", "Para", "BulletList"] * len(lines)
    for place, line in enumerate(lines):
        heading, paragraph, points = (block["c"] for block in blocks[3 * place : 3 * place + 3])
        for inlines in (heading[2], paragraph, points[0][0]["c"]):
            read, typed = "".join(words_of(inlines)), "".join(span.text for span in line)
            assert "".join(read.split()) == "".join(typed.split()), texts[place]


@pytest.mark.office
@pytest.mark.parametrize(
    ("latex", "is_mathematics"),
    [
        (r" \frac{a}{b} ", True),
        (r"\input{a}", False),
        (r"\text{\input{a}}", False),
    ],
)
def test_only_mathematics_reaches_latex(latex, is_mathematics):
    (paragraph,) = blocks_of(styled(rich(latex_span(latex), "2")))
    kinds = {node["t"] for node in paragraph["c"]}
    assert "Math" in kinds if is_mathematics else kinds <= {"Str", "Space"}


@pytest.mark.parametrize(
    "latex", [r"\text{^^5cinput}", r"\text{\$ \% \# ` \} \backslash}", "a^^5c"]
)
def test_no_command_is_spelt_out_inside_mathematics(latex):
    written = styled(rich(latex_span(latex)))
    assert not re.search(r"\^\^|`|(?<!\\)[%#]|(?<!^)(?<!\\)\$(?!$)", written)


def markdown_of(points, folder, *settings):
    """Writes a deck with a few of the points on each slide."""
    slides = []
    for first in range(0, len(points), 4):
        prose = Prose(
            "bullets", Paragraphs((rich("Title"),)), Paragraphs(tuple(points[first : first + 4]))
        )
        beat = Beat("a", f"b{first}", "", "", 0, 0, 0, False, [], [], [], prose=prose, area=None)
        slides.append(Slide(beat, "Title", {}))
    (folder / "slides").mkdir()
    lesson = load_lesson("attention", Overrides(settings=settings))
    write_markdown(lesson, slides, "slides", folder.joinpath)


@pytest.mark.office
@pytest.mark.parametrize("engine", ["pdflatex", "lualatex"])
def test_the_manuals_commands_take_every_formula_and_sign(tmp_path, engine):
    """pandoc warns of a formula that it cannot read, and of a sign that the font lacks."""
    every_sign = [it for it in signs._table() if signs.command_for(it) and not it.isascii()]
    rows = [" ".join(every_sign[first : first + 30]) for first in range(0, len(every_sign), 30)]
    rows += ["ℝ 𝔼 𝟙 ℒ 𝐱 ⊙ ⇒ ⨳ ⟦ ✓ ★ √2 10⁻⁴ x₁ ½ §"]
    points = [rich(latex_span(it)) for it in (*FORMULAS, *rows, r"\text{a^b ~ \$ \& \{ `}")]
    assert all(point[0].latex for point in points)
    points += map(rich, rows)
    if engine == "pdflatex":  # the other needs to be given a font that has these
        points += [read_latex(it).line for it in FORMULAS] + [rich("внимание Ħ č ά")]
    markdown_of(points, tmp_path)
    beamer = ["-t", "beamer", "-L", "slides/colours.lua", f"--pdf-engine={engine}"]
    pandoc("slides.md", *beamer, "-o", "beamer.pdf", cwd=tmp_path)
    page = pandoc("slides.md", "-t", "revealjs", "--standalone", "--mathml", cwd=tmp_path)
    assert page.count("<math") == len(FORMULAS) + len(rows) + 1
