"""LaTeX as lecturers paste it: what it means on one line, and what is refused."""

import pytest
import typst
from hypothesis import given, settings
from hypothesis import strategies as st

from attnviz.notation.latex import Unreadable, read_latex
from attnviz.notation.maths.tex import tex_source
from attnviz.notation.maths.typst import typst_source
from attnviz.notation.numbers import Notation
from attnviz.notation.rich import plain, token
from attnviz.script.wording import Wording, placeholders_in
from attnviz.voice.formulas import formula_words
from tests.papers import FORMULAS

ON_ONE_LINE = {
    r"\mathrm{softmax}\left(\frac{QK^\top}{\sqrt{d_k}}\right)V": "softmax(QKᵀ / √d_k)V",
    r"q \cdot k / \sqrt{d_k}": "q · k/√d_k",
    r"z_i = \sum_{j=1}^n \alpha_{ij}\mathbf{v}_j": "z_i = Σ_(j=1)^n α_ij v_j",
    r"W^Q \in \mathbb{R}^{d \times 2}": "W^Q ∈ ℝ^(d×2)",
    r"\begin{bmatrix}1 & -2.5\\3 & 4\end{bmatrix}": "[1, −2.5; 3, 4]",
    r"\hat{y}\,\sqrt[3]{\binom{n}{k}}": "y\u0302 (C(n, k))^(1/3)",
    r'\text{a" #(1+1) "}': 'a" #(1+1) "',
    r"\frac{a+b}{2}": "(a + b) / 2",
    r"\sqrt{2d}": "√(2d)",
    r"\sqrt{2}d": "(√2)d",
    r"\sqrt{x^2} + \sqrt{x}^2": "√(x^2) + (√x)^2",
    r"\frac{1}{2n}": "1 / (2n)",
    r"\frac12 n": "(1 / 2)n",
    r"x / \frac{a}{b}": "x/(a / b)",
    r"\frac{\frac{a}{b}}{c} - \frac{\log x}{2}": "(a / b) / c − (log x) / 2",
    r"{\frac{a}{b}}^2 + e^{2x} + e^{s_i}": "(a / b)^2 + e^(2x) + e^(s_i)",
    r"O(n^2 d)": "O(n^2 d)",
    r"\mathrm{head_1} \not= -\overline{a+b}": "head_1 ≠ −overline(a + b)",
    r"s = q \cdot k \\ w = e^{s}": "s = q · k; w = e^s",
    r"\begin{aligned} s &= a \\ &= b \\ &\quad - c \end{aligned}": "s = a = b − c",
    r"\begin{equation} a = 1 \end{equation} \begin{equation} b = 2 \end{equation}": "a = 1; b = 2",
    r"\operatorname*{arg\,max}_{w} p(w)": "arg max_w p(w)",
    r"\underbrace{Q + M}_{\text{scores}}": "Q + M [scores]",
    r"\text{a {b} top-$k$} + 50% + x \sim p": "a b top-k + 50% + x ∼ p",
    "a % a comment\n + b": "a + b",
}


def compiles(*sources):
    page = "\n".join(f"$ {source} $" for source in sources)
    return typst.compile(page.encode(), format="pdf", ignore_system_fonts=True)


@pytest.mark.parametrize("source", ON_ONE_LINE)
def test_a_formula_keeps_its_meaning_on_one_line(source):
    assert plain(read_latex(source).line) == ON_ONE_LINE[source]
    assert "#(" not in read_latex(source).typst


def test_formulas_from_papers_are_typeset_both_in_text_and_on_their_own():
    read = [read_latex(source) for source in (*FORMULAS, *ON_ONE_LINE)]
    assert compiles(*(it.typst for it in read), *(typst_source(it.tree) for it in read))


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (r"\softmx(x)", r"\\softmx is not known"),
        (r"\cancel{x}", r"\\cancel is not known"),
        (r"\frac{a", "braces"),
        ("a^", "missing"),
        ("x_i_j", "two _ scripts"),
        ("10^-4", "needs braces"),
        ("a % b", "comment"),
        (r"\left( a", r"\\left and \\right"),
        (r"{a \\ b}", "inside braces"),
        (r"\not x", "needs a relation"),
        (r"\begin{tikzcd} a \end{tikzcd}", "tikzcd is not known"),
        (r"\newcommand{\x}{y} \x", "write each use out"),
        ("{" * 400 + "}" * 400, "nested"),
        ("(" * 400 + ")" * 400, "nested"),
    ],
    ids=lambda it: it[:20],
)
def test_what_cannot_be_read_is_named_and_printed_as_typed(source, cause):
    with pytest.raises(Unreadable, match=cause):
        read_latex(source)
    assert plain(Wording({}, {}).filled(rf"So \({source}\).")) == rf"So \({source}\)."


PIECES = [
    *"{}{}()[]|^_'&,-=a2.%$\"#",
    r"\\",
    r"\frac",
    r"\sqrt",
    r"\left(",
    r"\right.",
    r"\sum",
    r"\,",
]
PIECES += [r"\hat", r"\text", r"\mathrm", r"\not", r"\underbrace", r"\big", r"\over", r"\max", "{}"]
PIECES += [r"\begin{cases}", r"\end{cases}", r"\operatorname", r"\limits", r"\bf", r"\!"]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=7))
def test_any_latex_is_either_refused_or_written_in_every_form(pieces):
    try:
        read = read_latex(" ".join(pieces))
    except Unreadable:
        return
    formula_words(read.tree, str)
    tex_source(read.tree)
    assert compiles(read.typst, typst_source(read.tree))


@pytest.mark.parametrize(
    ("text", "formulas", "placeholders"),
    [
        (r"$\alpha$, $x$ and $d_k$.", [r"\alpha", "x", "d_k"], []),
        (r"\[a\] or $$ x^2 $$", ["a", " x^2 "], []),
        ("$$5 or $$6 = $$7", [], []),
        ("$n × $n, $n/$n, ${n}$$", [], ["n"]),
        ("\\(K^\top \times \nabla\\) $\theta$", [r"K^\top \times \nabla", r"\theta"], []),
        ("\\(a =\ne^x \\\\\nu\\)", ["a =\ne^x \\\\\nu"], []),
        (r"\(\text{top-$k$}\)", [r"\text{top-\ensuremath{k}}"], []),
        (r"\(x^$n\)", ["x^{12}"], ["n"]),
    ],
)
def test_formulas_are_told_from_prices_and_placeholders(text, formulas, placeholders):
    assert [it.latex for it in Wording({}, {"n": 12}).filled(text) if it.latex] == formulas
    assert placeholders_in(text) == placeholders


def test_latex_takes_a_colour_and_placeholders():
    values = {"d_k": 3, "word": token("a_b%"), "top": Notation()(-0.5)}
    (span,) = Wording({}, values).filled(r"{key:\(\sqrt{$d_k}\)}")
    assert (span.role, span.latex, span.text) == ("key", r"\sqrt{3}", "√3")
    assert plain(Wording({}, values).filled(r"\(\text{$word} = e^$top\)")) == "a_b% = e^−0.50"


def test_a_script_in_a_mark_shows_where_it_ends():
    line = Wording({}, {}).filled("{math:10000^(2i/d) x^0.5 y^-1 a_(t+1)}")
    assert plain(line) == "10000^(2i/d) x^0.5 y^-1 a_(t+1)"
    assert [it.text for it in line if it.level != "base"] == ["2i/d", "0.5", "-1", "t+1"]
