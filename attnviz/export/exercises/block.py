"""Exercises on the parts of the block. Each fills in the sheet that it is handed."""

import math

import numpy as np

from attnviz import core
from attnviz.core import Array
from attnviz.core.layers import MLP, feed_forward
from attnviz.export.exercises import steps
from attnviz.export.exercises.exercise import (
    Exercise,
    Given,
    NotByHand,
    figure,
    figures,
    short_word,
)
from attnviz.export.exercises.rounding import DECIMALS, Worked
from attnviz.notation import arithmetic
from attnviz.notation.numbers import Notation
from attnviz.notation.rich import rich

TABULATED = np.arange(-3.0, 4)  # where Φ is printed, for a student with no table of it
_CHANCES = ("raise", "share")


def projection(sheet: Exercise, outputs: Array, w_o: Array, b_o: Array | float = 0) -> None:
    if np.any(b_o):
        raise NotByHand("the exercise has no bias after W_O, and this model has one")
    heads = [sheet.label("nth_head", number=number + 1) for number in range(len(outputs))]
    rows = sheet.give("name_output", outputs, "value", heads)
    matrix = sheet.give("name_w_o", w_o, "attended")
    joined = Worked.exact(rows.value.ravel())
    line = arithmetic.vector(figures(joined), "value", room=len(joined))
    sheet.step("projection_join", [(sheet.label("name_joined"), line)])
    result, working = steps.times(joined, matrix, ("value", "attended"))
    sheet.step("projection_mix", sheet.numbered(working))
    mistakes = {"reordered": rows.value[::-1].ravel() @ matrix.value}
    if len(joined) == len(result):
        mistakes["transposed"] = joined.value @ matrix.value.T
    sheet.mark("result", result, mistakes)


def residual(sheet: Exercise, x: Array, attended: Array, added: Array, norm: str) -> None:
    """Set the additions to the stream. If norms follow the sums, it stops at the first sum."""
    sheet.values["post"] = norm == "post"
    row, first = sheet.give("name_vector", x), sheet.give("name_attended", attended, "attended")
    middle = steps.added(sheet, "residual_attention", row, first)
    if norm == "post":
        mistakes = {"replaced": core.layer_norm(first.value), "unnormed": middle.value}
        sheet.mark("result", steps.normed(sheet, middle), mistakes)
        return
    second = sheet.give("name_added", added, "mlp")
    mistakes = {"replaced": first.value + second.value, "bypassed": row.value + second.value}
    sheet.mark("result", steps.added(sheet, "residual_mlp", middle, second), mistakes)


def norm(sheet: Exercise, x: Array) -> None:
    row = sheet.give("name_vector", x)
    result, right = steps.normed(sheet, row), core.norm_steps(row.value)
    mistakes = {
        "sample": right.normed * math.sqrt(1 - 1 / len(x)),
        "variance": right.normed / right.spread,
        "uncentred": row.value / right.spread,
    }
    sheet.mark("result", result, mistakes)


def mlp(sheet: Exercise, x: Array, layer: MLP) -> None:
    if layer.activation == "gelu_tanh":
        raise NotByHand("GELU's tanh form is too long to work out on paper")
    sheet.values["gelu"] = is_gelu = layer.activation == "gelu"
    row = sheet.give("name_vector", x)
    names = ("w_up", "b_up", "w_down", "b_down")
    w_up, b_up, w_down, b_down = [
        sheet.give(f"name_{name}", getattr(layer, name), "mlp") for name in names
    ]
    before, working = steps.times(row, w_up, ("ink", "mlp"), b_up)
    sheet.step("mlp_up", sheet.numbered(working))
    bend = core.ACTIVATIONS[layer.activation]
    hidden = before * before.through(_normal) if is_gelu else before.through(bend)
    if is_gelu and np.isin(before.value, TABULATED).all():
        _give_normal(sheet)
    name, pairs = sheet.label(f"name_{layer.activation}"), zip(before, hidden, strict=True)
    bent = (arithmetic.applied(name, bend, figure(z), figure(result)) for z, result in pairs)
    sheet.step("mlp_bend", sheet.numbered(bent))
    result, working = steps.times(hidden, w_down, ("ink", "mlp"), b_down)
    sheet.step("mlp_down", sheet.numbered(working))
    shown = MLP(w_up.value, b_up.value, w_down.value, b_down.value, layer.activation)
    others = {
        "unbiased": shown._replace(b_up=0 * shown.b_up, b_down=0 * shown.b_down),
        "other_bend": shown._replace(activation="relu" if is_gelu else "gelu"),
    }
    mistakes = {name: feed_forward(row.value, other).added for name, other in others.items()}
    sheet.mark("result", result, mistakes | {"unbent": before.value @ shown.w_down + shown.b_down})


