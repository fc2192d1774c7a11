"""Compiling the Typst templates. The lesson reaches them as JSON, so its text is never markup."""

import json
from collections.abc import Iterable, Mapping
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from typing import Any

import typst

from attnviz.lesson.look.fonts import fonts
from attnviz.lesson.look.theme import DEFAULT_FONT
from attnviz.lesson.model import Lesson


def compile_pdf(
    template: str,
    parts: Iterable[Mapping[str, Any]],
    lesson: Lesson,
    target: Path,
    root: Path | None = None,
) -> None:
    """Compile a template to a PDF, once for each piece of data, and join the pages.

    The template is filled with each part in turn, since Typst holds a whole one in memory.

    Pictures that the data names are found under `root`.
    """
    theme, language = lesson.theme, lesson.conventions.typst_language
    about = {"author": lesson.author, "course": lesson.course, "language": language}
    source = (files("attnviz.export") / "templates" / template).read_bytes()
    compiler = typst.Compiler(root=root or target.parent, font_paths=fonts(theme.font_folder))

    def compiled(data: Mapping[str, Any]) -> bytes:
        inputs = {"data": json.dumps({"fonts": [theme.font, DEFAULT_FONT], **about, **data})}
        document = compiler.compile(input=source, format="pdf", sys_inputs=inputs)
        assert isinstance(document, bytes)
        return document

    first, *rest = map(compiled, parts)
    if rest:
        _join([first, *rest], target)
    else:
        target.write_bytes(first)


def _join(documents: list[bytes], target: Path) -> None:
    from pypdf import PdfReader, PdfWriter
    from pypdf.generic import NameObject

    whole = PdfWriter()
    for document in documents:
        whole.append(part := PdfReader(BytesIO(document)))
    whole.metadata = part.metadata
    whole.root_object[NameObject("/Lang")] = part.root_object["/Lang"]
    whole.write(target)
