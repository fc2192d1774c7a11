"""Bad input: exit status 2, and a message with the file, the key, the fault and the remedy."""

import json
import re

import pytest

from attnviz.builtin import CONFIG
from attnviz.lesson import InputError, Overrides, load_lesson
from attnviz.render import Options

W = "[walkthrough]\n"
HEAD = "[[walkthrough.heads]]\n"

BAD_LESSONS = {
    "unknown key": (W + 'sentance = "a"', ["walkthrough", "“sentance”", "mean “sentence”"]),
    "ragged": (HEAD + "w_q = [[1.0, 2], [3.0]]", ["heads.1.w_q", "ragged", "2, 1"]),
    "transposed": (
        W + "d_model = 3\n" + HEAD + "w_q = [[1, 2, 3], [4, 5, 6]]",
        ["is 2 × 3, and needs 3 × 2", "transposed"],
    ),
    "decimal commas": (W + "embeddings = { cat = [0,5, 1,5], the = [0.5, 1] }", ["decimal commas"]),
    "nan": (W + "embeddings = { cat = [nan] }", ["embeddings.cat", "finite"]),
    "inf": (W + "sharpness = inf", ["sharpness", "finite"]),
    "absent word": (W + 'follow = "dog"', ["walkthrough.follow", "“dog” is not in the sentence"]),
    "position 0": (W + "follow = 0", ["Give 1 to 6"]),
    "empty sentence": (W + 'sentence = " "', ["walkthrough.sentence", "empty"]),
    "unknown scene": ('scenes = ["sofmax"]', ["mean “softmax”"]),
    "pasted minus": (W + "embeddings = { cat = [−1] }", ["line 2", "U+2212"]),
    "curly quotes": ("title = “Mine”", ["line 1", "straight quotes"]),
    "too many tokens": (W + f'sentence = "{"a " * 25}"', ["25 tokens", "limit is 24"]),
    "long context": (f'[contexts]\nsentences = ["{"a " * 13}", "a"]', ["sentences.1", "is 12"]),
    "too wide": (W + "d_k = 65", ["d_k", "1 to 64"]),
    "too many heads": (HEAD * 9, ["9 heads"]),
    "too large": (W + "embeddings = { cat = [2e6] }", ["1,000,000"]),
    "huge file": ("#" * 1_000_001, ["1 MB"]),
    "newer format": ("format = 2\nnovelty = 1", ["format 2", "Upgrade"]),
    "part of an example": ("[example]\nquery = [1]", ["lacks keys and values"]),
    "nothing shared": ('[contexts]\nsentences = ["a b", "c d"]', ["word in common"]),
    "ambiguous word": (W + "embeddings = { CAT = [1], Cat = [2] }", ["“CAT” or “Cat”"]),
    "utf-16": ("seed = 1".encode("utf-16"), ["UTF-8"]),
    "quoted flag": (W + 'causal = "yes"', ["true or false"]),
    "unknown beat": ('[script.softmax.exponent]\ncaption = ""', ["“exponent”", "exponentiate"]),
    "unknown placeholder": ('[script.softmax.add]\ncaption = "$sum"', ["$sum", "$total, $word"]),
    "unknown outcome": ('[script.scores.row]\ncaption.draw = ""', ["“draw”", "tie"]),
    "mistyped style": ('[script.qkv.key]\ncaption = "{Key:x}"', ["mean “key”"]),
    "unclosed mark": ('[script.qkv.key]\ncaption = "{key:x"', ["closing brace"]),
    "single brackets": ("[walkthrough.heads]\nw_q = [[1]]", ["[[walkthrough.heads]]"]),
    "top key in a section": (W + "seed = 3", ["“seed” belongs at the top"]),
    "bad colour": ('[theme]\nink = "navy"', ["theme.ink", "#1259c3"]),
    "missing font": ('[theme]\nfont = "Intre Sans"', ["theme.font", "font_folder"]),
    "missing capture": ('[pronoun]\ncaptures = ["x.json"]', ["pronoun.captures.1", "x.json"]),
    "missing scene file": ('scenes = ["mine.py:Mine"]', ["no file", "mine.py"]),
}


@pytest.mark.parametrize(("content", "phrases"), BAD_LESSONS.values(), ids=BAD_LESSONS)
def test_a_bad_lesson(attnviz, write, tmp_path, content, phrases):
    message = attnviz("slides", write(content), status=2).stderr
    assert [phrase for phrase in ["lesson.toml", *phrases] if phrase not in message] == []
    assert "pydantic" not in message
    assert not (tmp_path / "renders").exists()


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        (["nothing.toml"], "attention, gpt, seeded"),
        (["--set", "seed"], "KEY=VALUE"),
        (["--set", "seed.x=1"], "single value"),
        (["--set", "contexts.heads.0.w_q=1"], "counted 1 to 8"),
        (["--set", "walkthrough.causal=True"], "lower case"),
        (["--set", "walkthrough.sharpness=.5"], "0.5, not .5"),
        (["--set", "scenes=[softmax,mask]"], "needs quotes"),
        (["--set", "walkthrough.heads.1.w_k.1.1=2"], "set it whole"),
        (["--theme", "ligth"], "mean “light”"),
        (["--scene", "sofmax"], "mean “softmax”"),
        (["--scene", "qkv", "--set", 'scenes=["mask"]'], "leaves out “qkv”"),
    ],
)
def test_a_bad_flag(attnviz, arguments, phrase):
    assert phrase in attnviz("render", *arguments, status=2).stderr


