"""Finds a voice's model file from its name or path, and checks that it suits the lesson."""

import json
import re
from pathlib import Path

from attnviz.errors import InputError

HUB_REPOSITORY = "rhasspy/piper-voices"


def check_language(voice: str, language: str) -> None:
    """Refuses an English voice, such as the default one, for a lesson in another language."""
    from babel import Locale

    wanted = language.partition("-")[0]
    if wanted != "en" and _language_of(voice) == "en":
        name = Locale.parse(wanted).get_language_name("en")
        raise InputError(
            f'voice: “{voice}” speaks English, but the lesson has language = "{language}". Set '
            f"`voice` to a Piper voice for {name}, whose name starts with {wanted}_. They are "
            f"listed at https://huggingface.co/{HUB_REPOSITORY}. If the narration is in English "
            'and you want only the decimal comma, set language = "en-DE".'
        )


def _language_of(voice: str) -> str:
    """The language's code, from the voice's name or from the settings beside its file."""
    if voice.endswith(".onnx"):
        try:
            voice = str(json.loads(Path(f"{voice}.json").read_bytes())["espeak"]["voice"])
        except (OSError, ValueError, LookupError, TypeError):  # loading it will say what is wrong
            return ""
    return re.split("[-_]", voice)[0]


def find_voice(voice: str) -> Path:
    if voice.endswith(".onnx"):
        for file in (voice, f"{voice}.json"):
            if not Path(file).is_file():
                raise InputError(f"voice: there is no file {file}. A Piper voice needs both.")
        return Path(voice)
    name = re.fullmatch(r"(([a-z]+)_[A-Z]+)-(\w+)-(\w+)", voice)
    if not name:
        raise InputError(
            f"voice: “{voice}” is neither a Piper name, such as en_GB-cori-high, nor an .onnx file."
        )
    locale, language, speaker, quality = name.groups()
    model = f"{language}/{locale}/{speaker}/{quality}/{voice}.onnx"
    return _on_disk(model) or _download(model, voice)


def _on_disk(model: str) -> Path | None:
    """From any revision that has both files, so that the network is not asked again."""
    from huggingface_hub.constants import HF_HUB_CACHE
    from huggingface_hub.file_download import repo_folder_name

    repository = Path(HF_HUB_CACHE, repo_folder_name(repo_id=HUB_REPOSITORY, repo_type="model"))
    copies = sorted(repository.glob(f"snapshots/*/{model}"))
    return next(
        (copy for copy in copies if copy.is_file() and Path(f"{copy}.json").is_file()), None
    )


def _download(model: str, voice: str) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        hf_hub_download(HUB_REPOSITORY, f"{model}.json")
        return Path(hf_hub_download(HUB_REPOSITORY, model))
    except Exception as error:  # the hub's client passes on its HTTP library's errors too
        raise InputError(
            f"voice: “{voice}” could not be downloaded from {HUB_REPOSITORY} on the Hugging Face "
            "hub. Check its name and connect to the network once, or set `voice` to the path of "
            f"an .onnx file.\n({str(error).partition(chr(10))[0]})"
        ) from error
