"""The HTML with which a notebook shows an attention head."""

from collections.abc import Sequence
from html import escape

import numpy as np

from attnviz.core.arrays import Array

MOST_SHOWN = 24  # rows, and columns
LONGEST_LABEL = 24
# Cells bring their own ground and ink, and all else takes the notebook's, so any theme will do.
COLD, HOT = np.array([244, 246, 250]), np.array([18, 89, 195])
WHITE_INK_FROM = 0.82  # here black and white both have a contrast of 4.5:1
_CELL = "padding:0.35em 0.5em;border:0;white-space:nowrap"


def framed(inside: str) -> str:
    """Wrap HTML in a box that MathJax skips, so that a user's $…$ is not read as mathematics."""
    return f'<div class="tex2jax_ignore mathjax_ignore" style="overflow-x:auto">{inside}</div>'


def text(typed: str) -> str:
    """Escape a user's text, and keep its writing direction from affecting its neighbours."""
    return f"<bdi>{escape(typed)}</bdi>"


def heat_map(weights: Array, masked: Array, queries: Sequence[str], keys: Sequence[str]) -> str:
    """Draw the weights as an HTML table, with a row for each query and a column for each key."""
    rows, columns = (range(min(length, MOST_SHOWN)) for length in weights.shape)
    lines = [_heading("", "col") + "".join(_heading(_name("k", j, keys), "col") for j in columns)]
    for i in rows:
        cells = (_cell(weights[i, j], blocked=masked[i, j] == -np.inf) for j in columns)
        lines.append(_heading(_name("q", i, queries), "row") + "".join(cells))
    notes = ["<b>Attention weights.</b> Each row is a query, shared out among the keys."]
    if np.isneginf(masked).any():
        notes.append("A dot is a key that the mask hides.")
    if max(weights.shape) > MOST_SHOWN:
        notes.append(
            "These are the first {} by {} of {} by {}.".format(
                len(rows), len(columns), *weights.shape
            )
        )
    body = "".join(f'<tr style="background:none">{line}</tr>' for line in lines)
    style = "border-collapse:separate;border-spacing:2px;margin:0;width:auto;table-layout:auto"
    return framed(f'<p>{" ".join(notes)}</p><table style="{style};color:inherit">{body}</table>')


def _name(symbol: str, index: int, words: Sequence[str]) -> str:
    if not words:
        return f"{symbol}<sub>{index + 1}</sub>"
    word = words[index]
    return text(word[:LONGEST_LABEL] + "…" * (len(word) > LONGEST_LABEL))


def _heading(name: str, scope: str) -> str:
    side = "right" if scope == "row" else "center"
    return f'<th scope="{scope}" style="{_CELL};text-align:{side}">{name}</th>'


def _cell(weight: float, *, blocked: bool) -> str:
    style = f"{_CELL};text-align:center"
    if blocked:
        return f'<td style="{style}" title="masked">·</td>'
    ground = bytes((COLD + (HOT - COLD) * np.nan_to_num(weight)).round().astype(np.uint8)).hex()
    ink = "ffffff" if weight >= WHITE_INK_FROM else "000000"
    style += f";background-color:#{ground};color:#{ink}"
    return f'<td style="{style}" title="{weight:.6g}">{weight:.2f}</td>'