@pytest.mark.parametrize(
    ("damage", "phrase"),
    [
        (lambda table: json.dumps(table)[:500], "damaged"),
        (lambda table: json.dumps(table | {"k": table["k"][1:]}), "a row for each token"),
        (lambda table: json.dumps(table | {"follow": 99}), "points outside"),
        (lambda table: json.dumps([table]), "damaged"),
        (lambda table: json.dumps(table | {"format": 2}), "Upgrade"),
        (lambda table: "[" * 100_000, "nested too deeply"),
        (lambda table: '{"format": ' + "9" * 5000 + "}", "a number of 5,000 digits"),
        (lambda table: json.dumps(table | {"q": [[10**90]]}), "q.1.1: needs a number from"),
    ],
)
def test_a_damaged_capture(attnviz, write, damage, phrase):
    write(damage(json.loads((CONFIG / "captures/gpt2-tired.json").read_bytes())), "mine.json")
    message = attnviz("trace", write('[pronoun]\ncaptures = ["mine.json"]'), status=2).stderr
    assert "mine.json" in message
    assert phrase in message


@pytest.mark.parametrize(("kind", "name"), [(Options, "scenes"), (Overrides, "settings")])
def test_one_string_is_not_taken_for_a_list_of_letters(kind, name):
    with pytest.raises(TypeError, match=rf"{name} needs a list.*\['mask'\]"):
        kind(**{name: "mask"})


LONG_KEY, LONG_NUMBER = ".".join(["a"] * 10_000), "9" * 5000
ENDLESS = {
    "key": (f"{LONG_KEY} = 1", "key"),
    "quoted key": (".".join(['"a"'] * 10_000) + " = 1", "key"),
    "inline key": (f"title = {{ {LONG_KEY} = 1 }}", "dotted parts"),
    "lists": ("title = " + "[" * 5000 + "]" * 5000, "nested more than 32"),
    "tables": ("title = " + "{a=" * 200 + "1" + "}" * 200, "nested more than 32"),
    "integer": (f"seed = {LONG_NUMBER}", "thousands of digits"),
    "hexadecimal": (f"seed = 0x{LONG_NUMBER}", "thousands of digits"),
    "position": (f'walkthrough.follow = "{LONG_NUMBER}"', "limit is 1000"),
    "index": (f"contexts.heads.{LONG_NUMBER}.w_q = 1", "contexts.heads"),
}


@pytest.mark.parametrize(("line", "phrase"), ENDLESS.values(), ids=ENDLESS)
def test_endless_input_is_refused_in_a_few_words(attnviz, write, line, phrase):
    for arguments in ([write(line)], ["--set", line]):
        message = attnviz("trace", *arguments, status=2).stderr
        assert re.search(phrase, message)
        assert len(message) < 400


def test_dots_and_brackets_in_text_and_comments_are_not_counted(write):
    noise = "[." * 100
    for quote in ('"', "'", '"""', "'''"):
        lesson = load_lesson(write(f"# it's {noise}\ntitle = {quote}{noise}{quote} # {noise}"))
        assert lesson.title == noise


@pytest.mark.parametrize(
    "arguments",
    [
        ["trace", "loop"],
        ["trace", "--set", "base=loop"],
        ["trace", "--set", "theme.font_folder=loop"],
        ["trace", "--set", "voice=loop/my.onnx"],
        ["trace", "--set", 'scenes=["loop/mine.py:Mine"]'],
        ["trace", "--set", 'pronoun.captures=["loop"]'],
        ["init", "loop"],
        ["init", "loop/mine.toml"],
    ],
    ids=" ".join,
)
def test_a_loop_of_links(attnviz, tmp_path, arguments):
    (tmp_path / "loop").symlink_to("loop")
    assert "symbolic links" in attnviz(*arguments, status=2).stderr


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        (W + 'd_model = 3\nfeatures = ["a", "b"]', "features: has 2 names, and needs 3"),
        (W + 'axes = ["a"]\n' + HEAD + "w_q = [[1, 2]]", "axes: has 1 names, and needs 2"),
        ("[purpose]\nd_model = 3\nd_v = 2", "d_v: needs to be d_model"),
        ("[[purpose.heads]]\nw_v = [[1.0], [2.0]]", "needs 2 × 2 .d_model × d_model"),
    ],
)
def test_names_and_values_of_the_wrong_width(write, text, phrase):
    with pytest.raises(InputError, match=phrase):
        load_lesson(write(text))
