"""What release 31bf759 promised. Its folder holds what that release had or gave: never edit it.

`names.txt` has a public name a line, with its arguments: `name=` has a default, `/name` is only
positional, and those after a `*` are only keywords.
"""

import inspect
import json
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pytest

from attnviz.lesson import Overrides, load_lesson
from tests.playing import beats_of

RELEASE = Path(__file__).parent / "31bf759"
SLIDES = json.loads((RELEASE / "slides.json").read_bytes())
NAMES = (RELEASE / "names.txt").read_text("utf-8").splitlines()


@pytest.mark.parametrize("scene", SLIDES)
def test_its_scene_files_run_unchanged_as_own_scenes(scene):
    as_it_wrote_shapes = Overrides(settings=["script.common.by=×"])
    beats = beats_of(load_lesson(RELEASE / f"{scene}.toml", as_it_wrote_shapes), scene)
    assert list(beats) == list(SLIDES[scene])
    for name, beat in beats.items():
        shown = {"caption": beat.caption, "narration": beat.narration, "texts": sorted(beat.texts)}
        assert shown == SLIDES[scene][name], name
        assert beat.faults == [], name


@pytest.mark.parametrize("name", [line.partition("(")[0] for line in NAMES if "(" not in line])
def test_its_public_names_are_where_they_were(name):
    module, _, path = name.partition(":")
    owner, _, member = path.rpartition(".")
    holder = resolve_name(f"{module}:{owner}")
    fields = [field for kind in getattr(holder, "__mro__", ()) for field in _fields(kind)]
    assert hasattr(holder, member) or member in fields


def _fields(kind):
    return inspect.get_annotations(kind)


@pytest.mark.parametrize("line", [line for line in NAMES if "(" in line])
def test_its_calls_still_fit(line):
    name, _, listed = line.removesuffix(")").partition("(")
    signature = inspect.signature(resolve_name(name))
    this = ["self"] * ("self" in signature.parameters)
    arguments = listed.split(", ") if listed else []
    star = next((at for at, each in enumerate(arguments) if each[0] == "*"), len(arguments))
    ordered = [each.strip("/=") for each in arguments[:star]]
    keywords = [each for each in arguments[star:] if each[0] != "*"]
    more = ["more"] * any(each[0] == "*" and each[1:2].isalpha() for each in arguments)
    others = {"other": None} if listed.rpartition(", ")[2].startswith("**") else {}

    fullest = signature.bind(
        *this, *ordered, *more, **{each.strip("="): None for each in keywords}, **others
    )
    for each in arguments[:star]:  # it goes by the same name, in the same place
        assert each[0] == "/" or fullest.arguments[each.strip("=")] == each.strip("=")
    needed = [each for each in arguments[:star] if each[-1] != "="]
    signature.bind(*this, *needed, **{each: None for each in keywords if each[-1] != "="})


def assert_holds(now, then):
    """Later releases may add keys."""
    if isinstance(then, dict):
        for key in then:
            assert_holds(now[key], then[key])
    elif isinstance(then, list):
        for one, other in zip(now, then, strict=True):
            assert_holds(one, other)
    elif isinstance(then, float):
        assert np.isclose(now, then, rtol=1e-12, atol=1e-12)
    else:
        assert now == then


@pytest.mark.parametrize("lesson", ["attention", "seeded"])
def test_trace_gives_its_numbers(attnviz, lesson):
    then = json.loads((RELEASE / f"trace-{lesson}.json").read_bytes())
    assert_holds(json.loads(attnviz("trace", lesson, "--json").stdout), then)
