"""[block] and [cross]: what is given is used, a misfit is refused, and the origin is told truly."""

import json

import numpy as np
import pytest

from attnviz.builtin import CONFIG, read_config
from attnviz.lesson import InputError, Overrides, load_lesson
from attnviz.lesson.computed.block import trace_block
from attnviz.lesson.computed.cross import trace_cross
from attnviz.lesson.load import load
from attnviz.notation.rich import rich
from attnviz.notation.tables import Table
from attnviz.tables.block import BlockTables, CrossTables

BASE = 'base = "transformer"\n[block]\n'


def block_of(source="transformer", *settings, **flags):
    lesson = load_lesson(source, Overrides(settings=settings, **flags))
    return trace_block(lesson.sections["block"])


def ones(rows, columns):
    return np.ones((rows, columns), int).tolist()


def origin_of(block):
    return [name for name, holds in block.origin.items() if holds]


def test_the_built_in_model_needs_both_its_parts_to_say_mat():
    block = block_of()
    mat = block.vocabulary.index("mat")
    chances = [block.guess(it)[-1, mat] for it in (block.x, block.middle, block.output)]
    assert chances == pytest.approx([0.07, 0.56, 0.93], abs=0.005)
    assert {block.tokens[head.weights[-1].argmax()] for head in block.heads} == {"cat", "on"}
    assert (block.follow, origin_of(block)) == (4, ["trained"])


@pytest.mark.parametrize("sentence", read_config("corpus")["sentences"])
def test_it_finishes_each_sentence_that_it_was_trained_on(sentence):
    words = sentence.split()
    block = block_of(sentence=" ".join(words[:5]))
    assert (block.follow, origin_of(block)) == (4, ["trained"])
    assert [block.vocabulary[it.word] for it in block.generated(3, cache=True)] == words[5:]
    assert block.extended().extended().tokens == words[:7]


@pytest.mark.parametrize(
    ("setting", "origin"),
    [
        ("block.follow=cat", ["trained"]),
        ("block.sentence=The Cat", ["trained"]),
        ("block.sentence=the mat sat on the", []),
        ("block.sentence=the fox sat on the", ["mixed"]),
        ("block.w_o.1.1=0", []),
        ("block.b_down=[0, 0, 0, 1]", []),
        ("block.embeddings.bed.1=0", []),
        ("block.embeddings.fox=[1, 0, 0, 0]", []),
        ("block.heads.2.w_k.1.1=0", []),
        ("block.norm=post", []),
        ("block.activation=relu", []),
        ("block.positions=rope", []),
        ("block.causal=false", []),
        ("block.sharpness=2", []),
        ("walkthrough.scale=false", []),
        ("block={}", ["drawn"]),
    ],
)
def test_it_is_called_trained_only_while_it_is(setting, origin):
    assert origin_of(block_of("transformer", setting)) == origin


def test_a_changed_copy_is_not_called_trained():
    block = block_of()
    assert origin_of(block.but(follow=0)) == ["trained"]
    assert origin_of(block.but(norm="post")) == origin_of(block.reordered([1, 0, 2, 3, 4])) == []


def test_the_defaults_of_a_section_with_only_a_sentence(write):
    block = block_of(
        write('[block]\nsentence = "b a c a"\nembeddings = { z = [1, 2, 3], c = [0, 1, 0] }')
    )
    assert block.vocabulary == ["z", "c", "b", "a"]
    assert block.sizes[:6] == (4, 3, 2, 2, 2, 6)
    assert (block.follow, block.passage.causal, block.weights.mlp.b_up.any()) == (3, True, False)


@pytest.mark.parametrize(
    ("text", "sizes", "drawn"),
    [
        (BASE + "d_ff = 3", (12, 4, 2, 2, 2, 3), ["w_up", "w_down"]),
        (BASE + f"w_up = {ones(4, 5)}", (12, 4, 2, 2, 2, 5), ["w_down"]),
        (BASE + f"w_down = {ones(8, 6)}", (4, 6, 2, 2, 2, 8), ["w_o", "w_up"]),
        (BASE + "d_model = 6", (4, 6, 2, 2, 2, 12), ["w_o", "w_up", "w_down"]),
        (BASE + "heads = [{}, {}, {}]", (12, 4, 3, 2, 2, 8), ["w_o"]),
        (f"[block]\nw_up = {ones(3, 256)}", (4, 3, 2, 2, 2, 256), ["w_o", "w_down"]),
        (f"[block]\nheads = [{{}}]\nw_o = {ones(2, 4)}", (4, 4, 1, 2, 2, 8), ["w_up", "w_down"]),
        (BASE + f"heads = [{{}}]\nw_o = {ones(2, 4)}", (12, 4, 1, 2, 2, 8), []),
        (BASE + f"heads = [{{}}]\nw_o = {ones(4, 4)}", (12, 4, 2, 2, 2, 8), []),
        ("[block]\nheads = [{}]\nd_model = 64", (4, 64, 2, 2, 2, 128), ["w_o", "w_up", "w_down"]),
    ],
)
def test_the_sizes_follow_what_is_given(write, text, sizes, drawn):
    block = block_of(write(text))
    assert (block.sizes[:6], block.passage.drawn_tables) == (sizes, drawn)
    assert block.weights.mlp.b_up.any() == ("w_up" not in drawn and sizes[-1] == 8)


