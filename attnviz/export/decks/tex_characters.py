"""Teaches LaTeX the characters of a text. pdfLaTeX stops at most, and other engines leave a gap.

A sign that LaTeX has a command for is declared as that command. Any other character is drawn
with the lesson's own fonts, and declared as a picture.
"""

import json
import re
import unicodedata

import regex
import typst

from attnviz.lesson.look.fonts import fonts
from attnviz.lesson.look.theme import DEFAULT_FONT, Theme
from attnviz.notation.maths.signs import ACCENTS, command_for
from attnviz.notation.maths.tex import tex_source
from attnviz.notation.maths.tree import Font, Style, Symbol

_EVERY_ENGINE_HAS = regex.compile(r"[\x00-\xff“”„‘’‚–—…€]")
# The letters of other scripts join up or run from the right, so they cannot be drawn one by one.
_STANDS_ALONE = regex.compile(
    r"[\p{Latin}\p{Greek}\p{Cyrillic}\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Common}\p{Inherited}]"
)
_IS_SIGN = regex.compile(r"(?![\p{C}\p{Z}\p{ea=W}\p{ea=F}])\p{Common}|\p{S}")
_IN_TEXT = {"√": r"\surd", "′": r"{}^{\prime}"}
_ALPHABETS: dict[str, Font] = {"DOUBLE-STRUCK": "bb", "SCRIPT": "cal", "FRAKTUR": "frak"}
_ALPHABETS |= {"BLACK-LETTER": "frak", "SANS-SERIF": "sans", "MONOSPACE": "mono"}

# \attnvizsign{code}{meaning} holds in every engine. \attnvizletter{code}{character}{meaning} holds
# only in pdfLaTeX, and only if that does not know the character already.
#
# In the other engines, unicode-math gives some signs a meaning of its own when the document begins,
# so ours is given after that. Inside a formula its meaning must stay: its \sum stands for the
# character ∑, and if ∑ stood for \sum there, LaTeX would go round in circles for ever.
_MACROS = r"""\newcommand\attnvizdefine[3]{\ifdefined#1\let#2#1%
  \protected\def#1{\ifmmode\expandafter#2\else#3\fi}\else\protected\def#1{#3}\fi}
\newcommand\attnvizlater[3]{\AtBeginDocument{\attnvizdefine#1#2{#3}}}
\newcommand\attnvizsign[2]{\ifPDFTeX\DeclareUnicodeCharacter{#1}{#2}\else
  \begingroup\lccode`\~="#1\lowercase{\endgroup\expandafter\attnvizlater\expandafter~}%
  \csname attnviz#1\endcsname{#2}\catcode"#1=\active\fi}
\newcommand\attnvizletter[3]{\ifPDFTeX\ifcsname u8:\detokenize{#2}\endcsname\else
  \DeclareUnicodeCharacter{#1}{#3}\fi\fi}"""
_NEEDS_A_FONT = (
    r"\PackageError{attnviz}{This script needs --pdf-engine=lualatex -V mainfont=FONT}{}"
)
_PAGES = b"""
#let (characters, families, ink) = json(bytes(sys.inputs.data))
#set document(date: none)
#set page(width: auto, height: auto, margin: 0pt, fill: none)
#set text(font: families, fill: rgb(ink), top-edge: 1em, bottom-edge: -0.3em)
#for character in characters { page(character) }
"""


def declarations(text: str, language: str, pictures: str) -> tuple[list[str], list[str]]:
    """The lines for the preamble, and the characters that must be drawn in the file `pictures`."""
    lines, drawn = [], list[str]()
    for character in sorted(set(_EVERY_ENGINE_HAS.sub("", text))):
        code = f"{ord(character):04X}"
        is_prose = language.partition("-")[0] == "el" and regex.match(r"\p{Greek}", character)
        if not is_prose and (formula := _as_mathematics(character)):
            lines.append(rf"\attnvizsign{{{code}}}{{\ensuremath{{{formula}}}}}")
            continue
        if (meaning := _without_a_picture(character)) is None:
            drawn.append(character)
            picture = rf"\includegraphics[page={len(drawn)},height=1.3em,width=9em,keepaspectratio]"
            meaning = rf"\text{{\raisebox{{-0.3em}}{{{picture}{{{pictures}}}}}}}"
            meaning += r"\allowbreak" * (unicodedata.east_asian_width(character) in "WF")
        if _IS_SIGN.match(character):
            lines.append(rf"\attnvizsign{{{code}}}{{{meaning}}}")
        else:  # the other engines take letters from the font that they are given
            lines.append(rf"\attnvizletter{{{code}}}{{{character}}}{{{meaning}}}")
    return [_MACROS, *lines] if lines else [], drawn


def drawn_characters(characters: list[str], theme: Theme) -> bytes:
    """A PDF with one character on each page."""
    families = [theme.font, DEFAULT_FONT, "New Computer Modern Math"]
    data = json.dumps([characters, families, theme.colours["ink"]])
    pdf = typst.compile(_PAGES, font_paths=fonts(theme.font_folder), sys_inputs={"data": data})
    assert isinstance(pdf, bytes)
    return pdf


def _as_mathematics(character: str) -> str:
    """How a formula would write a sign, a styled letter such as ℝ, or a raised one such as ⁴."""
    if command := _IN_TEXT.get(character) or command_for(character):
        return command
    form = unicodedata.decomposition(character).partition(" ")[0]
    letter = unicodedata.normalize("NFKC", character)
    if len(letter) != 1 or not (command := command_for(letter)):
        return ""
    if form in ("<super>", "<sub>"):
        return f"{{}}{'^' if form == '<super>' else '_'}{{{command}}}"
    name = unicodedata.name(character)
    font = next((font for word, font in _ALPHABETS.items() if word in name), None)
    if form != "<font>" or (font in ("bb", "cal") and not re.fullmatch("[A-Z]", letter)):
        return ""
    style = Style(font or ("" if "ITALIC" in name else "upright"), bold="BOLD" in name)
    return tex_source((Symbol(letter, style),))


def _without_a_picture(character: str) -> str | None:
    """The meaning of a space, an invisible character, an accent, or a letter that needs a font."""
    category = unicodedata.category(character)
    if category.startswith(("Z", "C")) or regex.match(r"\p{Variation_Selector}", character):
        return r"\," if category.startswith("Z") else ""
    for name, accent in ACCENTS.items():
        if character == accent:  # it follows its letter, so it is set back over it
            return rf"\llap{{\ensuremath{{\{name}{{\phantom{{k}}}}}}}}"
    if character == "\u0338":  # it strikes out the relation before it
        return r"\llap{\ensuremath{/\;}}"
    return None if _STANDS_ALONE.match(character) else _NEEDS_A_FONT
