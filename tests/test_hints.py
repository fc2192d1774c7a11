"""The commands that messages tell the user to run."""

import pytest

from attnviz.hints import install_command, needs_extra

PACKAGES = ["a>=1", "b[c]<2"]


@pytest.mark.parametrize(
    ("installer", "python", "start"),
    [
        ("pip", "/home/me/.venv/bin/python", "/home/me/.venv/bin/python -m pip install"),
        ("uv-pixi", r"C:\x\.pixi\python.exe", r"C:\x\.pixi\python.exe -m pip install"),
        ("pip", r"C:\Ann Lee\python.exe", r'"C:\Ann Lee\python.exe" -m pip install'),
        ("uv", r"C:\R&D\python.exe", r'uv pip install --python "C:\R&D\python.exe"'),
    ],
)
def test_it_fits_the_installer_and_uses_only_the_quotes_that_cmd_knows(installer, python, start):
    assert install_command(PACKAGES, installer, python) == f'{start} "a>=1" "b[c]<2"'


def test_it_names_the_packages_of_that_extra_alone():
    command = str(needs_extra("This", "models")).partition("pip install")[2]
    assert '"torch' in command
    assert "piper" not in command
    assert "manim" not in command


def test_a_lesson_whose_name_has_a_space_is_quoted(attnviz):
    assert 'attnviz slides "week 6.toml"' in attnviz("init", "week 6.toml").stdout
