from tests.playing import played


def test_the_line_of_arithmetic_follows_the_dial():
    beats = played("sharpness")
    assert "orange:   0.49 × 2.00 ÷ 1.4142  ≈  0.70" in beats["sharper"].texts
    assert "orange:   0.49 × 0.00 ÷ 1.4142  =  0.00" in beats["flatter"].texts