@pytest.mark.parametrize(
    ("setting", "phrase"),
    [
        (f"block.w_o={ones(3, 4)}", r"block.w_o: is 3 × 4, and needs 4 × 4 .*2 heads"),
        (f"block.w_up={ones(8, 4)}", "block.w_up: is 8 × 4, and needs 4 × 8 .*transposed"),
        (f"block.w_up={ones(4, 5)}", "block.w_up: is 4 × 5, and needs 4 × 8"),
        (f"block.w_down={ones(8, 3)}", "block.w_down: is 8 × 3, and needs 8 × 4"),
        ("block.w_down.2=[1]", "block.w_down: is ragged"),
        ("block.b_up=[1, 2]", "block.b_up: has 2 numbers, and needs 8"),
        ("block.b_down=[1, 2]", "block.b_down: has 2 numbers, and needs 4"),
        ("block.d_ff=257", "block.d_ff: needs a whole number from 1 to 256"),
        (f"block={{ w_down = {ones(257, 4)} }}", "block.w_down: .* 257. The limit is 256"),
        ('block.embeddings={ "" = [1, 2, 3, 4] }', "block.embeddings: the token '' is invisible"),
        ('block={ w_up = "n/a,1,2\\n3,4,5" }', "block.w_up: line 1 has “n/a” where a number"),
        ("block.norm=both", "block.norm: .*pre"),
        ("block.activation=tanh", "block.activation: .*gelu"),
        (f"block.capture={CONFIG / 'captures/bert-wide.json'}", "block.capture: .*no next words"),
        ("walkthrough.positions=rope", "walkthrough.positions"),
        ("cross.causal=true", "cross.causal"),
        (f"cross.heads.1.w_k={ones(3, 2)}", "cross.heads.1.w_k: is 3 × 2, and needs 4 × 2"),
    ],
    ids=lambda value: value[:24],
)
def test_a_refusal(setting, phrase):
    with pytest.raises(InputError, match=phrase):
        block_of("transformer", setting)


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        (f"w_up = {ones(4, 8)}", "b_up: the base's is added to your w_up"),
        (f"w_up = {ones(4, 8)}\nb_up = {[0] * 8}", None),
        (f"w_up = {ones(4, 5)}", None),
        (f"w_up = {ones(16, 4)}", "w_up: it makes d_model 16 and d_ff only 4"),
        (f"w_down = {ones(4, 16)}", "w_down: it makes d_model 16 and d_ff only 4"),
        (f"w_up = {ones(4, 2)}", None),
        ('sentence = "a"\nembeddings.a = [1, 2, 3, 4]', "embeddings: the base's the, cat, sat"),
        ('sentence = "the a"\nembeddings.a = [1, 2, 3, 4]', None),
        ('sentence = "a"\nembeddings = "a 1 2 3 4"', None),
    ],
    ids=lambda value: value and value[:24],
)
def test_a_warning_says_why_the_numbers_may_not_be_the_lecturers(write, text, phrase):
    notices = load(write(BASE + text), Overrides())[1]
    assert [phrase in it for it in notices if "warning: block." in it] == [True] * bool(phrase)


@pytest.mark.parametrize(("key", "is_unread"), [("causal", True), ("scale", False)])
def test_only_the_walkthroughs_scale_matters_to_the_second_lecture(key, is_unread):
    notices = load("transformer", Overrides(settings=[f"walkthrough.{key}=false"]))[1]
    assert any("no chapter of this lesson reads [walkthrough]" in it for it in notices) == is_unread


def test_the_vocabulary_has_a_limit(write):
    def lesson(words):
        write("".join(f"w{n},1,{n}\n" for n in range(words)), "words.csv")
        return write('[block]\nsentence = "w1 more"\nembeddings = "words.csv"')

    assert len(block_of(lesson(999)).vocabulary) == 1000
    with pytest.raises(InputError, match=r"has 1001 words\. The limit is 1000"):
        block_of(lesson(1000))


