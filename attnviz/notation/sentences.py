"""Cuts a text into its sentences, for the voice and for subtitles."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, pairwise

from attnviz.notation.rich import Rich, Span, rich

_CLOSING = r"""[”’“"')\]»«]"""  # German closes a quotation with “ or «
# A closing quotation mark or bracket stays with its sentence, which goes on if a small letter
# follows: “why?” is a query.
_END = re.compile(rf"[.?!](?= )|[.?!…]{_CLOSING}+(?= [^a-zà-ÿ])|[。？！]+[”’」』）]*")
# A full stop ends no sentence where it belongs to one of these.
_ABBREVIATION = re.compile(
    r"""(?<![\w.]) (?:
        (?: [eE]\.\ ?g | [iI]\.\ ?e | [cC]f | vs | viz | w\.r\.t | i\.i\.d | a\.k\.a | s\.t
          | approx | resp | Dr | Prof | Mrs? | Ms | St
          | [zZ]\.\ ?B | d\.\ ?h | u\.\ ?a | bzw | [vV]gl | ca | sog | p\.\ ?e[xj] ) \.
        # These may end a sentence too, and do if a capital follows.
      | (?: et\ al | etc | usw | U\.S | Ph\.D ) \. (?!\ [“"]?[A-ZÄÖÜ])
        # These stand before a number, as in “Fig. 2” and “Eq. (3)”.
      | (?i: figs? | eqn?s? | sect? | ch | chap | tab | alg | app | thm | ref | vol | no | pp | abb
          | kap | gl | nr ) \. (?=\ \(?(?:\d|[A-Z]\b(?!\ [a-z])))
        # German writes “the second” as “der 2.”
      | (?i: d(?:e[rmns]|ie|as) | [ai]m | zu[mr] ) \ \d{1,2} \.
    )""",
    re.VERBOSE,
)
_SPACES = re.compile(r"[^\S\u00a0\u202f]+")  # a space that does not break holds 524 800 together


def sentences(text: Rich) -> list[Rich]:
    """Each sentence with its styling, with single spaces inside it and none at either end.

    No sentence ends at an abbreviation, or within a formula or one of the lesson's tokens.
    """
    spans = tuple(_single_spaced(text))
    # What may not be cut is hidden behind letters, but for the full stop that closes a formula.
    outline = "".join(
        re.sub(r"[^.]|\.(?!$)|(?<=\.)\." if span.latex else ".", "x", span.text)
        if span.latex or span.token or span.code
        else span.text
        for span in spans
    )
    outline = _ABBREVIATION.sub(lambda found: "x" * len(found[0]), outline)
    cuts = [0, *(end.end() for end in _END.finditer(outline)), len(outline)]
    parts = (
        excerpt(spans, start + outline.startswith(" ", start), end - outline.endswith(" ", 0, end))
        for start, end in pairwise(cuts)
    )
    return list(filter(None, parts))


def _single_spaced(text: Rich) -> Iterator[Span]:
    follows_space = True
    for span in text:
        words = _SPACES.sub(" ", span.text)
        if words := words.removeprefix(" ") if follows_space else words:
            follows_space = words.endswith(" ")
            yield replace(span, text=words)


def excerpt(spans: Rich, start: int, end: int) -> Rich:
    """The part of the text from one character up to another."""
    places = accumulate((len(span.text) for span in spans), initial=0)
    return rich(
        replace(span, text=span.text[max(start - place, 0) : max(end - place, 0)])
        for span, place in zip(spans, places, strict=False)
    )
