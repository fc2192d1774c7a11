"""Remakes docs/reference.md from the source, and the pictures of docs/widgets.md."""

import ast
import inspect
import re
import textwrap
from collections.abc import Iterator
from enum import Enum
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any

from PIL import Image

from attnviz import stage
from attnviz.lesson import Lesson, load_lesson
from attnviz.render import Options, render_slides
from attnviz.stage import figures

ROOT = Path(__file__).parents[1]
PICTURES = ROOT / "renders" / "gallery" / "widgets"
SCALE = 0.4
HEADING = """# Reference

These are the names that a scene can rely on, as `make manual` reads them from the source.
They all come from `attnviz.stage`. [Writing a scene](writing-a-scene.md) says how they fit
together, and [Figures](widgets.md) has pictures.
"""
WIDGETS = """## Widgets

A widget is a drawing in a box that you choose. You need one only to
[place things by hand](writing-a-scene.md#placing-things-by-hand).
"""
# Members that only Manim, the stage or the built-in chapters use, and that are not promised.
UNLISTED = {
    "LessonScene": "setup tear_down play add_sound add_subcaption caption_shown chapters_ahead",
    "BlockScene": "answer gain guess_with name_on_map rail",
    "Calculation": "row_ems name_ems column_ems",
    "Table": "working is_as_worked origin address title is_blocked is_empty longest_rows figures",
    "Axis": "position round_about slots",
    "Row": "places",
    "Rows": "places",
    "Column": "places",
    "Text": "init_colors",
}


def reference() -> str:
    things = {f"figures.{name}": getattr(figures, name) for name in figures.__all__}
    things |= {name: getattr(stage, name) for name in stage.__all__ if name != "figures"}
    del things["figures.InTurn"]  # it is in both modules
    ours = {name: it for name, it in things.items() if _is_ours(it)}
    widgets = {name: it for name, it in ours.items() if _is_widget(it)}
    others = ", ".join(f"`{name}`" for name in things if name not in ours)
    blocks = [
        f"## {name}\n\n{_described(name, it)}" for name, it in ours.items() if name not in widgets
    ]
    calls = "".join(
        f"{_signature(name, it)}\n    # {_summary(it)}\n" for name, it in widgets.items()
    )
    last = f"{WIDGETS}\n```python\n{calls}```\n"
    return "\n".join([HEADING, f"Regions, lengths and types: {others}.\n", *blocks, last])


def _is_widget(thing: Any) -> bool:
    return thing is stage.Formula or ".widgets." in getattr(thing, "__module__", "")


def _is_ours(thing: Any) -> bool:
    defined = inspect.isclass(thing) or inspect.isfunction(thing) or inspect.ismodule(thing)
    return defined and getattr(thing, "__module__", "attnviz").startswith("attnviz")


def _described(name: str, thing: Any) -> str:
    if inspect.isclass(thing) and issubclass(thing, Enum):
        lines = [f"{name}.{member.name} = {member.value:g}" for member in thing]
    else:
        lines = [] if isinstance(thing, ModuleType) else [_signature(name, thing)]
        lines += [line for member in _members(thing) for line in _member(*member)]
    summary = _summary(thing)
    return f"{summary}\n\n" * bool(summary) + "```python\n" + "\n".join(lines) + "\n```\n"


def _members(thing: Any) -> Iterator[tuple[str, Any, Any]]:
    owners = [thing] if isinstance(thing, ModuleType) else getattr(thing, "__mro__", ())
    members = {name: it for owner in reversed(owners) for name, it in vars(owner).items()}
    hidden = set(UNLISTED.get(thing.__name__, "").split())
    if thing is stage.BlockScene:  # what it inherits is listed under LessonScene
        members = dict(vars(thing))
    elif thing is not figures.Figure and figures.Figure in owners:
        hidden |= set(vars(figures.Figure))
    for name, member in members.items():
        function = getattr(member, "fget", getattr(member, "func", inspect.unwrap(member)))
        home = getattr(function, "__module__", "")
        own = home == thing.__name__ if isinstance(thing, ModuleType) else _is_ours(function)
        if inspect.isfunction(function) and own and not name.startswith("_") and name not in hidden:
            yield (
                name,
                member if callable(member) or isinstance(member, classmethod) else None,
                function,
            )


def _member(name: str, called: Any, function: Any) -> Iterator[str]:
    yield f".{_signature(name, function) if called else name}"
    if summary := _summary(function):
        yield f"    # {summary}"


def _signature(name: str, thing: Any) -> str:
    """As it is written in the source, so that defaults keep their names."""
    function = thing.__init__ if inspect.isclass(thing) else thing
    try:
        node = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    except (OSError, TypeError):  # a dataclass or a named tuple, whose fields say it all
        fields = inspect.signature(thing).parameters.values()
        shown = (
            it.name + "=…" * (it.default is not it.empty) for it in fields if it.name[0] != "_"
        )
        return f"{name}({', '.join(shown)})"
    assert isinstance(node, ast.FunctionDef)
    for argument in ast.walk(node.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    return f"{name}({re.sub(r'^(self|cls)(, |$)', '', ast.unparse(node.args))})"


def _summary(thing: Any) -> str:
    text = (vars(thing).get("__doc__") or thing.__doc__ or "").strip().partition("\n")[0]
    return "" if text.startswith(f"{thing.__name__}(") else text


def examples() -> dict[str, str]:
    """Each example's code, by the name of its picture."""
    page = (ROOT / "docs" / "widgets.md").read_text(encoding="utf-8")
    found = re.findall(r"```python\n((?:[^`]|`(?!``))*)```\n\n!\[.*\]\(.*/(\w+)\.png\)", page)
    return {name: code for code, name in found}


def lesson_of_examples(folder: Path) -> Lesson:
    """Write a lesson with one scene, which has a beat for each example."""
    page = (ROOT / "docs" / "widgets.md").read_text(encoding="utf-8")
    imports, opening = re.findall(r"```py\n(.*?)```", page, re.DOTALL)
    body = "".join(f"self.beat({name!r})\n{code}" for name, code in examples().items())
    (folder / "examples.py").write_text(
        imports
        + "class Examples(LessonScene):\n    def construct(self):\n"
        + textwrap.indent(opening + body, " " * 8),
        encoding="utf-8",
    )
    captions = "".join(f'script.examples.{name}.caption = "{name}"\n' for name in examples())
    (path := folder / "lesson.toml").write_text(f'scenes = ["examples.py:Examples"]\n{captions}')
    return load_lesson(path)


def write_pictures(scratch: Path) -> None:
    render_slides(lesson_of_examples(scratch), scratch, Options(notify=print, workers=1))
    left, top, width, height = stage.STAGE.inset(-20 * stage.PX).area
    PICTURES.mkdir(parents=True, exist_ok=True)
    for stale in PICTURES.glob("*.png"):
        stale.unlink()
    for name in examples():
        (slide,) = scratch.glob(f"slides/*-{name}.png")
        size = (round(width * SCALE), round(height * SCALE))
        figure = Image.open(slide).resize(size, box=(left, top, left + width, top + height))
        figure.quantize(method=Image.Quantize.FASTOCTREE).save(
            PICTURES / f"{name}.png", optimize=True
        )


if __name__ == "__main__":
    (ROOT / "docs" / "reference.md").write_text(reference(), encoding="utf-8")
    with TemporaryDirectory() as folder:
        write_pictures(Path(folder))