def test_a_new_sentence_is_followed_at_its_end_unless_a_word_was_chosen(write):
    assert block_of(write(BASE + 'sentence = "the dog sat in the"')).follow == 4
    assert block_of(sentence="the dog sat in the").follow == 4
    assert block_of(write(BASE + 'follow = "cat"'), sentence="the cat slept").follow == 1
    assert block_of(follow="sat").follow == 2


@pytest.mark.parametrize(
    ("scenes", "changed"),
    [(["qkv", "norm"], "walkthrough"), (["cross", "norm"], "block"), (["cross"], "cross")],
)
def test_a_sentence_on_the_command_line_is_for_one_section_that_is_read(scenes, changed):
    flags = Overrides(settings=[f"scenes={scenes}"], sentence="a b")
    parts = load_lesson("transformer", flags).sections
    passages = {name: parts[name] for name in ("walkthrough", "block")} | {
        "cross": parts["cross"][0]
    }
    assert [name for name, it in passages.items() if it.tokens == ["a", "b"]] == [changed]


def test_trace_has_the_block_and_the_cross_only_if_a_chapter_reads_them(attnviz):
    trace = json.loads(attnviz("trace", "transformer", "--json").stdout)
    block = {key: np.array(value) for key, value in trace["block"].items()}
    assert block["middle"] == pytest.approx(block["x"] + block["attended"])
    assert (block["hidden"].shape, block["output"].shape) == ((5, 8), (5, 4))
    assert block["logits"].shape == block["probabilities"].shape == (5, 12)
    assert block["vocabulary"][block["probabilities"][-1].argmax()] == "mat"
    assert np.shape(trace["cross"]["heads"][0]["weights"]) == (3, 4)
    assert trace["cross"]["source"]["tokens"] == ["the", "black", "cat", "sleeps"]
    assert not {"block", "cross"} & json.loads(attnviz("trace", "--json").stdout).keys()

    said = attnviz("trace", "transformer")
    assert f"next word: mat ({block['probabilities'][-1].max():.4f})" in said.stdout
    assert "== cross: le chat noir" in said.stdout
    assert "walkthrough" not in said.stdout + said.stderr


def test_the_built_in_capture_has_gpt2s_next_words():
    likeliest = [(it.token, round(it.probability, 4)) for it in block_of().passage.capture.next]
    assert likeliest[:3] == [("scared", 0.1485), ("close", 0.0708), ("dangerous", 0.0684)]
    assert len(likeliest) == 10


def test_each_french_word_finds_the_next_and_drawn_words_lose_our_names():
    cross = trace_cross(*load_lesson("transformer").sections["cross"])
    read = [cross.source.tokens[j] for j in cross.head.weights.argmax(1)]
    assert read == ["cat", "black", "sleeps"]
    assert cross.but(sharpness=0).head.weights == pytest.approx(np.full((3, 4), 1 / 4))
    other = load_lesson("transformer", Overrides(settings=["cross.source=a dog"]))
    assert cross.passage.features and not other.sections["cross"][0].features


@pytest.mark.parametrize(
    "settings", [{}, {"norm": "post", "positions": "rope", "activation": "relu"}]
)
def test_each_table_is_the_blocks_own_and_its_arithmetic_holds(settings):
    block = block_of("transformer", "block.b_down=[1, 2, 3, 4]").but(**settings)
    tables = BlockTables(rich, block)
    cross = CrossTables(rich, trace_cross(*load_lesson("transformer").sections["cross"]))
    for step in ("attention_input", "middle", "mlp_input", "output", "probabilities"):
        assert np.array_equal(getattr(tables, step).values, getattr(block, step)), step
    pieces = [tables.piece(0), tables.piece(1)]
    assert (pieces[0] + pieces[1]).values == pytest.approx(block.attended)
    holders = (tables, cross, *tables.norms, *tables.heads)
    every = [it for holder in holders for it in vars(holder).values() if isinstance(it, Table)]
    worked = [table.worked(-1, -1) for table in (*every, *pieces) if table.working(0, 0).line]
    assert len(worked) > 30  # a line raises if its operands give another result


@pytest.mark.parametrize("name", ["block", "cross"])
def test_an_own_scene_keeps_a_table_of_the_same_name(write, name):
    write("", "mine.py")
    lesson = load_lesson(write(f'scenes = ["mine.py:{name.title()}"]\n[{name}]\nmine = 1'))
    assert lesson.settings == {name: {"mine": 1}}
