"""The manual's links lead somewhere, its examples load, and its tables agree with the product."""

import re

import pytest

from attnviz.builtin import chapters
from attnviz.lesson import load_lesson
from tests.lessons import ROOT, code_blocks

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
SECTIONS = {path.stem for path in (ROOT / "attnviz/lesson/sections").glob("*.py")}


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def anchors(page):
    """The anchors that GitHub gives a page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(link, page):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    links = re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"`[^`]*`", "", prose(page)))
    assert [link for link in links if not leads_somewhere(link, page)] == []


def test_the_readme_lists_every_page():
    readme = prose(ROOT / "README.md")
    assert [
        it.name for it in (ROOT / "docs").glob("*.md") if f"(docs/{it.name})" not in readme
    ] == []


def test_the_table_of_chapters_says_what_each_reads():
    rows = re.findall(r"^\| `(\w+)` \|.*\|(.*)\|$", prose(ROOT / "docs/chapters.md"), re.MULTILINE)
    assert {name: set(re.findall(r"\[(\w+)\]", read)) for name, read in rows} == {
        name: SECTIONS.intersection(chapter.reads) for name, chapter in chapters().items()
    }


@pytest.mark.parametrize(
    "example",
    [*code_blocks("docs/your-numbers.md", "toml"), *code_blocks("docs/your-wording.md", "toml")],
)
def test_an_example_of_a_how_to_page_changes_the_lesson(write, example):
    assert load_lesson(write(example)) != load_lesson(write('base = "attention"', "plain.toml"))
