"""Makes the file of [gpt] from a prompt, in the worker that runs models."""

import re
from pathlib import Path

from attnviz.lesson.measured.inspection import Inspection

NAMING_WORDS = 4


def inspection_text(model: str, prompt: str, other: str, before: Inspection) -> str:
    """Do what `attnviz inspect` does, with the k, p and seed of the lesson's present file."""
    from attnviz.models.causal import CausalModel
    from attnviz.models.inspecting import inspect_prompt
    from attnviz.models.writing import Dice

    dice = Dice(before.sampling.k, before.sampling.p, before.sampling.seed)
    changed = other if other.strip() else None
    return inspect_prompt(CausalModel(model), prompt, changed, dice).to_json()


def file_name(model: str, prompt: str) -> str:
    """A name such as gpt2-we-named-the-robot.json, with nothing in it that a path would read."""
    texts = (Path(model).name, prompt.lower())
    words = [word for text in texts for word in re.findall(r"[^\W_]+", text)[:NAMING_WORDS]]
    return f"{'-'.join(words)[:50] or 'inspection'}.json"
