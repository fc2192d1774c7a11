import pytest

from attnviz.notation.latex import latex_span
from attnviz.notation.rich import Span, plain, rich, token
from attnviz.notation.sentences import sentences


@pytest.mark.parametrize(
    "expected",
    [
        ["Lee et al. use 8 heads, e.g. in Fig. 2.", "Why?", "See Eq. (3), i.e. The Rule."],
        ["It is by Lee et al.", "They call it Q.", "q is one row."],
        ["Is it so?", "No.", "A key is 0.5 long, etc. and so on."],
        ["Der 2. Kopf sieht z. B. Verben, vgl. Abb. 3.", "Fertig!"],
        ["It asks “who is tired?”", "“I am.”", "(That is a key.)", "Then “why?” is a query."],
        ["Er sagt „so ist es.“", 'She says "yes!"', "Add (a, b, etc.) and stop."],
        ["Finish “the cat sat on the…”", "You know how “on the…” goes on… Or do you?"],
        ["There are 524\u00a0800 weights."],
    ],
)
def test_only_the_end_of_a_sentence_cuts(expected):
    assert [*map(plain, sentences(rich(" ", " \n ".join(expected), " ")))] == expected


def test_chinese_needs_no_space():
    assert [*map(plain, sentences(rich("你好。再见！")))] == ["你好。", "再见！"]
    assert [*map(plain, sentences(rich("“你好。”再见！")))] == ["“你好。”", "再见！"]


def test_a_sentence_keeps_its_styling_and_its_formulas_and_tokens_whole():
    ways, last, word = latex_span("n! + 1"), latex_span("x = 1."), token("?")
    text = rich(ways, " ways, and ", word, " too", Span(". So ", "key"), last, " Done")
    assert sentences(text) == [
        rich(ways, " ways, and ", word, " too", Span(".", "key")),
        rich(Span("So ", "key"), last),
        rich("Done"),
    ]
