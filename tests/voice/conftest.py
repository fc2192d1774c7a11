import subprocess
import tarfile

import pytest


@pytest.fixture(scope="session")
def kokoro_styles(tmp_path_factory):
    """A folder with Kokoro's `voices`, from its makers' npm package. Some mirrors of the hub
    serve the network but not these files."""
    folder = tmp_path_factory.mktemp("kokoro")
    subprocess.run(["npm", "pack", "--silent", "kokoro-js@1.2.1"], cwd=folder, check=True)
    with tarfile.open(folder / "kokoro-js-1.2.1.tgz") as package:
        package.extractall(folder, filter="data")
    return folder / "package"


@pytest.fixture
def kokoro(kokoro_styles, monkeypatch):
    """Makes Kokoro's voices available, with the network downloaded from the hub as usual."""
    from huggingface_hub import hf_hub_download

    def download(repository, name):
        style = kokoro_styles / name
        return style if style.is_file() else hf_hub_download(repository, name)

    monkeypatch.setattr("attnviz.voice.hub.hf_hub_download", download)
