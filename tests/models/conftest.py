import pytest


@pytest.fixture
def capture(attnviz):
    def capture(model, sentence, follow, *more, layer=0, head=0, **expect):
        place = ["--layer", layer, "--head", head, "--follow", follow]
        return attnviz("capture", model, sentence, *place, *more, "-o", "mine.json", **expect)

    return capture
