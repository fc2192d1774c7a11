"""Train the [block] of the lesson `transformer` on config/corpus.toml, and write it there.

Many small models are trained side by side, each from its own random start, to predict every next
word. Nothing tells a head where to look. The one that is kept is the easiest to teach from, by the
rule of `merit`, after it is rounded.
"""

import math

import numpy as np
import torch
from torch.nn import functional

from attnviz import core
from attnviz.builtin import builtin_lessons, read_config
from attnviz.core.layers import MLP
from attnviz.core.transformer import BlockWeights, Transformer, inputs, logits, run

D_MODEL, HEADS, D_K, D_FF = 4, 2, 2, 8
SEED, STARTS, STEPS, RATE = 0, 128, 900, 0.05
EMPHASIS = [1, 1, 1, 1, 4, 1, 1]  # on each place's next word; the fifth is the hard one
EARLY = 0.1  # the guess after attention is marked too, so that it is worth reading
# What keeps it readable: sharp heads, small entries, few hidden units on, nothing past LARGE.
FOCUS, DECAY, SPARSITY, RESTRAINT = 0.3, 0.02, 0.02, 0.5
APART = 0.3  # and a unit that fires for one sentence's hard word is silent elsewhere
LARGE = 3  # entries beyond this are hard to draw and to work with by hand
MARK = "# Everything below is written by `make train`.\n"

SENTENCES = [sentence.split() for sentence in read_config("corpus")["sentences"]]
VOCABULARY = list(dict.fromkeys(word for sentence in SENTENCES for word in sentence))
WORDS = np.array([[VOCABULARY.index(word) for word in sentence] for sentence in SENTENCES])
PROMPT = 5  # the lesson's sentence is so many words of the first
SHAPES = {
    "embeddings": (len(VOCABULARY), D_MODEL),
    **dict.fromkeys(("w_q", "w_k", "w_v"), (HEADS, D_MODEL, D_K)),
    "w_o": (HEADS * D_K, D_MODEL),
    "w_up": (D_MODEL, D_FF),
    "b_up": (D_FF,),
    "w_down": (D_FF, D_MODEL),
}
Tensors = dict[str, torch.Tensor]


def norm(x: torch.Tensor) -> torch.Tensor:
    return functional.layer_norm(x, [D_MODEL])


def loss(p: Tensors, progress: float) -> torch.Tensor:
    """Summed over the starts (m). The other axes: sentences, places, heads and widths."""
    asked, answers = torch.tensor(WORDS[:, :-1]), torch.tensor(WORDS[:, 1:])
    n = asked.shape[1]
    x = p["embeddings"][:, asked] + torch.tensor(core.sinusoidal_positions(n, D_MODEL)).float()
    q, k, v = (torch.einsum("msnd,mhdk->mshnk", norm(x), p[w]) for w in ("w_q", "w_k", "w_v"))
    weights = (q @ k.mT / math.sqrt(D_K) + torch.tensor(core.causal_mask(n, n)).float()).softmax(-1)
    x, joined = x.flatten(1, 2), (weights @ v).transpose(2, 3).flatten(3).flatten(1, 2)
    middle = x + joined @ p["w_o"]
    hidden = functional.gelu(norm(middle) @ p["w_up"] + p["b_up"][:, None])
    output = middle + hidden @ p["w_down"]

    def surprise(stream: torch.Tensor) -> torch.Tensor:
        chances = (norm(stream) @ p["embeddings"].mT).log_softmax(-1)
        right = chances[:, torch.arange(answers.numel()), answers.flatten()]
        return -(right * torch.tensor(EMPHASIS * len(WORDS))).sum()

    shown = (*p.values(), x, q, k, v, middle, hidden, output)
    firing = torch.unflatten(hidden.relu(), 1, (len(WORDS), n))
    hard = firing[:, :, PROMPT - 1]
    elsewhere = hard.sum(1, keepdim=True) - hard + firing[:, :, : PROMPT - 1].mean(2)
    untidiness = (
        SPARSITY * hidden.abs().sum()
        + APART * (hard * elsewhere).sum()
        - FOCUS * weights[:, :, :, PROMPT - 1].square().sum()
        + DECAY * sum(p[name].square().sum() for name in p if name != "embeddings")
        + RESTRAINT * sum((each.abs() - LARGE).relu().square().sum() for each in shown)
    )
    loss: torch.Tensor = surprise(output) + EARLY * surprise(middle) + progress * untidiness
    return loss