def _normal(z: Array) -> Array:
    """The standard normal distribution function Φ."""
    return np.asarray(np.vectorize(math.erfc)(-z / math.sqrt(2)) / 2)


def _give_normal(sheet: Exercise) -> None:
    """Print the values of Φ that are needed, to as many decimals as any question asks for."""
    notation = Notation(int(DECIMALS[-1]), short=True)
    rows = [[notation(value).text for value in row] for row in (TABULATED, _normal(TABULATED))]
    sheet.given.append(Given(rich(""), ["z", "Φ(z)"], rows))


def predict(sheet: Exercise, x: Array, embeddings: Array, vocabulary: list[str]) -> None:
    words = [short_word(word) for word in vocabulary]
    row = sheet.give("name_vector", x)
    table = sheet.give("name_embeddings", embeddings, words=words)
    logits, working = steps.times(row, table.transposed(), ("ink", "ink"))
    sheet.step("predict_match", steps.each(words, working))
    mistakes = {"scaled": core.softmax(logits.value / math.sqrt(len(x)))}
    if total := logits.value.sum():
        mistakes["unraised"] = logits.value / total
    sheet.mark("probability", steps.softmax(sheet, logits, words, _CHANCES), mistakes, words)


def generate(sheet: Exercise, logits: Array, vocabulary: list[str], temperature: float) -> None:
    words, heat = [short_word(word) for word in vocabulary], Worked.exact(temperature)
    sheet.values["temperature"] = figure(heat)
    row = sheet.give("name_logits", logits[:, None], words=words).transposed()[0]
    tempered = steps.divided(sheet, "generate_temper", row, heat, words)
    mistakes = {
        "untempered": core.softmax(row.value),
        "multiplied": core.softmax(row.value * temperature),
    }
    sheet.mark("probability", steps.softmax(sheet, tempered, words, _CHANCES), mistakes, words)


def rope(sheet: Exercise, q: Array, k: Array, places: tuple[int, int]) -> None:
    """Set a rotation of the first pair of columns, which turns by one radian for each place."""
    sheet.values |= {"place": places[0], "other": places[1]}
    query = _turned(sheet, "query", sheet.give("symbol_q", q, "query"), places[0])
    key = _turned(sheet, "key", sheet.give("symbol_k", k, "key"), places[1])
    score, working = steps.times(query, key[:, None], ("query", "key"))
    sheet.step("rope_score", steps.each([sheet.label("heading_score")], working))
    turns = {"unturned": 0, "degrees": math.radians(1), "clockwise": -1}
    mistakes = {
        name: core.rotate(q, places[0] * turn) @ core.rotate(k, places[1] * turn)[0]
        for name, turn in turns.items()
    }
    sheet.mark("score", score, mistakes)


def _turned(sheet: Exercise, role: str, row: Worked, place: int) -> Worked:
    cos, sin = math.cos(place), math.sin(place)
    result, working = steps.times(row, Worked.rounded([[cos, sin], [-sin, cos]]), (role, "ink"))
    sheet.step(f"rope_{role}", sheet.numbered(working))
    return result
