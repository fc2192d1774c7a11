"""A built-in scene makes no numbers of its own, since nothing could check them.

It gets tables from `attnviz.tables`, and may combine them with the operations of a `Table`.
"""

import ast

import pytest

from tests.lessons import ROOT

MAKERS = {"Table", "Notation", "Number", "HeadTables"}  # each takes raw numbers


def own_numbers(source):
    """The lines on which a scene would give the stage numbers that it computed itself."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("attnviz.core"):
            yield from (node.lineno for alias in node.names if alias.name[0].islower())
        if isinstance(node, ast.Call):
            called = ast.unparse(node.func)
            makes = called.removesuffix(".of") in MAKERS or called.endswith(".notation")
            if makes or any(keyword.arg == "values" for keyword in node.keywords):
                yield node.lineno


@pytest.mark.parametrize(
    "planted",
    [
        "linear = y.but(values=t.w_down.values.T @ z.values - t.b_down.values.T)",
        "weights = Table.of(np.mean(rows, axis=0))",
        "total = scores.notation(scores.values.sum())",
        "from attnviz.core import softmax",
    ],
)
def test_a_scenes_own_number_is_noticed(planted):
    assert list(own_numbers(planted)) == [1]


@pytest.mark.parametrize("path", sorted((ROOT / "scenes").glob("*.py")), ids=lambda it: it.stem)
def test_no_built_in_scene_makes_numbers(path):
    assert list(own_numbers(path.read_text("utf-8"))) == []
