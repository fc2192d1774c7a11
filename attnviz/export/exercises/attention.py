"""Exercises on one head of attention. Each fills in the sheet that it is handed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from attnviz import core
from attnviz.core import Array
from attnviz.export.exercises import steps
from attnviz.export.exercises.exercise import (
    LARGEST_ENTRY,
    NOTATION,
    Exercise,
    Line,
    NotByHand,
    figure,
    figures,
    row_words,
    short_word,
)
from attnviz.export.exercises.rounding import Worked
from attnviz.export.exercises.steps import Words
from attnviz.lesson.computed.attention import Run
from attnviz.lesson.computed.cross import Cross
from attnviz.notation import arithmetic
from attnviz.notation.conventions import conventions
from attnviz.notation.rich import Content, rich

ROLES = {"q": "query", "k": "key", "v": "value"}
Others = dict[str, tuple[Array, Array, Array]]  # the q, K and V that each mistake would give


@dataclass(frozen=True)
class Rules:
    """How a lesson gets from scores to weights."""

    scale: bool
    sharpness: float = 1.0
    seen: int | None = None  # how many keys the mask leaves; None if there is no mask

    @classmethod
    def of(cls, run: Run) -> "Rules":
        it = run.passage
        return cls(it.scale, it.sharpness, run.follow + 1 if it.causal else None)


def whole_head(sheet: Exercise, run: Run) -> None:
    """Set the way from X to one word's output, with every key and value to be worked out."""
    words, follow = row_words(run.tokens, run.follow), run.follow
    sheet.values["word"] = short_word(run.tokens[follow], focus=True)
    x = sheet.give("name_x", run.x, words=words)
    w_q, w_k, w_v = _give_projections(sheet, run)
    q, line = _projected(sheet, "q", x[follow], w_q, words[follow])
    sheet.step("query", line)
    keys, values = (
        [_projected(sheet, name, row, matrix, word) for row, word in zip(x, words, strict=True)]
        for name, matrix in (("k", w_k), ("v", w_v))
    )
    sheet.step("keys", *(lines for _, lines in keys + values))
    k, v = (Worked.stack([row for row, _ in rows]) for rows in (keys, values))
    rows, row = x.value, x.value[follow]
    others = {
        "swapped": (row @ w_k.value, rows @ w_q.value, v.value),
        "transposed": (row @ w_q.value.T, rows @ w_k.value.T, rows @ w_v.value.T),
    }
    _attend(sheet, q, k, v, words, Rules.of(run), others)


def own_head(sheet: Exercise, run: Run) -> None:
    """Set an exercise on the lesson's own head.

    The followed word's query, key and value are worked out, and the other words' are given.
    """
    words, follow = row_words(run.tokens, run.follow), run.follow
    sheet.values["word"] = short_word(run.tokens[follow], focus=True)
    x = sheet.give("name_x", run.x[[follow]], words=[words[follow]])[0]
    matrices = _give_projections(sheet, run)
    (q, asking), (key, keyed), (value, valued) = (
        _projected(sheet, name, x, matrix, words[follow])
        for name, matrix in zip(ROLES, matrices, strict=True)
    )
    sheet.step("query", asking)
    sheet.step("own_keys", keyed, valued)

    def filled(name: str, table: Array, missing: Worked) -> Worked:
        rows = sheet.give(f"name_{name}", table, ROLES[name], words, without=follow)
        return Worked.stack([missing if i == follow else row for i, row in enumerate(rows)])

    k, v = filled("k", run.head.k, key), filled("v", run.head.v, value)
    _attend(sheet, q, k, v, words, Rules.of(run), {"swapped": (key.value, k.value, v.value)})


def cross(sheet: Exercise, run: Cross) -> None:
    word = row_words(run.tokens, run.follow)[run.follow]
    sheet.values["word"] = short_word(run.tokens[run.follow], focus=True)
    x = sheet.give("name_x", run.x[[run.follow]], words=[word])[0]
    w_q = sheet.give("name_w_q", run.projections[0].w_q, "query")
    q, lines = _projected(sheet, "q", x, w_q, word)
    sheet.step("query", lines)
    words = row_words(run.source.tokens)
    k = sheet.give("name_k", run.head.k, "key", words)
    _attend(sheet, q, k, sheet.give("name_v", run.head.v, "value", words), words, Rules.of(run), {})


def from_query(sheet: Exercise, rules: Rules, q: Array, k: Array, v: Array | None = None) -> None:
    """Work from a query to its output, or to its weights if there are no values."""
    words = _numbered_words(sheet, len(k))
    if rules.seen:
        sheet.values["word"] = words[rules.seen - 1]
    query, keys = sheet.give("symbol_q", q, "query"), sheet.give("name_k", k, "key", words)
    values = None if v is None else sheet.give("name_v", v, "value", words)
    _attend(sheet, query, keys, values, words, rules, {})


def update(sheet: Exercise, x: Array, weights: Array, v: Array) -> None:
    words = _numbered_words(sheet, len(v))
    row = sheet.give("name_vector", x)
    shares = sheet.give("name_weights", weights[:, None], "weight", words).transposed()[0]
    output = steps.mixed(sheet, shares, sheet.give("name_v", v, "value"), words)
    result = steps.added(sheet, "update_add", row, output)
    sheet.mark("result", result, {"replaced": output.value, "unweighted": x + v.mean(axis=0)})


