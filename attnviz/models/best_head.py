"""Finds the head of a trained model that best answers a lecturer's own example."""

from attnviz.errors import InputError
from attnviz.lesson.measured.capture import Capture
from attnviz.lesson.own_example import OwnExample
from attnviz.lesson.words import plain_form
from attnviz.models.reading import Reading


def capture_best_head(reading: Reading, example: OwnExample) -> Capture:
    """Capture the head in which the meant word has the greatest lead over every other word."""
    follow, meant, rival = (
        _position(reading, example, place)
        for place in (example.follow, example.meant, example.rival)
    )
    choice = reading.choose(follow, meant, "--means")
    if masked := choice.masked or reading.choose(follow, rival, "--not").masked:
        raise InputError(masked)
    words, rows = choice.words, reading.rows(choice.follow)
    target = words.pieces(choice.target or 0)
    starts = (it for it in words.starts() if it not in (*reading.text.special, *target))
    others = [words.pieces(start) for start in starts]

    def lead(place: tuple[int, int]) -> float:
        return float(rows[place][target].sum() - max(rows[place][it].sum() for it in others))

    return reading.capture(*max(rows, key=lead), follow, meant)


def _position(reading: Reading, example: OwnExample, place: int) -> str:
    """How to name a word of the example to the model, which counts positions in its own tokens."""
    word, forms = example.tokens[place], [*map(plain_form, example.tokens)]
    copies = reading.text.find_all(word)
    earlier = forms[:place].count(forms[place])
    return str(copies[earlier][-1] + 1) if 1 < len(copies) == forms.count(forms[place]) else word
