"""What a voice's name tells us: its kind, and its language."""

import json
import re
from pathlib import Path

from attnviz.errors import InputError

PIPER_REPOSITORY = "rhasspy/piper-voices"
KOKORO_REPOSITORY = "onnx-community/Kokoro-82M-v1.0-ONNX"
PIPER_NAME = re.compile(r"(([a-z]+)_[A-Z]+)-(\w+)-(\w+)")  # en_GB-cori-high
KOKORO_NAME = re.compile(r"[a-z][fm]_[a-z]+")  # af_heart

# The first letter of a Kokoro voice gives its language, which is named here as eSpeak names it.
# Japanese and Mandarin are left out, because those voices do not read eSpeak's phonemes.
KOKORO_LANGUAGES = {
    "a": "en-us",
    "b": "en-gb-x-rp",
    "e": "es",
    "f": "fr",
    "h": "hi",
    "i": "it",
    "p": "pt-br",
}


def check_language(voice: str, language: str) -> None:
    """Refuses an English voice, such as the default one, for a lesson in another language."""
    from babel import Locale

    wanted = language.partition("-")[0]
    if wanted != "en" and _language_of(voice) == "en":
        name = Locale.parse(wanted).get_language_name("en")
        raise InputError(
            f'voice: “{voice}” speaks English, but the lesson has language = "{language}". Set '
            f"`voice` to a Piper voice for {name}, whose name starts with {wanted}_. They are "
            f"listed at https://huggingface.co/{PIPER_REPOSITORY}. If the narration is in English "
            'and you want only the decimal comma, set language = "en-DE".'
        )


def _language_of(voice: str) -> str:
    """The language's code, from the voice's name or from the settings beside its file."""
    if KOKORO_NAME.fullmatch(voice):
        voice = KOKORO_LANGUAGES.get(voice[0], "")
    elif voice.endswith(".onnx"):
        try:
            voice = str(json.loads(Path(f"{voice}.json").read_bytes())["espeak"]["voice"])
        except (OSError, ValueError, LookupError, TypeError):  # loading it will say what is wrong
            return ""
    return re.split("[-_]", voice)[0]
