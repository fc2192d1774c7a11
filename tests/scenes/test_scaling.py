from tests.playing import played


def test_the_harm_comes_before_the_cure():
    beats = played("scaling")
    assert "one takes nearly everything" in beats["harm"].caption
    assert "k_4  1.00" in beats["harm"].texts
    assert "falls from 1.00 to 0.40" in beats["cure"].caption
    assert "k_4  0.40" in beats["cure"].texts
