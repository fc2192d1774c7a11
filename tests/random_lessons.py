"""Random valid lessons, spread over the whole range that the lesson file allows."""

import json
import random

import numpy as np
import tomli_w

from attnviz.builtin import chapters
from tests.random_inspections import write_random_gpt

PLAIN = ["the", "a", "cat", "dog", "sat", "ran", "on", "under", "river", "orange", "it", "quickly"]
AWKWARD = ["#901", "$x$", "<pad>", "a//b", "->", "{x}", '"', "\\", "office", "café", "Привет", "I"]
LONG = ["internationalisation", "Donaudampfschifffahrtsgesellschaft", "W" * 40, "x" * 200]


def write_random_lesson(seed, folder):
    rng = random.Random(seed)
    shared = _word(rng)
    sentences = [_words(rng, 12) for _ in range(2)]
    comes_first = rng.random() < 0.2  # under the mask, it then sees only itself
    for sentence in sentences:
        sentence[0 if comes_first else rng.randrange(len(sentence))] = shared
    sentence = _words(rng, 24)
    lesson = {
        "title": " ".join(rng.choices(PLAIN + AWKWARD, k=rng.randint(1, 14))),
        "seed": seed,
        "theme": ("dark", "light")[seed % 2],
        "walkthrough": _section(rng, sentence)
        | {"sentence": sentence, "follow": rng.randint(1, len(sentence))},
        "example": _example(rng),
        "contexts": _section(rng, sentences[0] + sentences[1])
        | {"sentences": sentences, "follow": shared, "ids": {shared: rng.randrange(10**9)}},
        "pronoun": {"captures": [_capture(rng, folder, n) for n in range(rng.randint(1, 3))]},
    }
    lesson["senses"] = {"file": _senses(rng, folder)}
    lesson["training"] = _training(rng)
    path = folder / "lesson.toml"
    lesson |= {"purpose": _purpose(rng), "scenes": list(chapters())}
    lesson |= {"block": _block(rng, folder), "cross": _cross(rng)}
    lesson["example"] |= _example_names(rng, lesson["example"]) if seed % 3 else {}
    lesson["gpt"] = write_random_gpt(random.Random(f"gpt {seed}"), folder)
    path.write_text(tomli_w.dumps(lesson), encoding="utf-8")
    return path


def _size(rng, most):
    """The ends of a range are where layouts break, so they come up often."""
    return min(most, rng.choice([1, 2, 2, 3, most, rng.randint(1, most), rng.randint(1, 8)]))


def _word(rng):
    return rng.choice(rng.choices([PLAIN, AWKWARD, LONG], [12, 3, 1])[0])


def _words(rng, most):
    count = rng.choice([_size(rng, most), rng.randint(1, most)])
    if rng.random() < 0.08:
        return rng.choices(rng.choice([LONG, PLAIN[:1]]), k=count)
    return [_word(rng) for _ in range(count)]


def _matrix(rng, rows, columns):
    scale = rng.choice([1, 1, 1, 1e-6, 1e-3, 30, 1e3, 1e6])
    entry = rng.choices(
        [
            lambda: rng.uniform(-1, 1) * scale,
            lambda: rng.randint(-1, 1),
            lambda: rng.choice([-1, 1]) * 10 ** rng.uniform(-6, 6),
            lambda: 0,
            lambda: scale,
            lambda: rng.choice([-1e6, 1e6, 1e-9]),  # the huge ones cancel, and swallow the rest
        ],
        [10, 3, 2, 1, 1, 1],
    )[0]
    matrix = [[entry() for _ in range(columns)] for _ in range(rows)]
    if matrix and rng.random() < 0.15:  # a zero vector among others
        matrix[rng.randrange(rows)] = [0] * columns
    return matrix


def _section(rng, words):
    d_model, d_k, d_v = (rng.choice([2, _size(rng, 64)]) for _ in range(3))
    vocabulary = list(dict.fromkeys(words))[: rng.choice([0, 2, 24, 24])]
    widths = {"w_q": d_k, "w_k": d_k, "w_v": d_v}
    return {
        "d_model": d_model,
        "d_k": d_k,
        "d_v": d_v,
        "positions": rng.choice(["sinusoidal", "none"]),
        "causal": rng.random() < 0.5,
        "sharpness": rng.choice([1, 1, 1, 0, 0.37, 2, 1e-6, 1e6]),
        "embeddings": dict(zip(vocabulary, _matrix(rng, len(vocabulary), d_model), strict=True)),
        "heads": [
            {
                name: _matrix(rng, d_model, width)
                for name, width in widths.items()
                if rng.random() < 0.4
            }
            for _ in range(_size(rng, 8))
        ],
    }


def _purpose(rng):
    sentence = _words(rng, 24)
    section = _section(rng, sentence) | {"sentence": sentence}
    width = section["d_v"] = section["d_model"]
    section["heads"] = [section["heads"][0] | {"w_v": _matrix(rng, width, width)}]
    for key, size in (("features", width), ("axes", section["d_k"])):
        section[key] = [_word(rng) for _ in range(size * rng.randint(0, 1))]
    return section | {"follow": rng.randint(1, len(sentence))}


