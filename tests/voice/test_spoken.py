import numpy as np
import pytest
import regex

from attnviz.errors import InputError
from attnviz.lesson import Overrides, load_lesson
from attnviz.notation.latex import latex_span
from attnviz.script.entries import builtin_script
from attnviz.script.wording import Wording
from attnviz.voice.names import check_language
from attnviz.voice.signs import sign_wording
from attnviz.voice.sound import HIGHEST_PEAK, LOUDNESS, levelled
from attnviz.voice.spoken import spoken
from tests.papers import FORMULAS

SAY = builtin_script("speech").__getitem__


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("[−0.68, 0.44]", "minus 0 point 6 8, 0 point 4 4"),
        ("at [-0.68]", "at minus 0 point 6 8"),
        ("self-attention in GPT-2", "self-attention in GPT-2"),
        ("GPT-2's tokens", "GPT 2's tokens"),
        ("“It was…” You know.", "“It was.” You know."),
        ("q · k", "q dot k"),
        ("QKᵀ / √d_k", "Q K transposed divided by the square root of d k"),
        ("1.0e−6", "1 point 0 times ten to the power minus 6"),
        ("token #901 gets −∞.", "token number 901 gets minus infinity."),
        (
            "A word. The weights, A, sum. A is square.",
            "A word. The weights, eigh, sum. eigh is square.",
        ),
        ("ReLU's curve, RoPE and numpy", "relloo's curve, rope and numpie"),
        ("W_up, W^O, W^1 and the KV cache", "W up, W O, W 1 and the K V cache"),
        ("1\xa0024\xa0000, or 1,024", "1024000, or 1,024"),
        ("[[phonemes]]", "phonemes"),
        (r"Change “␣” to “\n” after “␣cat”.", "Change space to new line after “ cat”."),
        ("j < i, so n - 1 or n-1", "j is less than i, so n minus 1 or n minus 1"),
        ("top-k, x-axis - a thing, and/or <eos>", "top-k, x-axis - a thing, and/or eos"),
        ("10⁻⁴ and x₁²", "10 to the power minus 4 and x 1 squared"),
        ("O(n^2 d) in ℝ, with ϵ", "O(n squared d) in R, with ε"),
        ("1/(2n) of it", "1 divided by the quantity 2n, of it"),
        ("{math:e^(a+b)}", "e to the power the quantity a plus b"),
        ("Lee et al. do, e.g. in Fig. 2.", "Lee and others do, for example in figure 2."),
        (r"\(j < i\)", "j is less than i"),
        (r"\(O(n^2 d)\)", "O of n squared times d"),
        (r"\(x \in \mathbb{R}^d\), \(\epsilon\)", "x in R to the power d, ε"),
        (r"\(\sqrt{2d}\)", "the square root of the quantity 2 d"),
        (r"\(\sqrt{2}d\)", "the square root of 2 times d"),
        (r"\(\frac{1}{2n} + 1\)", "1 divided by the quantity 2 n, plus 1"),
        (r"\(n(n-1)\)", "n times the quantity n minus 1"),
        (r"\(\sum_{j=1}^T a_j\)", "the sum over j equals 1 up to T, of eigh j"),
        (r"\(softmax(x^{(l)}) W^O\)", "softmax of x superscript l times W O"),
        (r"\(\|\hat q\| \not= p(w|x)\)", "the norm of q hat is not p of w given x"),
        (r"\(x \wr y\)", "x wreath product y"),
    ],
)
def test_what_is_said(written, said):
    assert spoken(Wording({}, {}).filled(written), SAY) == said


@pytest.mark.parametrize("formula", FORMULAS)
def test_no_sign_of_a_formula_is_left_for_the_voice_to_guess_at(formula):
    assert regex.fullmatch(r"[A-Za-z\d\p{Greek} ,.;:()%-]+", spoken((latex_span(formula),), SAY))


def test_a_translation_from_before_squared_was_a_word_keeps_its_own_power():
    settings = ["language=de", "script.speech.power=hoch"]
    say = sign_wording(load_lesson("attention", Overrides(settings=settings)))
    assert spoken((latex_span("f(n^2)"),), say) == "f n hoch 2"


def test_an_english_voice_reads_only_english(tmp_path):
    (tmp_path / "mine.onnx.json").write_text('{"espeak": {"voice": "en-us"}}')
    for voice in (load_lesson().voice, str(tmp_path / "mine.onnx")):
        check_language(voice, "en-DE")
        with pytest.raises(InputError, match=r"speaks English.*voice for German"):
            check_language(voice, "de-AT")
    check_language("de_DE-thorsten-medium", "de-AT")


@pytest.mark.parametrize("volume", [0.01, 1])
def test_every_sentence_is_as_loud_and_has_no_silent_ends(volume):
    speech = levelled(np.pad(volume * np.cos(np.arange(1000)), 300))
    assert len(speech) == 1000
    assert np.sqrt(np.mean(speech**2)) == pytest.approx(LOUDNESS)


def test_a_spike_does_not_clip():
    assert levelled(np.array([*[0.02] * 999, 1])).max() == pytest.approx(HIGHEST_PEAK)


def test_a_lesson_respells_whole_words_and_adds_to_the_list_of_its_base(write):
    lesson = load_lesson(write('base = "gpt"\n[pronunciation]\n"C++" = "see \\\\1 plus plus"'))
    sentence = Wording({}, {}).filled("“Qu” and “imble” make Quimble, in C++, as Quandor does.")
    assert spoken(sentence, SAY, respelt=lesson.pronunciation) == (
        "“Q U” and “imbul” make Quimble, in see \\1 plus plus, as Quandor does."
    )


def test_a_blank_word_cannot_be_respelt(write):
    with pytest.raises(InputError, match="pronunciation: needs a word"):
        load_lesson(write('pronunciation."" = "x"'))
