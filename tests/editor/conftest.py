import pytest

from tests.editor.servers import starter


@pytest.fixture
def start(write, tmp_path, monkeypatch):
    with starter(write, tmp_path, monkeypatch) as start:
        yield start