def train() -> list[dict[str, core.Array]]:
    torch.set_num_threads(1)
    stream = np.random.RandomState(SEED)
    p = {
        name: torch.tensor(stream.normal(0, 0.5, (STARTS, *shape))).float().requires_grad_()
        for name, shape in SHAPES.items()
    }
    optimiser = torch.optim.Adam(p.values(), RATE)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, STEPS)
    for step in range(STEPS):
        optimiser.zero_grad()
        torch.autograd.backward(loss(p, step / STEPS))
        optimiser.step()
        schedule.step()
    return [
        {name: p[name][m].detach().double().numpy().round(2) + 0.0 for name in p}
        for m in range(STARTS)
    ]


def model_of(p: dict[str, core.Array]) -> Transformer:
    heads = [core.Projections(*head) for head in zip(p["w_q"], p["w_k"], p["w_v"], strict=True)]
    mlp = MLP(p["w_up"], p["b_up"], p["w_down"], np.zeros(D_MODEL))
    return Transformer(p["embeddings"], [BlockWeights(heads, p["w_o"], mlp)])


def merit(p: dict[str, core.Array]) -> float:
    """How clearly one head looks at the animal and the other at "on", if all else is in order."""
    model = model_of(p)
    runs = [run(model, inputs(model, words[:-1]))[0] for words in WORDS]
    for words, each in zip(WORDS, runs, strict=True):
        guesses = logits(model, each.output).argmax(axis=1)
        if list(guesses[PROMPT - 1 :]) != list(words[PROMPT:]):
            return 0
    (steps,) = run(model, inputs(model, WORDS[0, :PROMPT].tolist()))
    rule = steps.hidden[-1].argmax()
    answered = steps.middle + steps.hidden[:, rule, None] * p["w_down"][rule]
    before, between, by_rule, after = (
        core.softmax(logits(model, stream))[-1, WORDS[0, PROMPT]]
        for stream in (steps.x, steps.middle, answered, steps.output)
    )
    each_part_helps = before + 0.15 < between < after - 0.2 and 0.8 < after < 0.95
    elsewhere = [*steps.hidden[:-1, rule], *(it.hidden[PROMPT - 1, rule] for it in runs[1:])]
    one_unit_is_the_rule = by_rule > between + 0.2 and max(elsewhere) < 0.1
    animal, place = np.array([head.weights[-1, [1, 3]] for head in steps.heads]).T
    return float(each_part_helps * one_unit_is_the_rule * np.minimum(animal, place[::-1]).max())


def as_toml(p: dict[str, core.Array]) -> str:
    def entry(name: str, values: core.Array) -> str:
        if len(line := f"{name} = {values.tolist()}\n") <= 100:
            return line
        return f"{name} = [\n" + "".join(f"    {row},\n" for row in values.tolist()) + "]\n"

    parts = ["".join(entry(name, p[name]) for name in ("w_o", "w_up", "b_up", "w_down"))]
    parts += ["[block.embeddings]\n" + "".join(map(entry, VOCABULARY, p["embeddings"]))]
    for head in range(HEADS):
        matrices = (entry(name, p[name][head]) for name in ("w_q", "w_k", "w_v"))
        parts += ["[[block.heads]]\n" + "".join(matrices)]
    return "\n".join(parts)


def main() -> None:
    best = max(train(), key=merit)
    if not merit(best):
        raise SystemExit("No start ended as a model to teach from. Try another SEED.")
    path = builtin_lessons()["transformer"]
    path.write_text(path.read_text("utf-8").partition(MARK)[0] + MARK + as_toml(best), "utf-8")
    print(f"Wrote {path}.")


if __name__ == "__main__":
    main()
