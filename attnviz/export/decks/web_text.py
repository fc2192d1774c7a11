"""Turns styled text into the JSON that the deck's pages draw."""

from typing import Any

from attnviz.notation.latex import on_one_line
from attnviz.notation.rich import Rich


def spans_json(spans: Rich) -> list[dict[str, Any]]:
    """Styled text, in the form that `styled` in web/common.js draws."""
    spans = on_one_line(spans)
    return [{"text": s.text, "level": s.level, "role": s.role, "bold": s.bold} for s in spans]
