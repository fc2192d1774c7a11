"""Typeset mathematics. Each symbol is a piece of its own, in its role's colour, and can travel."""

import re
from dataclasses import replace

import numpy as np

from attnviz.notation.formula import CLOSING, Group, Node, Row, parse
from attnviz.notation.latex import read_latex
from attnviz.notation.maths.signs import kind_of_sign
from attnviz.notation.maths.typst import typst_source
from attnviz.notation.rich import Content, Level, Rich, Span, plain, rich, symbol_key
from attnviz.stage.box import PX, Box
from attnviz.stage.marks import tag
from attnviz.stage.shapes import Uncoloured
from attnviz.stage.text.text import SMALLEST, Glyphs, WholeText, cut_longest_token
from attnviz.stage.text.typeset import LEANING, quoted, typeset_mathematics

_CLASSES = {"relation": "relation", "binary": "vary", "punctuation": "punctuation"}  # in Typst


class Formula(Uncoloured):
    """A typeset formula, as large as fits its box up to `size`. Overlong words in it are cut."""

    def __init__(self, box: Box, *content: Content, size: float = 60) -> None:
        super().__init__()
        line = rich(content)
        self._typeset(line, box)
        while self.pieces and Box.around(self.pieces).width * SMALLEST * PX > box.width:
            line, longer = cut_longest_token(line), line
            if line == longer:
                break  # the audit will report it, if it is too small
            self._typeset(line, box)
        self.submobjects = list(self.pieces)
        if self.pieces:
            ink = Box.around(self.pieces)
            em = min(size * PX, box.width / ink.width, box.height / ink.height)
            for piece in self.pieces:
                piece.points = (piece.outline - ink.centre) * em + box.centre
                tag(piece, sources=(((piece.key, False),), ((piece.key, True),)))

    def _typeset(self, line: Rich, box: Box) -> None:
        """Make the pieces, at a size of one em."""
        source = _Source()
        setting = typeset_mathematics(source.row(parse(line), "base"), len(source.spans))
        self.source = WholeText(plain(line), setting.lacks_glyph, box)
        self.pieces = [
            Glyphs(span, outline, self.source, "ink")
            for span, outline in zip(source.spans, setting.outlines, strict=True)
            if len(outline)
        ]


class _Source:
    """Typst's source for a formula. The lecturer's text is only ever inside strings."""

    def __init__(self) -> None:
        self.spans: list[Span] = []

    def row(self, row: Row, level: Level) -> str:
        parts = []
        for before, node in zip([None, *row], row, strict=False):
            if before and _is_spaced(before, node):
                parts.append("space")
            parts.append(
                self.group(node, level) if isinstance(node, Group) else self.atom(node, level)
            )
        return "/**/".join(parts) or '""'  # Typst would keep a space beside a word

    def atom(self, span: Span, level: Level) -> str:
        if span.latex:
            return self.inked(span, typst_source(read_latex(span.latex).tree))
        text, own = re.sub(r"\s", " ", span.text), span.token or span.value is not None
        if text.isspace():
            return "wide"
        body, kind = quoted(text), None if own else _CLASSES.get(kind_of_sign(text))
        if text == "Σ" and not own:
            return f'class("large", limits({self.inked(span, "sum")}))'
        if not own and text.isalpha():
            body = f"italic({body})" if len(text) == 1 else body
            span = replace(span, key=symbol_key(text, level, span.role))
        return f'class("{kind or "normal"}", {self.inked(span, body)})'

    def group(self, group: Group, level: Level) -> str:
        if group.kind in ("sub", "super"):
            base, script = group.parts
            scripts = {"b" if group.kind == "sub" else "t": self.row(script, group.kind)}
            if base and isinstance(inner := base[0], Group) and inner.kind == "sub" != group.kind:
                base, scripts["b"] = inner.parts[0], self.row(inner.parts[1], "sub")
            elif group.kind == "super" and _leans(base):
                scripts["t"] = f"#h(0.15em) {scripts['t']}"
            attached = ", ".join(f"{place}: {source}" for place, source in scripts.items())
            return f"attach({self.row(base, level)}, {attached})"
        parts = [self.row(part, level) for part in group.parts]
        if group.kind == "matrix":
            rows = np.reshape(parts, (-1, group.width))
            body = f'mat(delim: "[", {"; ".join(", ".join(row) for row in rows)})'
        elif group.kind == "brackets":
            body = f"lr(\\{group.span.text} {parts[0]} \\{CLOSING[group.span.text]})"
        else:
            body = f"{'frac' if group.kind == 'fraction' else 'sqrt'}({', '.join(parts)})"
        return self.inked(group.span, body)

    def inked(self, span: Span, body: str) -> str:
        """Give a piece its index as its colour, so that it can be found in Typst's output."""
        self.spans.append(replace(span, key=span.key or ("sign", span.text)))
        return f'text(fill: #rgb("#{len(self.spans) - 1:06x}"), {body})'


def _base(node: Node) -> Node:
    scripted = isinstance(node, Group) and node.kind in ("sub", "super") and node.parts[0]
    return _base(node.parts[0][0]) if isinstance(node, Group) and scripted else node


def _is_spaced(*neighbours: Node) -> bool:
    """Whether two neighbours need a space between them: a word does, beside a letter or number."""
    spans = [span for span in map(_base, neighbours) if isinstance(span, Span)]
    terms = [span for span in spans if span.token or span.text[-1].isalnum()]
    return len(terms) == 2 and any(it.token or it.text[1:].isalpha() for it in terms)


def _leans(row: Row) -> bool:
    """Whether a row ends in a capital that would lean into a raised letter."""
    return any(isinstance(it, Span) and it.text.endswith((*LEANING,)) for it in row[-1:])
