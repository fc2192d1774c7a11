"""The editor's page in Chromium and Firefox. Each test leaves a screenshot in its folder."""

import pytest

from tests.browser.editor.tab import Tab
from tests.editor.servers import starter

BROWSERS = ("chromium", "firefox")


def pytest_generate_tests(metafunc):
    """A test with a model runs in Chromium alone, the browser that `make test-models` installs."""
    names = BROWSERS[:1] if metafunc.definition.get_closest_marker("models") else BROWSERS
    each = [pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in names]
    metafunc.parametrize("browser", each, indirect=True, scope="session")


@pytest.fixture
def show(browser, tmp_path, monkeypatch):
    """Gives a function that opens the page of a running editor."""
    monkeypatch.setattr("tests.browser.browsers.PATIENCE", 120)  # slides are drawn meanwhile
    tabs = []

    def show(editor, file):
        tabs.append(tab := Tab(browser, editor, file))
        tab.load()
        return tab

    yield show
    for tab in tabs:
        tab.leave(tmp_path / "screenshot.png")


@pytest.fixture
def start(write, tmp_path, monkeypatch):
    with starter(write, tmp_path, monkeypatch) as start:
        yield start


@pytest.fixture
def edit(start, write, show):
    """Gives a function that opens a lesson in an editor of its own, which draws no pictures."""

    def edit(text):
        file = write(text)
        return show(start(file), file)

    return edit
