from tests.playing import played


def test_the_first_product_is_worked_out_and_the_others_are_dots():
    beats = played("qkv")
    assert [it for it in beats["query"].texts if it.startswith("1.13 × ") and it.endswith("0.93")]
    assert "0.66" in beats["query"].texts
    assert not {"1.05", "−1.08", "0.56", "0.30"} & {*beats["key"].texts, *beats["value"].texts}


def test_given_matrices_give_the_key_and_the_value_in_digits():
    head = "{w_q=[[1]], w_k=[[3]], w_v=[[5]]}"
    given = f'{{sentence="a", embeddings={{a=[2]}}, positions="none", heads=[{head}]}}'
    beats = played("qkv", f"walkthrough={given}")
    assert {"6.00", "10.00"} & set(beats["key"].texts) == {"6.00"}
    assert {"6.00", "10.00"} <= set(beats["value"].texts)


def test_it_counts_the_numbers_that_go_in_and_come_out():
    assert "4 numbers go in, and 2 come out" in played("qkv")["query"].narration
    narrow = played("qkv", 'walkthrough={sentence="a b", d_model=3, d_k=1}')["query"]
    assert (
        "the one column of the first matrix. So 3 numbers go in, and one comes out"
        in narrow.narration
    )


def test_only_a_value_that_is_shorter_than_its_word_is_called_short():
    assert "the value is short too" in played("qkv")["value"].narration
    assert "short" not in played("qkv", "walkthrough.d_v=4")["value"].narration


def test_a_product_that_was_dropped_is_not_referred_to():
    assert "the key of “cat”." in played("qkv", 'drop=["qkv.query"]')["key"].narration
    assert "the value of “cat”." in played("qkv", 'drop=["qkv.key"]')["value"].narration
