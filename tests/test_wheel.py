"""A wheel, installed in a clean environment outside the checkout."""

import os
import shutil
import subprocess
import sys
import venv
from zipfile import ZipFile

import pytest

from tests.lessons import ROOT, beats_in, contents

pytestmark = pytest.mark.wheel


def source_files():
    """The product's code and data, each by the name that it should have in the wheel."""
    folders = {"attnviz": "", "config": "attnviz/", "scenes": "attnviz/"}
    return {
        prefix + path.relative_to(ROOT).as_posix()
        for folder, prefix in folders.items()
        for path in (ROOT / folder).rglob("[!.]*")
        if path.is_file() and path.suffix != ".pyc"
    }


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
    (wheel,) = tmp_path.glob("*.whl")
    with ZipFile(wheel) as archive:
        assert source_files() - {*archive.namelist()} == set()
    venv.create(environment, with_pip=True)
    subprocess.run([environment / "bin/pip", "install", "--quiet", wheel], check=True)
    installed = set(environment.rglob("*"))
    home.mkdir()
    work.mkdir()
    formats = [f"--format={name}" for name in ("png", "pdf", "pptx", "html")]
    small = ["--set", 'scenes=["heads.second", "pronoun.weights"]', "-q", "low"]
    for command in (["render", *small], ["slides", *small, "--still", *formats], ["worksheet"]):
        bare = {"HOME": str(home), "TMPDIR": str(home), "PATH": os.defpath}
        subprocess.run([environment / "bin/attnviz", *command], cwd=work, env=bare, check=True)
    made = work / "renders/attention"
    assert [beat["scene"] for beat in beats_in(made / "slides.json")] == ["heads", "pronoun"]
    assert {"lesson.mp4", "slides.pdf", "deck/lab.html", "answers.pdf"} <= {*contents(made)}
    assert list(work.iterdir()) == [work / "renders"]
    assert [name for name in contents(home) if not name.startswith(".cache/")] == []
    assert set(environment.rglob("*")) == installed
    assert list(environment.rglob("attnviz/py.typed"))
