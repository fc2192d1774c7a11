"""Works out and prints every state of the lab, so that its page only has to look numbers up."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from attnviz.builtin import sections_in_play, sections_read
from attnviz.export.decks.web_text import spans_json
from attnviz.lesson.computed.attention import Run, trace_passage
from attnviz.lesson.look.theme import Theme, hex_code, ink_on
from attnviz.lesson.model import Lesson
from attnviz.notation.conventions import conventions
from attnviz.notation.numbers import Notation, Number, total
from attnviz.notation.tables import Table
from attnviz.script import facts
from attnviz.script.wording import Wording
from attnviz.tables.head import RunTables

SHARPNESSES = [tenths / 10 for tenths in range(21)]
DECIMALS = 3
VIEWS = ("contexts", "walkthrough")  # each is named after the section that has its numbers
GIVEN = ("x", "w_q", "w_k", "w_v", "q", "k", "v", "scores")  # whatever the mask and sharpness
Json = dict[str, Any]


def lab_views(lesson: Lesson) -> list[str]:
    """List the views of the lab whose numbers the lesson shows. With none, it gets no lab.

    A lecturer's own scene does not say what it shows. It is taken to show both, unless the
    lesson's other chapters are all from the second lecture.
    """
    has_own_scene = any(chapter.file for chapter in lesson.chapters)
    shown = (sections_in_play if has_own_scene else sections_read)(lesson.chapters)
    return [view for view in VIEWS if view in shown]


def lab_data(lesson: Lesson, entries: Mapping[str, Any]) -> Json:
    walkthrough = trace_passage(lesson.source_of("walkthrough").walkthrough)
    contexts = [trace_passage(passage) for passage in lesson.source_of("contexts").contexts]
    own = contexts[0].passage.sharpness
    sharpnesses = sorted({*SHARPNESSES, own})
    lab = _Lab(lesson.theme, entries)
    return {
        "views": lab_views(lesson),
        "heads": [Wording(entries, {"number": number}).text("head") for number in (1, 2)],
        "sharpnesses": [asdict(Notation.of(value, 4, short=True)(value)) for value in sharpnesses],
        "separator": lesson.conventions.separator,
        "sharpness": sharpnesses.index(own),
        "contexts": [lab.sentence(run, 2, sharpnesses) for run in contexts],
        "walkthrough": lab.sentence(walkthrough, 1, [walkthrough.passage.sharpness]),
    }


class _Lab:
    def __init__(self, theme: Theme, entries: Mapping[str, Any]) -> None:
        self.theme, self.entries, self.names = theme, entries, Wording(entries, {})

    def sentence(self, run: Run, heads: int, sharpnesses: list[float]) -> Json:
        """The tables of one sentence, in every state that the lab can be put in.

        `states` is indexed by the mask (0 or 1), then by the sharpness.
        """
        tables = [RunTables(self.names, run, head=head) for head in range(heads)]
        return {
            "tokens": run.tokens,
            "follow": run.follow,
            "scale": run.passage.scale,
            "mask": int(run.passage.causal),
            "heads": [{name: self.table(getattr(t, name), t) for name in GIVEN} for t in tables],
            "states": [
                [self.state(run.but(causal=mask, sharpness=each), heads) for each in sharpnesses]
                for mask in (False, True)
            ],
        }

    def state(self, run: Run, heads: int) -> Json:
        tables = [RunTables(self.names, run, head=head) for head in range(heads)]
        favourites = [[_favourites(row) for row in _printed(t.weights)] for t in tables]
        return {
            "heads": [
                {
                    "scaled": self.table(t.masked, t) | {"same": t.masked is t.scores},
                    "weights": self.table(t.weights, t),
                    "output": self.table(t.output, t),
                }
                for t in tables
            ],
            # For each row, whether following it meets a challenge.
            "whole": [facts.has_one_key(row) for row in run.head.masked],
            "disagree": [not set.intersection(*each) for each in zip(*favourites, strict=True)],
        }

    def table(self, table: Table, among: RunTables) -> Json:
        rows = _printed(table)
        printed: Json = {
            "name": spans_json(table.name),
            "role": table.role,
            "wordRows": table.rows is among.words,
            "wordColumns": table.columns is among.words,
            "rows": [[figure.text for figure in row] for row in rows],
        }
        if table.role == "weight":
            fills = [[self.theme.heat(weight) for weight in row] for row in table.values]
            printed["colours"] = [
                [[hex_code(f), hex_code(ink_on(f))] for f in row] for row in fills
            ]
            printed["rounding"] = [self.rounding(row) for row in rows]
        return printed

    def rounding(self, weights: list[Number]) -> str:
        """Explain a row that does not add up to 1 as it is printed. Any other row gets nothing."""
        added = total(weights)
        return (
            ""
            if added == 1
            else Wording(
                self.entries, {"number": f"{added:f}".replace(".", conventions().decimal_mark)}
            ).text("rounded_row")
        )


def _printed(table: Table) -> list[list[Number]]:
    table = table.but(decimals=DECIMALS)
    return [table.row(i) for i in range(table.rows.length)]


def _favourites(weights: list[Number]) -> set[int]:
    """Find the largest weights as they are printed, since that is all that a student can see."""
    largest = max(weight.printed for weight in weights)
    return {index for index, weight in enumerate(weights) if weight.printed == largest}
