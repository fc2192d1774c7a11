"""Guessing the two words that the opening question offers, when the lesson names none."""

from dataclasses import replace

from attnviz.builtin import read_config
from attnviz.lesson.measured.capture import Capture
from attnviz.lesson.measured.verdicts import expected_word, spoken_words, word_weights
from attnviz.lesson.model import Passage, Pronoun
from attnviz.lesson.words import matches, plain_form


def guess_candidates(capture: Capture) -> list[int]:
    """Choose two candidates: the expected word, and then the likeliest nouns.

    There are fewer than two if the sentence has no more.
    """
    followed = capture.words.pieces(capture.follow)[-1]
    expected, weights, nouns = expected_word(capture), word_weights(capture), _nouns(capture)
    ranked = sorted(nouns, key=lambda word: (word > followed, -nouns[word], -weights[word]))
    chosen = [] if expected is None or expected == followed else [expected]
    for word in ranked:
        if _form(capture, word) not in {_form(capture, other) for other in (followed, *chosen)}:
            chosen.append(word)
    return sorted(chosen[:2])


def _nouns(capture: Capture) -> dict[int, int]:
    """The words that may be nouns, each with how likely that is. Only English gives any clue."""
    english = read_config("english")
    determiners, adjectives, others = (
        english[kind].split() for kind in ("determiners", "adjectives", "others")
    )
    likelihood, noun_is_due = {}, False
    for word in spoken_words(capture):
        form = _form(capture, word)
        if form in adjectives:
            continue
        if form not in determiners + others and not form.endswith(tuple(english["contractions"])):
            unlikely = form.endswith(tuple(english["unlikely_endings"]))
            named = capture.words.spelling(word).istitle()
            likelihood[word] = int(noun_is_due or named) - unlikely
        noun_is_due = form in determiners
    return likelihood


def _form(capture: Capture, word: int) -> str:
    return plain_form(capture.words.spelling(word))


def with_candidates_notable(passage: Passage, pronoun: Pronoun) -> Passage:
    """Mark the words that the opening question offers, so that a large table keeps them in view."""
    names = pronoun.candidate_words
    found = [passage.tokens[index] for name in names for index in matches(name, passage.tokens)]
    return replace(passage, notable=[*passage.notable, *found])
