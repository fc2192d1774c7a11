"""Fetches a voice's files from the Hugging Face hub, once."""

from collections.abc import Sequence
from pathlib import Path

from huggingface_hub import constants, hf_hub_download
from huggingface_hub.file_download import repo_folder_name

from attnviz.errors import InputError


def fetch(voice: str, repository: str, names: Sequence[str]) -> list[Path]:
    """The files on disk. Put a small one first, so that a wrong name is found out quickly."""
    try:
        return _on_disk(repository, names) or [
            Path(hf_hub_download(repository, name)) for name in names
        ]
    except Exception as error:  # the hub's client passes on its HTTP library's errors too
        raise InputError(
            f"voice: “{voice}” could not be downloaded. Check its name against the list at "
            f"https://huggingface.co/{repository}, and connect to the network once.\n"
            f"({str(error).partition(chr(10))[0]})"
        ) from error


def _on_disk(repository: str, names: Sequence[str]) -> list[Path] | None:
    """Takes them from any revision that has them all, so that the network is not asked again."""
    folder = repo_folder_name(repo_id=repository, repo_type="model")
    for revision in sorted(Path(constants.HF_HUB_CACHE, folder).glob("snapshots/*")):
        if all((revision / name).is_file() for name in names):
            return [revision / name for name in names]
    return None
