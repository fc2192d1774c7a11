import re

from attnviz.export.decks.web_deck import WEB
from attnviz.script.entries import builtin_script


def test_the_pages_use_only_labels_that_exist():
    """A script would show a missing one as “undefined”."""
    scripts = (file.read_text("utf-8") for file in WEB.iterdir() if file.name.endswith(".js"))
    used = {name for script in scripts for name in re.findall(r"\blabels\.(\w+)", script)}
    assert len(used) > 20
    assert used - builtin_script("deck").keys() - builtin_script("common").keys() == set()
