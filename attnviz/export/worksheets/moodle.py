"""Writes the questions as Moodle XML: https://docs.moodle.org/en/Moodle_XML_format"""

from base64 import b64encode
from html import escape
from pathlib import Path
from xml.etree.ElementTree import Element

from attnviz.export.worksheets.question_bank import (
    PRACTICE_POINTS,
    Bank,
    LectureQuestion,
    Numeric,
    child,
    document,
)


def write_moodle(bank: Bank, target: Path) -> None:
    """Write a category for each pool, from which a quiz can take a random question."""
    root = Element("quiz")
    for pool in bank.pools:
        _category(root, bank.title, pool.name)
        for question in pool.questions:
            _numerical(root, question, pool.points)
    if bank.quizzes:
        _category(root, bank.title, bank.quizzes_name)
    for quiz in bank.quizzes:
        _multichoice(root, quiz)
    target.write_bytes(document(root))


def _category(root: Element, *names: str) -> None:
    """Start a category of questions.

    A slash in a name is doubled, and a space keeps it apart from the next.
    """
    path = "/".join(f" {name} ".replace("/", "//") for name in map(_name, names))
    child(child(root, "question", type="category"), "category/text", f"$course$/top/{path}")


def _name(text: str) -> str:
    """Make a text safe to use as the name of a question or a category.

    Moodle strips what looks like a tag from a name, and keeps 255 characters.
    """
    return text.replace("<", "‹").replace(">", "›")[:250]


def _question(
    root: Element, kind: str, name: str, text: str, feedback: str, points: int
) -> Element:
    question = child(root, "question", type=kind)
    child(question, "name/text", _name(name))
    _html(question, "questiontext", text)
    _html(question, "generalfeedback", feedback)
    child(question, "defaultgrade", points)
    return question


def _html(parent: Element, tag: str, html: str, **attributes: str) -> None:
    child(child(parent, tag, format="html", **attributes), "text", html)


def _numerical(root: Element, it: Numeric, points: int) -> None:
    question = _question(root, "numerical", it.name, it.text, it.feedback, points)
    for place, (number, feedback) in enumerate([(it.answer, ""), *it.slips]):
        answer = child(question, "answer", fraction="0" if place else "100")
        child(answer, "text", number)
        child(answer, "tolerance", it.tolerance)
        _html(answer, "feedback", feedback)


def _multichoice(root: Element, quiz: LectureQuestion) -> None:
    text = quiz.text(f"@@PLUGINFILE@@/{quiz.file}")
    question = _question(root, "multichoice", quiz.name, text, quiz.feedback, PRACTICE_POINTS)
    if quiz.slide:
        (holder,), content = question.iter("questiontext"), b64encode(quiz.slide).decode()
        child(holder, "file", content, name=quiz.file, path="/", encoding="base64")
    child(question, "single", "true")
    child(question, "shuffleanswers", "false")  # the slide has lettered them
    child(question, "answernumbering", "abc")
    for choice in quiz.beat.choices:
        _html(question, "answer", escape(choice.text), fraction="100" if choice.right else "0")
