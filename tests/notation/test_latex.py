import pytest
import typst

from attnviz.notation.latex import Unreadable, read_latex
from attnviz.notation.rich import plain
from attnviz.script.wording import Wording

FORMULAS = {
    r"\mathrm{softmax}\left(\frac{QK^\top}{\sqrt{d_k}}\right)V": "softmax(QKᵀ / √d_k)V",
    r"q \cdot k / \sqrt{d_k}": "q · k/√d_k",
    r"z_i = \sum_{j=1}^n \alpha_{ij}\mathbf{v}_j": "z_i = Σ_(j=1)^nα_ijv_j",
    r"\frac{a+b}{2}": "(a + b) / 2",
    r"W^Q \in \mathbb{R}^{d \times 2}": "W^Q ∈ ℝ^(d×2)",
    r"\begin{bmatrix}1 & -2.5\\3 & 4\end{bmatrix}": "[1, −2.5; 3, 4]",
    r"\hat{y}\,\sqrt[3]{\binom{n}{k}}": "y\u0302 ^3√((n; k))",
    r'\text{a" #(1+1) "}': 'a" #(1+1) "',
}


@pytest.mark.parametrize("source", FORMULAS)
def test_latex_is_typeset_and_has_a_reading_on_one_line(source):
    read = read_latex(source)
    assert plain(read.line) == FORMULAS[source]
    assert "#(" not in read.typst
    assert typst.compile(f"${read.typst}$".encode(), format="svg", ignore_system_fonts=True)


@pytest.mark.parametrize(
    ("source", "cause"),
    [(r"\softmx(x)", r"\\softmx is not known"), (r"\frac{a", "braces"), ("a^", "missing")],
)
def test_what_cannot_be_read_is_named_and_printed_as_typed(source, cause):
    with pytest.raises(Unreadable, match=cause):
        read_latex(source)
    assert plain(Wording({}, {}).filled(rf"So \({source}\).")) == rf"So \({source}\)."


def test_latex_takes_a_colour_and_placeholders():
    (span,) = Wording({}, {"d_k": 3}).filled(r"{key:\(\sqrt{$d_k}\)}")
    assert (span.role, span.latex, span.text) == ("key", r"\sqrt{3}", "√3")
