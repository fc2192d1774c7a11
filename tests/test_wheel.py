"""A wheel, installed in a clean environment outside the checkout."""

import os
import shutil
import subprocess
import sys
import venv

import pytest

from tests.lessons import ROOT, beats_in, contents

pytestmark = pytest.mark.wheel


def test_it_works_from_any_folder_and_writes_only_output_and_cache(tmp_path):
    source, environment, home, work = (
        tmp_path / name for name in ("src", "env", "home", "my work")
    )
    shutil.copytree(
        ROOT, source, ignore=shutil.ignore_patterns(".*", "renders", "build", "*.egg-info")
    )
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, source], check=True)
    shutil.rmtree(source)
    venv.create(environment, with_pip=True)
    subprocess.run(
        [environment / "bin/pip", "install", "--quiet", *tmp_path.glob("*.whl")], check=True
    )
    installed = set(environment.rglob("*"))
    home.mkdir()
    work.mkdir()
    for command in (
        ["render", "-q", "low", "--scene", "heads"],
        [
            "slides",
            "-q",
            "low",
            "--still",
            *(f"--format={f}" for f in ("png", "pdf", "pptx", "html")),
        ],
        ["worksheet"],
    ):
        bare = {"HOME": str(home), "TMPDIR": str(home), "PATH": os.defpath}
        subprocess.run([environment / "bin/attnviz", *command], cwd=work, env=bare, check=True)
    made = work / "renders/attention"
    assert len({beat["scene"] for beat in beats_in(made / "slides.json")}) == 19
    assert {"chapters/15-heads.mp4", "slides.pdf", "deck/lab.html", "answers.pdf"} <= {
        *contents(made)
    }
    assert list(work.iterdir()) == [work / "renders"]
    assert [name for name in contents(home) if not name.startswith(".cache/")] == []
    assert set(environment.rglob("*")) == installed
    assert list(environment.rglob("attnviz/py.typed"))
