"""`trace` still gives the numbers that release 31bf759 gave. Never edit that release's folder."""

import json
from pathlib import Path

import numpy as np
import pytest

RELEASE = Path(__file__).parent / "31bf759"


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