def positions(sheet: Exercise, embedding: Array, place: int) -> None:
    width = len(embedding)
    sheet.values["place"] = place
    row = sheet.give("name_vector", embedding)
    slowness = core.wave_slowness(width)
    angles = Worked.exact(place) / Worked.exact(slowness)
    kinds = [("sin", math.sin), ("cos", math.cos)] * (width // 2)
    waves = Worked.rounded(core.position_waves([place], width)[0], angles.error)
    lines = zip(kinds, figures(angles), figures(waves), strict=True)
    working = (arithmetic.applied(*kind, angle, wave) for kind, angle, wave in lines)
    sheet.step("positions_waves", sheet.numbered(working))
    places = {"degrees": math.radians(place), "from_one": place + 1}
    mistakes = {name: embedding + core.position_waves([t], width)[0] for name, t in places.items()}
    sheet.mark("result", steps.added(sheet, "positions_add", row, waves), mistakes)


def _numbered_words(sheet: Exercise, count: int) -> Words:
    return [sheet.label("nth_word", number=number + 1) for number in range(count)]


def _give_projections(sheet: Exercise, run: Run) -> list[Worked]:
    matrices = zip(ROLES.items(), run.projections[0], strict=True)
    return [sheet.give(f"name_w_{name}", matrix, role) for (name, role), matrix in matrices]


def _projected(
    sheet: Exercise, name: str, row: Worked, matrix: Worked, word: Content
) -> tuple[Worked, list[Line]]:
    """Write a row times a matrix: on one line if it is small, or else a line for each entry."""
    role, symbol = ROLES[name], rich(sheet.label(f"symbol_{name}"), bold=True)
    result, working = steps.times(row, matrix, ("ink", role))
    if matrix.value.shape != (2, 2):
        return result, [((symbol, "  ", entry), line) for entry, line in sheet.numbered(working)]
    first, second = (
        arithmetic.products(figures(row), figures(column), ("ink", role))
        for column in matrix.transposed()
    )
    checks = not any("≈" in span.text for span in rich(working))
    sums = "[", first, f"{conventions().separator}  ", second, f"]  {'=' if checks else '≈'}  "
    return result, [((symbol, "  ", word), (sums, arithmetic.vector(figures(result), role)))]


def _attend(
    sheet: Exercise,
    q: Worked,
    k: Worked,
    v: Worked | None,
    words: Words,
    rules: Rules,
    others: Others,
) -> None:
    sheet.values |= {
        "d_k": len(q),
        "sharpness": NOTATION(rules.sharpness),
        "causal": rules.seen is not None,
        "unscaled": not rules.scale,
    }
    scores, working = steps.times(q, k.transposed(), ("query", "key"))
    sheet.step("scores", steps.each(words, working))
    scaled = _scaled(sheet, scores, len(q), words, rules)
    if hidden := words[rules.seen or len(words) :]:
        sheet.step("hide", [(word, "−∞") for word in hidden])
    seen = slice(rules.seen)
    weights = steps.softmax(sheet, scaled[seen], words[seen])
    wrong = _mistaken(q.value, k.value, (k if v is None else v).value, rules, others)
    shares = {name: head.weights[0, : len(weights)] for name, head in wrong.items()}
    sheet.mark("weight", weights, shares, words[seen])
    if v is not None:
        outputs = {name: head.output[0] for name, head in wrong.items()}
        if k.value.shape == v.value.shape:
            outputs["keys_mixed"] = weights.value @ k.value[seen]
        outputs["undivided"] = np.exp(np.minimum(scaled.value[seen], 50)) @ v.value[seen]
        sheet.mark("output", steps.mixed(sheet, weights, v[seen], words[seen]), outputs)


def _scaled(sheet: Exercise, scores: Worked, d_k: int, words: Words, rules: Rules) -> Worked:
    if rules.scale:
        scores = steps.divided(sheet, "scale", scores, Worked.exact(d_k).sqrt(), words)
    if rules.sharpness != 1:
        if rules.sharpness >= LARGEST_ENTRY:
            raise NotByHand(f"the sharpness is {LARGEST_ENTRY} or more")
        factor = Worked.exact(float(NOTATION(rules.sharpness).printed))
        before, scores = figures(scores), scores * factor
        lines = (
            arithmetic.dot_product([score], [figure(factor)], ("ink", "ink"), result)
            for score, result in zip(before, figures(scores), strict=True)
        )
        sheet.step("sharpen", steps.each(words, lines))
    return scores


def _mistaken(q: Array, k: Array, v: Array, rules: Rules, others: Others) -> dict[str, core.Head]:
    def head(tables: Sequence[Array] = (q, k, v), **changes: Any) -> core.Head:
        settings = vars(rules) | changes
        seen = slice(settings.pop("seen"))
        return core.attention(tables[0], tables[1][seen], tables[2][seen], **settings)

    heads = {name: head(tables) for name, tables in others.items()}
    heads["unscaled" if rules.scale else "scaled"] = head(scale=not rules.scale)
    if rules.scale:
        heads["no_root"] = head(sharpness=rules.sharpness / math.sqrt(len(q)))
    if rules.sharpness != 1:
        heads["unsharpened"] = head(sharpness=1)
    if rules.seen is not None:
        heads["unmasked"] = head(seen=None)
    return heads
