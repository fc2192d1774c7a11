"""Turns the lesson's `voice`, which is a name or a path, into a voice that suits the lesson."""

from pathlib import Path

from attnviz.errors import InputError
from attnviz.hints import needs_extra
from attnviz.voice.interface import Voice
from attnviz.voice.names import (
    KOKORO_LANGUAGES,
    KOKORO_NAME,
    KOKORO_REPOSITORY,
    PIPER_NAME,
    PIPER_REPOSITORY,
    check_language,
)

try:
    from attnviz.voice.hub import fetch
    from attnviz.voice.kokoro_voice import KokoroVoice
    from attnviz.voice.piper_voice import PiperVoice
except ImportError as error:
    raise needs_extra("--voice", "voice") from error


def open_voice(voice: str, language: str, pace: float) -> Voice:
    """Downloads the voice if need be. `language` is the lesson's."""
    check_language(voice, language)
    if not KOKORO_NAME.fullmatch(voice):
        return PiperVoice(find_piper_model(voice), pace)
    if voice[0] not in KOKORO_LANGUAGES:
        raise InputError(
            f"voice: “{voice}” cannot be used. The first letter of a Kokoro voice must be one of "
            f"{', '.join(KOKORO_LANGUAGES)}. For Japanese or Mandarin, choose a Piper voice."
        )
    names = [f"voices/{voice}.bin", "tokenizer.json", "onnx/model.onnx"]
    styles, tokenizer, model = fetch(voice, KOKORO_REPOSITORY, names)
    return KokoroVoice(styles, tokenizer, model, KOKORO_LANGUAGES[voice[0]], pace)


def find_piper_model(voice: str) -> Path:
    """The voice's .onnx file, which has its settings beside it."""
    if voice.endswith(".onnx"):
        for file in (voice, f"{voice}.json"):
            if not Path(file).is_file():
                raise InputError(f"voice: there is no file {file}. A Piper voice needs both.")
        return Path(voice)
    name = PIPER_NAME.fullmatch(voice)
    if not name:
        raise InputError(
            f"voice: “{voice}” is neither a Kokoro name such as af_heart, nor a Piper name such as "
            "en_GB-cori-high, nor an .onnx file."
        )
    locale, language, speaker, quality = name.groups()
    model = f"{language}/{locale}/{speaker}/{quality}/{voice}.onnx"
    return fetch(voice, PIPER_REPOSITORY, [f"{model}.json", model])[1]
