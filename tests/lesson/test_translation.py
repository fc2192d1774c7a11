"""`check` lists only the English wording that a translated lesson can show."""

GERMAN = 'language = "de"\nscenes = ["order"]\nwalkthrough.sentence = "die Katze"\n'


def test_only_the_labels_on_its_slides_are_listed(attnviz, write):
    said = attnviz("check", write(GERMAN)).stderr
    keys = {line.strip() for line in said.splitlines()}
    assert {"script.order.title", "script.common.name_output"} <= keys
    assert not {"script.common.name_logits", "script.common.map_next"} & keys
    assert "script.deck.next" not in keys
    assert "[script.deck] for the HTML deck" in said


def test_a_section_that_is_begun_is_listed_without_the_chapters_left_out(attnviz, write):
    text = GERMAN.replace('["order"]', '["sharpness"]') + 'script.worksheet.answers = "Lösungen"'
    said = attnviz("check", write(text)).stderr
    assert "script.worksheet.sharpness_title" in said
    assert "script.worksheet.mlp_title" not in said
    assert "[script.worksheet]" not in said
