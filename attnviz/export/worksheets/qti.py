"""Writes the questions as a QTI 1.2 package, laid out as Canvas lays out its own."""

from hashlib import sha256
from html import escape
from pathlib import Path
from xml.etree.ElementTree import Element
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from attnviz.export.worksheets.question_bank import (
    PRACTICE_POINTS,
    Bank,
    LectureQuestion,
    Numeric,
    child,
    document,
)

QTI = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
PACKAGING = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
CANVAS = "http://canvas.instructure.com/xsd/cccv1p0"
SETTINGS = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
RESPONSE, FEEDBACK = "response1", "general_fb"


def write_qti(bank: Bank, target: Path) -> None:
    """Write one assessment, which takes a question from each pool and then asks the quizzes."""
    # A platform replaces what has a known identifier, so other questions need another.
    content = bank.title, bank.pools, [(quiz.name, quiz.beat.choices) for quiz in bank.quizzes]
    ident = "attnviz_" + sha256(repr(content).encode()).hexdigest()[:16]
    root = Element("questestinterop", xmlns=QTI)
    assessment = child(root, "assessment", ident=ident, title=bank.title)
    whole = child(assessment, "section", ident="root_section")
    for number, pool in enumerate(bank.pools, 1):
        section = child(whole, "section", ident=f"{ident}_{number}", title=pool.name)
        selection = child(section, "selection_ordering/selection")
        child(selection, "selection_number", 1)
        child(selection, "selection_extension/points_per_item", pool.points)
        for variant, question in enumerate(pool.questions, 1):
            _numerical(section, f"{ident}_{number}_{variant}", question, pool.points)
    for number, quiz in enumerate(bank.quizzes, 1):
        _multiple_choice(whole, f"{ident}_quiz_{number}", quiz)
    questions, settings = f"{ident}/{ident}.xml", f"{ident}/assessment_meta.xml"
    files = {questions: document(root), settings: _settings(ident, bank)}
    files |= {f"images/{quiz.file}": quiz.slide for quiz in bank.quizzes if quiz.slide}
    files["imsmanifest.xml"] = _manifest(ident, *files)
    with ZipFile(target, "w") as package:
        for name, data in files.items():
            entry = ZipInfo(name)  # with no date, so the same lesson gives the same bytes
            entry.external_attr = 0o644 << 16
            package.writestr(entry, data, ZIP_DEFLATED)


def _settings(ident: str, bank: Bank) -> bytes:
    root = Element("quiz", xmlns=CANVAS, identifier=ident)
    child(root, "title", bank.title)
    child(root, "shuffle_answers", "false")
    child(root, "quiz_type", "assignment")
    child(root, "points_possible", sum(pool.points for pool in bank.pools))
    return document(root)


def _manifest(ident: str, questions: str, settings: str, *pictures: str) -> bytes:
    root = Element("manifest", xmlns=PACKAGING, identifier=f"{ident}_manifest")
    metadata = child(root, "metadata")
    child(metadata, "schema", "IMS Content")
    child(metadata, "schemaversion", "1.1.3")
    child(root, "organizations")
    resources = child(root, "resources")
    listed = [(ident, "imsqti_xmlv1p2", questions), (f"{ident}_settings", SETTINGS, settings)]
    listed += [(f"{ident}_image_{i}", "webcontent", name) for i, name in enumerate(pictures, 1)]
    for identifier, kind, name in listed:
        resource = child(resources, "resource", identifier=identifier, type=kind, href=name)
        child(resource, "file", href=name)
    child(resources[0], "dependency", identifierref=f"{ident}_settings")
    return document(root)


def _numerical(section: Element, ident: str, it: Numeric, points: int) -> None:
    item = _item(section, ident, it.name, "numerical_question", points)
    shown, right = _content(item, it.text, it.feedback)
    response = child(shown, "response_str", ident=RESPONSE, rcardinality="Single")
    child(child(response, "render_fib", fibtype="Decimal"), "response_label", ident="answer1")
    either = child(right, "or")
    child(either, "varequal", it.answer, respident=RESPONSE)
    between = child(either, "and")
    child(between, "vargte", it.answer - it.tolerance, respident=RESPONSE)
    child(between, "varlte", it.answer + it.tolerance, respident=RESPONSE)


def _multiple_choice(section: Element, ident: str, quiz: LectureQuestion) -> None:
    text = quiz.text(f"%24IMS-CC-FILEBASE%24/images/{quiz.file}")
    item = _item(section, ident, quiz.name, "multiple_choice_question", PRACTICE_POINTS)
    shown, right = _content(item, text, quiz.feedback)
    response = child(shown, "response_lid", ident=RESPONSE, rcardinality="Single")
    choices = child(response, "render_choice", shuffle="No")  # the slide has lettered them
    for number, choice in enumerate(quiz.beat.choices, 1):
        label = child(choices, "response_label", ident=f"{ident}_{number}")
        _html(label, f"<p>{escape(choice.text)}</p>")
        if choice.right:
            child(right, "varequal", f"{ident}_{number}", respident=RESPONSE)


def _item(section: Element, ident: str, name: str, kind: str, points: int) -> Element:
    item = child(section, "item", ident=ident, title=name[:250])
    metadata = child(item, "itemmetadata/qtimetadata")
    for label, entry in {"question_type": kind, "points_possible": points}.items():
        field = child(metadata, "qtimetadatafield")
        child(field, "fieldlabel", label)
        child(field, "fieldentry", entry)
    return item


def _content(item: Element, text: str, feedback: str) -> tuple[Element, Element]:
    """Fill an item in. Returns the elements that are to hold its response and its right answer."""
    _html(shown := child(item, "presentation"), text)
    marking = child(item, "resprocessing")
    limits = {"minvalue": "0", "maxvalue": "100"}
    child(marking, "outcomes/decvar", varname="SCORE", vartype="Decimal", **limits)
    always = child(marking, "respcondition", **{"continue": "Yes"})
    child(always, "conditionvar/other")
    child(always, "displayfeedback", feedbacktype="Response", linkrefid=FEEDBACK)
    scored = child(marking, "respcondition", **{"continue": "No"})
    right = child(scored, "conditionvar")
    child(scored, "setvar", 100, action="Set", varname="SCORE")
    _html(child(child(item, "itemfeedback", ident=FEEDBACK), "flow_mat"), feedback)
    return shown, right


def _html(parent: Element, html: str) -> None:
    child(parent, "material/mattext", html, texttype="text/html")
