from contextlib import chdir

from attnviz.lesson import load_lesson
from tests.lessons import code_blocks
from tests.playing import beats_of


def test_the_lecture_on_a_course_notebook(tmp_path):
    saving, recipe = (
        next(block for block in code_blocks("docs/recipes.md", kind) if "notebook.npz" in block)
        for kind in ("python", "toml")
    )
    assert len(recipe.splitlines()) < 40
    with chdir(tmp_path):
        exec(saving, {})
    (tmp_path / "lab6.toml").write_text(recipe, encoding="utf-8")
    lesson = load_lesson(tmp_path / "lab6.toml")
    played = {scene: beats_of(lesson, scene) for scene in lesson.scenes}
    assert not [it for beats in played.values() for beat in beats.values() for it in beat.faults]
    assert {"0.0634", "0.4683"} <= {*played["softmax"]["row"].texts}
    assert played["scores"]["formula"].caption == "In the notebook, this is s_ij = q_i · k_j."
