"""Imports point one way, and what the manual says of the Python names is so."""

import ast
import doctest
from importlib import import_module

import pytest

from attnviz.core import heads
from tests.lessons import ROOT, beats_in, code_blocks

PUBLIC = ["attnviz", "attnviz.core", "attnviz.lesson", "attnviz.stage", "attnviz.render"]
# Each may import from earlier layers, and not from its own layer's other members.
LAYERS = [
    {"core", "errors", "choices", "stamps", "cache", "builtin"},
    {"notation", "watch"},
    {"lesson"},
    {"stage", "export", "voice", "models"},
    {"render"},
    {"cli_options"},
    {"cli"},
    {"__init__", "__main__"},
]


def imports(path):
    """Each as a dotted name, down to what is imported."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from (prefix + alias.name for alias in node.names)


def modules():
    for path in (ROOT / "attnviz").rglob("*.py"):
        yield path.relative_to(ROOT / "attnviz").parts[0].removesuffix(".py"), path


def test_imports_point_towards_the_core():
    level = {name: number for number, layer in enumerate(LAYERS) for name in layer}
    for part, path in modules():
        used = {name.split(".")[1] for name in imports(path) if name.startswith("attnviz.")}
        assert all(level[other] < level[part] for other in used - {part}), path


@pytest.mark.parametrize(
    ("library", "parts"),
    [("manim", {"stage", "render"}), ("transformers", {"models"}), ("piper", {"voice"})],
)
def test_a_heavy_library_stays_in_its_place(library, parts):
    users = {part for part, path in modules() for n in imports(path) if n.split(".")[0] == library}
    assert users == parts


def test_scenes_use_only_public_names():
    public = {f"{module}.{name}" for module in PUBLIC for name in import_module(module).__all__}
    for path in (ROOT / "scenes").glob("*.py"):
        assert {name for name in imports(path) if name.startswith("attnviz")} <= public, path


@pytest.mark.parametrize("module", PUBLIC)
def test_every_public_name_is_documented(module):
    page = "writing-a-scene" if module == "attnviz.stage" else "python"
    text = (ROOT / f"docs/{page}.md").read_text("utf-8")
    names = import_module(module).__all__
    assert [name for name in names if f"`{name}`" not in text and f"`{name}(" not in text] == []


def test_the_examples_in_docstrings_and_on_the_python_page():
    page = doctest.testfile(str(ROOT / "docs/python.md"), module_relative=False, encoding="utf-8")
    for result in (doctest.testmod(heads), page):
        assert result.attempted > result.failed == 0


def test_the_guides_chapter(attnviz, write, tmp_path):
    (scene,), (lesson,) = (
        code_blocks("docs/writing-a-scene.md", kind) for kind in ("python", "toml")
    )
    write(scene, "residual.py")
    result = attnviz("slides", write(lesson), "-q", "low")
    assert len(scene.splitlines()) < 50
    assert "warning" not in result.stderr
    last = beats_in(tmp_path / "renders/lesson/slides.json")[-1]
    assert last["file"] == "slides/02-residual-03-onward.png"
    assert "All 6 rows go on to the next layer." in last["texts"]
