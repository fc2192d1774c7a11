from tests.playing import played


def test_a_projection_says_that_it_is_one():
    texts = played("qkv")["rows"].texts
    assert {"X, first 2 numbers of 4", "Q", "K", "V"} <= set(texts)
    assert [text for text in texts if "Only a shadow of X" in text]

    texts = played("qkv", 'walkthrough={sentence="a b", d_model=2, d_k=3, d_v=2}')["rows"].texts
    assert {"X", "Q, first 2 numbers of 3", "V", "Each row of X is a point."} <= set(texts)


def test_each_role_keeps_its_arithmetic_on_the_slide():
    for role, result in (("query", "0.66"), ("key", "−1.08"), ("value", "0.30")):
        texts = played("qkv")[role].texts
        assert [text for text in texts if text.startswith("1.13 × ") and text.endswith(result)]
