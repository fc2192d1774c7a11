"""The files for Moodle and Canvas, read back by other parsers than wrote them."""

import operator
import re
from base64 import b64decode
from decimal import Decimal
from io import BytesIO
from zipfile import ZipFile

import lxml.html
import pytest
from lxml import etree
from moodle_xml_parser.parser import parse_file
from PIL import Image
from pyslet.qtiv1.xml import QTIDocument

from tests.lessons import MARKUP, OWN, contents, own_scene

BOTH = ("--format", "moodle", "--format", "qti", "-o", "out")
TITLE = f"a/b ]]> {MARKUP}"
ASKING = (
    f'title = "{TITLE}"\nwalkthrough.sentence = "a <b>&amp; ]]>"\nwalkthrough.follow = 2\n{OWN}'
    f'only.question = "{MARKUP}?"\nonly.no = "<i>no"\nonly.yes = "&amp; yes"\n'
    'then.caption = "Because <u>."\n'
)
QUIZ = 'self.quiz(STAGE, ("no", "yes"), "yes")\nself.beat("then").reveal()'
COMPARISONS = {"varequal": operator.eq, "vargte": operator.ge, "varlte": operator.le}


def text_of(html):
    return lxml.html.fromstring(html).text_content()


def assessment(package):
    """Found as an importer finds it. The manifest must list just what the package holds."""
    manifest = etree.fromstring(package.read("imsmanifest.xml"))
    listed = {file.get("href") for file in manifest.iterfind(".//{*}file")}
    assert listed == {*package.namelist()} - {"imsmanifest.xml"}
    name = manifest.find(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file").get("href")
    root = etree.fromstring(package.read(name))
    assert root.tag == "{http://www.imsglobal.org/xsd/ims_qtiasiv1p2}questestinterop"
    return root


def holds(test, response):
    tag = etree.QName(test).localname
    if tag in COMPARISONS:
        return COMPARISONS[tag](response, type(response)(test.text))
    return (any if tag == "or" else all)(holds(each, response) for each in test)


def score(item, response):
    """QTI's response processing."""
    for condition in item.iterfind(".//{*}respcondition[{*}setvar]"):
        if holds(condition.find("{*}conditionvar"), response):
            return int(condition.findtext("{*}setvar"))
    return 0


def test_both_files_mark_alike_and_offer_one_variant_of_each(attnviz, write, tmp_path):
    attnviz("worksheet", write('scenes = ["softmax", "rope"]'), "--variants", 3, *BOTH)
    assert (tmp_path / "out/worksheet.xml").read_bytes().startswith(b"<?xml ")
    moodle = etree.parse(tmp_path / "out/worksheet.xml").getroot()
    kinds = "".join(question.get("type")[0] for question in moodle)
    assert kinds == "cnnn" * 3 + "cn" * 2  # the head twice, rope, and the lesson's own head twice
    qti = assessment(ZipFile(tmp_path / "out/worksheet-qti.zip"))
    pools = qti.findall(".//{*}section/{*}section")
    assert [len(pool.findall("{*}item")) for pool in pools] == [3, 3, 3, 1, 1]
    assert {pool.findtext(".//{*}selection_number") for pool in pools} == {"1"}
    items = qti.findall(".//{*}item")
    assert len({item.get("ident") for item in items}) == len(items)
    for question, item in zip(moodle.iterfind("*[@type='numerical']"), items, strict=True):
        assert item.findtext("{*}presentation//{*}mattext") == question.findtext(
            "questiontext/text"
        )
        assert item.find(".//{*}render_fib").get("fibtype") == "Decimal"
        right, *wrong = (Decimal(each.text) for each in question.iterfind("answer/text"))
        reach = Decimal(question.findtext("answer/tolerance"))
        steps = map(Decimal, ("-1.001", "-1", "0", "1", "1.001"))
        assert [score(item, right + step * reach) for step in steps] == [0, 100, 100, 100, 0]
        assert {score(item, each) for each in wrong} == {0}
        assert f"{abs(right)}" in text_of(question.findtext("generalfeedback/text"))


def test_questions_whose_answers_are_on_the_slides_carry_no_points(attnviz, write, tmp_path):
    write(own_scene(QUIZ), "mine.py")
    attnviz("worksheet", write(ASKING), "--variants", 2, *BOTH)
    # Two variants of the head's two questions, two on the lecture's numbers, and the quiz.
    points = ["1"] * 4 + ["0"] * 3
    assert etree.parse(tmp_path / "out/worksheet.xml").xpath("//defaultgrade/text()") == points
    qti = assessment(package := ZipFile(tmp_path / "out/worksheet-qti.zip"))
    labels = (it for it in qti.iterfind(".//{*}fieldlabel") if it.text == "points_possible")
    assert [label.getnext().text for label in labels] == points
    assert [it.text for it in qti.iterfind(".//{*}points_per_item")] == ["1", "1", "0", "0"]
    settings = etree.fromstring(package.read(f"{qti[0].get('ident')}/assessment_meta.xml"))
    assert settings.findtext("{*}points_possible") == "2"


def test_a_quiz_is_multiple_choice_and_text_stays_text(attnviz, write, tmp_path):
    write(own_scene(QUIZ), "mine.py")
    attnviz("worksheet", write(ASKING), *BOTH)
    moodle = etree.parse(tmp_path / "out/worksheet.xml")
    *_, title, _ = re.split("(?<!/)/(?!/)", moodle.findtext(".//category/text"))  # as Moodle does
    assert title.replace("//", "/").strip() == TITLE.replace("<", "‹").replace(">", "›")
    assert "word <b>&amp; through" in text_of(moodle.findtext(".//questiontext/text"))
    (quiz,) = moodle.iterfind("*[@type='multichoice']")
    choices = [(text_of(it.findtext("text")), it.get("fraction")) for it in quiz.iter("answer")]
    assert choices == [("<i>no", "0"), ("&amp; yes", "100")]
    assert text_of(quiz.findtext("generalfeedback/text")) == "Because <u>."
    page, file = lxml.html.fromstring(quiz.findtext("questiontext/text")), quiz.find(".//file")
    assert page.text_content() == f"{MARKUP}?"
    assert page.find(".//img").get("src") == f"@@PLUGINFILE@@{file.get('path')}{file.get('name')}"
    assert Image.open(BytesIO(slide := b64decode(file.text))).size == (1280, 720)

    qti = assessment(package := ZipFile(tmp_path / "out/worksheet-qti.zip"))
    assert qti[0].get("title") == TITLE
    item = qti.findall(".//{*}item")[-1]
    labels = item.iterfind(".//{*}response_label")
    marks = [(text_of(it.findtext(".//{*}mattext")), score(item, it.get("ident"))) for it in labels]
    assert marks == [("<i>no", 0), ("&amp; yes", 100)]
    source = lxml.html.fromstring(item.findtext(".//{*}mattext")).find(".//img").get("src")
    assert package.read(source.removeprefix("%24IMS-CC-FILEBASE%24/")) == slide


@pytest.mark.filterwarnings("ignore:pyslet:DeprecationWarning")
def test_other_projects_readers_find_the_questions_and_their_answers(attnviz, write, tmp_path):
    write(own_scene(QUIZ), "mine.py")
    attnviz("worksheet", write(ASKING), "--variants", 2, *BOTH)
    (quiz,) = parse_file(tmp_path / "out/worksheet.xml")["multichoice"]
    assert (quiz.single, quiz.shuffle_answers) == (True, False)
    assert [(it.answer, it.score_fraction) for it in quiz.options] == [
        ("<i>no", 0),
        ("&amp; yes", 100),
    ]

    source = etree.tostring(assessment(ZipFile(tmp_path / "out/worksheet-qti.zip")))
    (document := QTIDocument()).read(src=BytesIO(source))
    (whole,) = document.root.Assessment.SectionMixin
    *pools, asked = whole.SectionItemMixin

    def right(item):
        (marking,) = item.ResProcessing
        (test,) = marking.ConditionMixin[-1].ConditionVar.ExtendableExpressionMixin
        return test

    assert right(asked).get_value() == f"{asked.ident}_2"
    moodle = etree.parse(tmp_path / "out/worksheet.xml")
    answers = moodle.xpath("*[@type='numerical']/answer[@fraction='100']/text/text()")
    items = [item for pool in pools for item in pool.SectionItemMixin]
    assert [right(item).ExpressionMixin[0].get_value() for item in items] == answers != []


def test_a_run_leaves_the_other_formats_be_and_repeats_itself(attnviz, write, tmp_path):
    lesson = write('scenes = ["softmax"]')
    attnviz("worksheet", lesson, "--format", "pdf", *BOTH)
    before = contents(tmp_path / "out")
    assert {*before} == {"worksheet.pdf", "answers.pdf", "worksheet.xml", "worksheet-qti.zip"}
    attnviz("worksheet", lesson, "--format", "qti", "-o", "out")
    assert contents(tmp_path / "out") == before


@pytest.mark.slow
def test_the_lectures_quizzes_less_those_that_are_dropped(attnviz, write, tmp_path):
    lesson = 'scenes = ["mask", "recap"]\ndrop = ["recap.looked_quiz", "recap.looked_answer"]\n'
    attnviz("worksheet", write(f"{lesson}script.mask.quiz.skip = true"), *BOTH)
    quizzes = etree.parse(tmp_path / "out/worksheet.xml").findall("*[@type='multichoice']")
    assert [it.findtext("answer[@fraction='100']/text") for it in quizzes] == [
        "the first",
        "values",
    ]
