"""Small lessons, and ways to read what was made from them."""

import json
import re
from pathlib import Path

import av
import numpy as np

ROOT = Path(__file__).parents[1]
MARKUP = "</script><b>R&D #x *y*"
# Two short chapters that read different sections.
SHORT = 'scenes = ["order", "heads"]\npace = 4\n[walkthrough]\nsentence = "a cat"\n'


def own_scene(body):
    """The source of a scene `Mine`, whose one beat is the body."""
    lines = "".join(f"        {line}\n" for line in ['self.beat("only")', *body.splitlines()])
    return (
        f"from attnviz.stage import *\nclass Mine(LessonScene):\n    def construct(self):\n{lines}"
    )


WEIGHTS = "self.show(RunTables(self.label, self.walkthrough).weights)"
OWN = 'scenes = ["mine.py:Mine"]\npace = 4\n[script.mine]\nonly.caption = "Mine."\n'


def code_blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def contents(folder):
    """Every file that a user would see, by its path."""
    paths = (path for path in folder.rglob("*") if path.is_file() and ".attnviz" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def beats_in(manifest):
    return json.loads(manifest.read_bytes())["beats"]


def frames_of(video):
    with av.open(video) as file:
        yield from file.decode(video=0)


def psnr(one, other):
    error = np.mean((np.asarray(one, float) - np.asarray(other, float)) ** 2)
    return 10 * np.log10(255**2 / max(error, 1e-9))


def in_this_process(_workers, tasks):
    """In place of `Workers.run`."""
    return ((name, task()) for name, task in tasks.items())
