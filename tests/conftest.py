import os
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from attnviz.cli import main
from tests.lessons import in_this_process

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")
# Downloaded models stay in the user's cache, though each test moves the rest of it.
user_cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
os.environ.setdefault("HF_HOME", str(user_cache / "huggingface"))


@pytest.fixture(scope="session")
def figures():
    return tomllib.loads((Path(__file__).parent / "reference/figures.toml").read_text("utf-8"))


@pytest.fixture(autouse=True)
def cache_folder(tmp_path_factory, monkeypatch):
    """Each test starts with an empty cache, and never touches the user's own."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder))
    return folder / "attnviz"


@pytest.fixture
def write(tmp_path):
    def write(content, name="lesson.toml"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def no_workers(monkeypatch):
    """Play chapters in this process, and so import Manim only once."""
    monkeypatch.setattr("attnviz.workers.Workers.run", in_this_process)
    monkeypatch.setattr("attnviz.workers.Workers.start", lambda *_: None)


@pytest.fixture
def attnviz(tmp_path, monkeypatch, no_workers):
    """Run a command from an empty folder, and hold it to an exit status."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        result = CliRunner().invoke(main, [*map(str, arguments)], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run
