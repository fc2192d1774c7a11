"""Kokoro's voices."""

import numpy as np
import pytest

from attnviz.errors import InputError
from attnviz.lesson import load_lesson
from attnviz.voice.kokoro_alphabet import kokoro_letters
from attnviz.voice.names import KOKORO_LANGUAGES, check_language
from attnviz.voice.speaker import Speaker
from tests.voice.listening import LOPSIDED, beat_saying, ends_of_pauses


@pytest.mark.parametrize(
    ("espeak", "language", "kokoro"),
    [
        ("ɹˈoʊ bˈaɪ ɹˈoʊ", "en-us", "ɹˈO bˈI ɹˈO"),
        ("wˈɜːd vˈɛktɚ", "en-us", "wˈɜɹd vˈɛktəɹ"),
        ("tʃˈeɪndʒ", "en-us", "ʧˈAnʤ"),
        ("ɹˈəʊ skwˈeə", "en-gb-x-rp", "ɹˈQ skwˈɛː"),
        ("pˈero", "es", "pˈero"),
    ],
)
def test_espeaks_letters_become_kokoros(espeak, language, kokoro):
    assert kokoro_letters(espeak, language) == kokoro


def test_the_first_letter_of_a_voice_gives_its_language():
    check_language("ff_siwis", "fr")
    check_language("bf_emma", "en-DE")
    for english in ("af_heart", "bm_george"):
        with pytest.raises(InputError, match="speaks English"):
            check_language(english, "fr")


def say(write, folder, text, settings='voice = "af_heart"'):
    """The sound of the text, and what the speaker reported."""
    beat, reports = beat_saying(text), []
    sounds = Speaker(load_lesson(write(settings))).say([beat], folder, reports.append)
    return sounds[text], reports


@pytest.mark.voice
def test_a_word_after_a_pause_starts_where_the_sound_resumes(kokoro, write, tmp_path):
    sound, _ = say(write, tmp_path / "made", LOPSIDED)
    resumes = ends_of_pauses(sound, 0.1)
    for word in ("so", "then"):
        assert np.abs(resumes - sound.time_at(LOPSIDED.index(word))).min() < 0.05
    assert sound.marks[-1][1] == pytest.approx(sound.seconds)


@pytest.mark.voice
def test_a_sentence_is_cached_for_its_voice_and_pace(kokoro, write, tmp_path):
    text = "Each word asks a question of the others."
    usual, _ = say(write, tmp_path / "first", text)
    again, reports = say(write, tmp_path / "again", text)
    assert (again.marks, reports) == (usual.marks, ["Synthesised 0 of 1 sentences."])
    quick, _ = say(write, tmp_path / "quick", text, 'voice = "af_heart"\npace = 1.5')
    assert quick.seconds < 0.85 * usual.seconds
    other, _ = say(write, tmp_path / "other", text, 'voice = "bm_george"')
    assert other.file.read_bytes() != usual.file.read_bytes()


@pytest.mark.voice
def test_a_sentence_that_is_too_long_for_the_network_is_said_whole(kokoro, write, tmp_path):
    text = "It reads " + "seventy-seven thousand, " * 22 + "and then it stops."
    sound, _ = say(write, tmp_path, text)
    times = [time for _, time in sound.marks]
    assert times == sorted(set(times))
    assert 0.5 < sound.seconds - sound.time_at(text.index("and then")) < 2.5


@pytest.mark.voice
def test_every_language_that_is_offered_can_be_pronounced(kokoro, kokoro_styles):
    from attnviz.voice.finding import open_voice

    for letter in KOKORO_LANGUAGES:
        name = min(kokoro_styles.glob(f"voices/{letter}*.bin")).stem
        assert len(open_voice(name, "en", 1).pronounce("17")) > 5, name


@pytest.mark.voice
@pytest.mark.parametrize(
    ("name", "message"),
    [("jf_alpha", "choose a Piper voice"), ("af_hart", "Check its name"), ("heart", "af_heart")],
)
def test_a_voice_that_cannot_be_used_is_refused_at_once(write, name, message):
    with pytest.raises(InputError, match=message):
        Speaker(load_lesson(write(f'voice = "{name}"')))