def _block(rng, folder):
    sentence = _words(rng, 24)
    section = _section(rng, sentence) | {"sentence": sentence}
    d_model, d_ff = section["d_model"], rng.choice([8, _size(rng, 256)])
    others = [f"{_word(rng)}{n}" for n in range(rng.choice([0, 0, 3, 12, _size(rng, 976)]))]
    del others[10_000 // d_model :]  # a lesson file has a limit too
    section["embeddings"] |= zip(others, _matrix(rng, len(others), d_model), strict=True)
    heads = len(section["heads"])
    tables = {
        "w_o": _matrix(rng, heads * section["d_v"], d_model),
        "w_up": _matrix(rng, d_model, d_ff),
        "b_up": _matrix(rng, 1, d_ff)[0],
        "w_down": _matrix(rng, d_ff, d_model),
        "b_down": _matrix(rng, 1, d_model)[0],
        "follow": rng.randint(1, len(sentence)),
        "capture": _capture(rng, folder, "next", next=_next_words(rng)),
        "features": [_word(rng) for _ in range(d_model)],
    }
    for key in ("w_o", "w_up", "w_down"):
        if np.size(tables[key]) > 1000:
            np.save(folder / key, tables[key])
            tables[key] = f"{key}.npy"
    return (
        section
        | {key: table for key, table in tables.items() if rng.random() < 0.5}
        | {
            "d_ff": d_ff,
            "positions": rng.choice(["sinusoidal", "rope", "none"]),
            "causal": rng.random() < 0.8,
            "scale": rng.random() < 0.8,
            "norm": rng.choice(["pre", "post"]),
            "activation": rng.choice(["gelu", "relu"]),
        }
    )


def _next_words(rng):
    """Two tokens may be spelt alike."""
    shares = [rng.random() ** rng.choice([0, 1, 30]) for _ in range(_size(rng, 10))]
    total = sum(shares) * rng.choice([1, 2, 1000])
    chances = sorted((share / total for share in shares), reverse=True)
    return [{"token": _word(rng), "probability": chance} for chance in chances]


def _cross(rng):
    sentence, source = _words(rng, 24), _words(rng, 24)
    section = _section(rng, sentence + source) | {"causal": False, "scale": rng.random() < 0.8}
    for key, size in (("features", section["d_model"]), ("axes", section["d_k"])):
        section[key] = [_word(rng) for _ in range(size * rng.randint(0, 1))]
    return section | {
        "sentence": sentence,
        "source": source,
        "follow": rng.randint(1, len(sentence)),
    }


def _example(rng):
    keys, d_k, d_v = _size(rng, 8), rng.choice([2, _size(rng, 64)]), rng.choice([2, _size(rng, 64)])
    return {
        "query": _matrix(rng, 1, d_k)[0],
        "keys": _matrix(rng, keys, d_k),
        "values": _matrix(rng, keys, d_v),
    }


def _example_names(rng, example):
    def names(count):
        return [f"{_word(rng)}{number}" for number in range(count)]

    words, axes = names(len(example["keys"])), names(len(example["query"]))
    return {"asker": _word(rng), "words": words, "axes": axes, "scale": rng.random() < 0.5}


def _capture(rng, folder, number, **more):
    tokens = _words(rng, 24)
    count, width = len(tokens), _size(rng, 64)
    layers, heads = _size(rng, 48), _size(rng, 32)
    capture = {
        "format": 1,
        "model": f"authored/{_word(rng)}",
        "revision": None,
        "sentence": " ".join(tokens)[:1000],
        "layer": rng.randrange(layers),
        "head": rng.randrange(heads),
        "layers": layers,
        "heads": heads,
        "causal": rng.random() < 0.5,
        "tokens": tokens,
        "special": [0] if count > 2 and rng.random() < 0.4 else [],
        "continues": [i for i in range(2, count) if rng.random() < 0.15],
        "follow": rng.randrange(count),
        "expect": rng.choice([None, rng.randrange(count)]),
        **{name: _matrix(rng, count, width) for name in "qkv"},
        **more,
    }
    name = f"capture-{number}.json"
    (folder / name).write_text(json.dumps(capture), encoding="utf-8")
    return name


def _senses(rng, folder):
    follow, layers = _word(rng), _size(rng, 48)
    sentences = [_words(rng, 12) for _ in range(2)]
    for sentence in sentences:
        sentence[rng.randrange(len(sentence))] = follow
    senses = {
        "format": 1,
        "model": f"authored/{_word(rng)}",
        "revision": None,
        "sentences": [" ".join(sentence)[:1000] for sentence in sentences],
        "follow": follow,
        "senses": {name: _words(rng, 24) for name in rng.sample(PLAIN + AWKWARD + LONG, 2)},
        "neighbours": {word: rng.uniform(-1, 1) for word in _words(rng, 24)},
        "positions": _matrix(rng, 2, layers + 1),
        "agreement": rng.choice([1, 1, 1, 0.5]),
    }
    (folder / "senses.json").write_text(json.dumps(senses), encoding="utf-8")
    return "senses.json"


def _training(rng):
    words = rng.sample(PLAIN + AWKWARD[:3] + LONG, 16)
    askers, filler, new = words[: _size(rng, 3)], words[12:15], words[15]
    meanings = {asker: words[3 + 3 * n :][: _size(rng, 3)] for n, asker in enumerate(askers)}

    def sentence(*more):
        pairs = [word for asker in askers for word in (asker, rng.choice(meanings[asker]))]
        tokens = [*pairs, *more, *rng.choices(filler, k=_size(rng, 6) - 1)]
        return rng.sample(tokens, len(tokens))

    return {
        "sentences": [sentence() for _ in range(_size(rng, 32))],
        "stands_for": meanings,
        "unseen": sentence(new),
        "steps": rng.choice([1, 2, 30, 200, 1000]),
    }
