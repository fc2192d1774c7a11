"""Installing outside the checkout: with pip and uv here, and on paper for Windows and macOS."""

import os
import shutil
import subprocess
import sys
import tomllib
import venv
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.lessons import ROOT, beats_in, contents

pytestmark = pytest.mark.wheel
UV = [sys.executable, "-m", "uv"]


def source_files():
    """The product's code and data, each by the name that it should have in the wheel."""
    folders = {"attnviz": "", "config": "attnviz/", "scenes": "attnviz/"}
    return {
        prefix + path.relative_to(ROOT).as_posix()
        for folder, prefix in folders.items()
        for path in (ROOT / folder).rglob("[!.]*")
        if path.is_file() and path.suffix != ".pyc"
    }


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    source = folder / "src"
    shutil.copytree(
        ROOT, source, ignore=shutil.ignore_patterns(".*", "renders", "build", "*.egg-info")
    )
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", folder, source], check=True)
    shutil.rmtree(source)
    (wheel,) = folder.glob("*.whl")
    return wheel


def test_it_works_from_any_folder_and_writes_only_output_and_cache(wheel, tmp_path):
    environment, home, work = (tmp_path / name for name in ("env", "home", "my work"))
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


def test_after_uv_has_installed_it_the_hint_for_an_extra_works_when_pasted(wheel, tmp_path):
    places = {"UV_TOOL_DIR": str(tmp_path / "my tools"), "UV_TOOL_BIN_DIR": str(tmp_path / "bin")}
    path = os.pathsep.join([str(Path(sys.executable).parent), os.defpath])
    shell = {"env": os.environ | places | {"PATH": path}, "cwd": tmp_path, "text": True}
    subprocess.run([*UV, "tool", "install", "--python", sys.executable, wheel], check=True, **shell)
    render = [tmp_path / "bin/attnviz", "render", "--voice", "--set", 'scenes=["heads.second"]']
    refusal = subprocess.run(render, capture_output=True, **shell)
    assert refusal.returncode == 2
    subprocess.run(refusal.stderr.splitlines()[-1], shell=True, check=True, **shell)
    subprocess.run([*render, "-q", "low"], check=True, **shell)
    assert (tmp_path / "renders/attention/lesson.mp4").is_file()


def resolve(system, extras, from_source):
    """What uv would install there, if only the packages in `from_source` may lack a wheel."""
    command = [*UV, "pip", "compile", ROOT / "pyproject.toml", "--only-binary=:all:"]
    command += ["--python-version=3.13", f"--python-platform={system}", "--no-header"]
    command += [f"--extra={name}" for name in extras]
    command += [f"--no-binary={name}" for name in from_source]
    on_macos_14 = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"}
    return subprocess.run(command, env=on_macos_14, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("system", "extras", "compiled"),
    [
        ("x86_64-pc-windows-msvc", ["voice", "models"], []),
        ("aarch64-apple-darwin", ["voice", "models"], ["pycairo"]),
        ("x86_64-apple-darwin", ["voice"], ["pycairo"]),  # torch has no wheel for Intel Macs
    ],
)
def test_on_windows_and_macos_it_resolves_from_wheels(system, extras, compiled):
    found = resolve(system, extras, ["srt", *compiled])  # srt has no wheel, but is plain Python
    assert found.returncode == 0, found.stderr
    assert "manim==" in found.stdout
    pixi = tomllib.loads((ROOT / "pixi.toml").read_text("utf-8"))
    assert set(compiled) <= set(pixi["dependencies"])


def test_a_package_with_no_wheel_would_be_noticed():
    assert "pycairo" in resolve("aarch64-apple-darwin", [], ["srt"]).stderr
