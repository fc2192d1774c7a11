r"""Turning an entry of the script into styled text.

An entry is text with `$placeholders`, `{role:marked}` stretches and \(LaTeX\). In a marked stretch
`_` and `^` lower or raise the word, placeholder or (bracketed group) that follows. An entry may
instead be a table of such texts, keyed by facts: the first that holds is used, or else `otherwise`.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from copy import copy
from numbers import Integral, Real
from string import Template
from typing import Any, TypeAlias, cast

from attnviz.errors import InputError, unknown
from attnviz.notation.latex import LATEX, latex_span, standardised
from attnviz.notation.numbers import Notation
from attnviz.notation.rich import Content, Level, Rich, Span, plain, rich
from attnviz.script.outcomes import chosen, holding

Value: TypeAlias = "Content | float"  # what fills a placeholder

STYLES: dict[str, dict[str, Any]] = {
    "math": {},
    "bold": {"bold": True},
    **{role: {"role": role} for role in ("muted", "focus", "query", "key", "value", "weight")},
    **{role: {"role": role} for role in ("attended", "mlp", "negative")},
}

_IN_LATEX = {"\\": r"\backslash ", "^": "ˆ"}
_SHIFTED = re.compile(r"([_^])(?:\(([^()]*)\)|(\$\w+|[−-]?\d+\.\d+|[−-]\d+|[^\W_]+))|\$\w+")
# A coloured stretch that is only a symbol, such as Q, W_Q or K^T.
_SYMBOL = re.compile(r"[A-Za-z](?:[_^](?:\([^()]*\)|\$?[^\W_]+))*")


def _marks(roles: Collection[str]) -> re.Pattern[str]:
    return re.compile(rf"\{{({'|'.join([*STYLES, *roles])}):((?:\$\{{\w+\}}|[^{{}}])*)\}}")


def placeholders_in(text: str) -> list[str]:
    """The names of its placeholders. The dollars around a formula do not start one."""
    return Template(standardised(text)).get_identifiers()


def _printed(value: Value) -> Content:
    """A plain number, Python's or numpy's, is given the lesson's decimals and decimal mark."""
    if isinstance(value, Integral):
        return str(value)
    if isinstance(value, Real):
        return Notation.of(float(value), short=True)(float(value))
    return cast("Content", value)


def _as_latex(span: Span) -> str:
    """A placeholder's value, written so that LaTeX does not take its characters for commands."""
    if span.value is not None:
        return span.text.replace(",", "{,}")
    if span.token:
        return re.sub(r"[\\{}$%#&_^]", lambda it: _IN_LATEX.get(it[0], f"\\{it[0]}"), span.text)
    return span.latex or plain((span,))


def stray_mark(text: str, roles: Collection[str] = ()) -> str | None:
    """The style of something that was meant as a mark, but would be shown as it is typed."""
    styles = "|".join([*roles, "[A-Za-z]{3,}"])
    found = re.search(rf"\{{({styles}):", _marks(roles).sub("", LATEX.sub("", standardised(text))))
    return found[1] if found else None


class Wording:
    """Looks entries of the script up by name, and fills in their placeholders from `values`.

    `roles` are a chapter's own colours. `references` are facts about what else the lesson plays,
    which can choose outcomes as the values do.
    """

    def __init__(
        self,
        entries: Mapping[str, Any],
        values: Mapping[str, Value],
        *,
        roles: Collection[str] = (),
        references: Mapping[str, bool] | None = None,
    ) -> None:
        self._entries = entries
        self._values = values
        self._marks = _marks(roles)
        self._facts = {**(references or {}), **values}
        self._within: tuple[str, ...] = ()  # the entries that are being filled

    def __call__(self, name: str) -> Rich:
        if name not in self._entries:
            known = [*self._values, *self._entries]
            raise InputError(f"script: {unknown('placeholder or label', name, known)}")
        if name in self._within:
            raise InputError(f"script: “{name}” has ${name} in it, which has no value here.")
        inner = copy(self)
        inner._within += (name,)
        return inner.filled(chosen(self._entries[name], self._facts))

    def outcome(self, name: str) -> str:
        """The name of the outcome that applies, for an entry that has several."""
        return holding(self._entries[name], self._facts)

    def filled(self, text: str) -> Rich:
        formulas: dict[str, Content] = {}

        def set_aside(found: re.Match[str]) -> str:
            """Swap a formula for a placeholder, so that its braces are not read as marks."""
            name = f"LaTeX{len(self._values) + len(formulas)}"
            formulas[name] = latex_span(self._filled_latex(found[1]))
            return f"${{{name}}}"

        text, wording = LATEX.sub(set_aside, standardised(text)), copy(self)
        wording._values = {**self._values, **formulas}
        return rich(wording._marked(text))

    def text(self, name: str) -> str:
        return plain(self(name))

    def _filled_latex(self, formula: str) -> str:
        source = ""
        for part in self._filled(formula):
            piece = "".join(map(_as_latex, rich(part)))
            # Without braces, x^$n would raise only the first digit of 12.
            source += (
                f"{{{piece}}}"
                if source.rstrip().endswith(("^", "_")) and not source.endswith(r"\_")
                else piece
            )
        return source

    def _marked(self, text: str) -> Iterator[Content]:
        parts = self._marks.split(text)
        yield self._filled(parts[0])
        for style, inside, after in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
            spans = rich(self._shifted(inside), **STYLES.get(style, {"role": style}))
            is_math = style == "math" or (style != "bold" and _SYMBOL.fullmatch(inside))
            yield rich(spans, math=True) if is_math else spans
            yield self._filled(after)

    def _shifted(self, text: str) -> Iterator[Content]:
        done = 0
        for match in _SHIFTED.finditer(text):
            if match[1]:  # otherwise it is a placeholder, whose underscores lower nothing
                level: Level = "sub" if match[1] == "_" else "super"
                yield self._filled(text[done : match.start()])
                yield rich(self._filled(match[2] or match[3] or ""), level=level)
                done = match.end()
        yield self._filled(text[done:])

    def _filled(self, text: str) -> Iterator[Content]:
        done = 0
        for match in Template.pattern.finditer(text):
            name = match["named"] or match["braced"]
            yield text[done : match.start()]
            if name is None:
                yield "$"
            else:  # a value, or else a phrase that the script keeps as an entry of its own
                yield _printed(self._values[name]) if name in self._values else self(name)
            done = match.end()
        yield text[done:]
