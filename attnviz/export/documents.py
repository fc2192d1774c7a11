"""Compiling the Typst templates. The lesson reaches them as JSON, so its text is never markup."""

import json
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any

import typst

from attnviz.lesson.fonts import fonts
from attnviz.lesson.theme import DEFAULT_FONT, Theme


def compile_pdf(
    template: str, data: Mapping[str, Any], theme: Theme, target: Path, root: Path | None = None
) -> None:
    """Pictures that the data names are found under `root`."""
    source = (files("attnviz.export") / "templates" / template).read_bytes()
    inputs = {"data": json.dumps({"fonts": [theme.font, DEFAULT_FONT], **data})}
    compiler = typst.Compiler(
        root=root or target.parent, font_paths=fonts(theme.font_folder), sys_inputs=inputs
    )
    document = compiler.compile(input=source, format="pdf")
    assert isinstance(document, bytes)
    target.write_bytes(document)
