"""The LaTeX commands and environments that a formula may use, besides those for single signs."""

from typing import Literal

from attnviz.notation.maths.signs import ACCENTS
from attnviz.notation.maths.tree import Style


def _each(names: str) -> list[str]:
    return [f"\\{name}" for name in names.split()]


_UPRIGHT, _BOLD = Style("upright"), Style("upright", bold=True)

# These style their one argument.
FONTS = {
    **dict.fromkeys(_each("mathrm mathup"), _UPRIGHT),
    **dict.fromkeys(_each("mathbf bold"), _BOLD),
    **dict.fromkeys(_each("bm boldsymbol pmb mathbfit"), Style(bold=True)),
    **dict.fromkeys(_each("mathcal mathscr"), Style("cal")),
    **dict.fromkeys(_each("mathbb mathbbm mathds Bbb"), Style("bb")),
    r"\mathit": Style("italic"),
    r"\mathfrak": Style("frak"),
    r"\mathsf": Style("sans"),
    r"\mathtt": Style("mono"),
    r"\mathnormal": Style(),
}
# These style all that follows them, up to the end of their group.
FONT_SWITCHES = {r"\rm": _UPRIGHT, r"\bf": _BOLD, r"\it": Style("italic"), r"\cal": Style("cal")}
FONT_SWITCHES |= {r"\sf": Style("sans"), r"\tt": Style("mono")}
# The argument of these is text, in which spaces count.
TEXTS = {
    **dict.fromkeys(_each("text textrm textnormal textup textsc mbox hbox"), _UPRIGHT),
    **dict.fromkeys(_each("textit emph"), Style("italic")),
    r"\textbf": _BOLD,
    r"\textsf": Style("sans"),
    r"\texttt": Style("mono"),
}

FUNCTIONS = _each(
    "arccos arcsin arctan arg cos cosh cot coth csc deg dim erf exp hom ker lg ln log sec sgn sin "
    "sinh softmax tan tanh"
)
FUNCTIONS_WITH_LIMITS = _each("argmax argmin det gcd inf lim liminf limsup max min Pr sup")

SPACES = {r"\,": 0.17, r"\:": 0.22, r"\>": 0.22, r"\;": 0.28, "\\ ": 0.33, "~": 0.33}
SPACES |= {r"\thinspace": 0.17, r"\medspace": 0.22, r"\thickspace": 0.28, r"\space": 0.33}
SPACES |= {r"\enspace": 0.5, r"\quad": 1, r"\qquad": 2}

ACCENT_NAMES = {f"\\{name}": name for name in ACCENTS}
ACCENT_NAMES |= {r"\widehat": "hat", r"\widetilde": "tilde", r"\overrightarrow": "vec"}
FRACTIONS = _each("frac dfrac tfrac cfrac nicefrac sfrac")
BINOMIALS = _each("binom dbinom tbinom")
ARROWS = {r"\xrightarrow": "⟶", r"\xleftarrow": "⟵", r"\xRightarrow": "⟹", r"\xmapsto": "⟼"}
SIZES = [size + side for size in _each("big Big bigg Bigg") for side in ("", "l", "r", "m")]

# These only adjust the look or the numbering, so a formula means the same without them.
IGNORED = _each(
    "! displaystyle textstyle scriptstyle scriptscriptstyle nolimits nonumber notag mathstrut "
    "strut allowbreak middle negthinspace hline hdashline hfill tiny scriptsize footnotesize small "
    "normalsize large Large LARGE huge Huge"
)
IGNORED_WITH_ARGUMENT = _each("label color vphantom vspace")
KEEP_ARGUMENT = _each("mathbin mathrel mathord mathopen mathclose mathpunct smash ensuremath")

# For each environment, the kind of grid that it is and the brackets around it.
ENVIRONMENTS: dict[str, tuple[Literal["matrix", "cases", "lines"], str, str]] = {
    **dict.fromkeys(("matrix", "smallmatrix", "array"), ("matrix", "", "")),
    "pmatrix": ("matrix", "(", ")"),
    "bmatrix": ("matrix", "[", "]"),
    "Bmatrix": ("matrix", "{", "}"),
    "vmatrix": ("matrix", "|", "|"),
    "Vmatrix": ("matrix", "‖", "‖"),
    **dict.fromkeys(("cases", "dcases"), ("cases", "{", "")),
    **dict.fromkeys(("align", "aligned", "alignat", "alignedat", "split"), ("lines", "", "")),
    **dict.fromkeys(("gather", "gathered", "multline", "eqnarray"), ("lines", "", "")),
    **dict.fromkeys(("equation", "displaymath", "math"), ("lines", "", "")),
}
