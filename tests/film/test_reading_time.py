import pytest

from attnviz.film.reading_time import reading_seconds

ENGLISH = "Each word is a list of numbers, and attention mixes those lists."


def test_letters_are_read_at_fifteen_a_second():
    assert reading_seconds("a word " * 15) == 7


@pytest.mark.parametrize(
    "translation",
    [
        "每个词都是一串数字，注意力把这些数字串混合起来。",
        "各単語は数のリストで、注意機構はそのリストを混ぜます。",
        "각 단어는 숫자의 목록이고, 어텐션은 그 목록들을 섞습니다.",
    ],
)
def test_a_translation_into_a_dense_script_takes_about_as_long(translation):
    assert len(translation) <= 0.6 * len(ENGLISH)
    assert reading_seconds(translation) == pytest.approx(reading_seconds(ENGLISH), rel=0.2)
