"""The followed word's weights and message, when all its scores are multiplied by one number."""

from attnviz.lesson.computed.attention import Run
from attnviz.notation.numbers import Notation
from attnviz.notation.rich import Content
from attnviz.script import facts
from attnviz.tables.head import Names, RunTables, name_of, sentence_of

NEARLY_ALL = 0.95  # of the weight


class SharpnessTables:
    """The followed word's weights and message at one `sharpness`, whatever the lesson's own is.

    `weights` has one column. `query` is one row: the query that would give the same
    weights at a sharpness of 1. `message` is the row that those weights make of the `values`.
    """

    def __init__(self, names: Names, run: Run, sharpness: float) -> None:
        self._run, self._sharpness, follow = run, sharpness, run.follow
        plain = RunTables(names, run.but(sharpness=1.0), numbered=False)
        t = RunTables(names, run.but(sharpness=sharpness), keep=[plain.favourite], numbered=False)
        self.favourite, self._plain = plain.favourite, plain.head.masked[follow]
        self.weights = t.weights.across(follow)
        self.values, self.message = t.v, t.output.take(follow)
        self.query, self.keys = t.q.take(follow) * sharpness, t.k
        self.visible = [j for j in range(len(run.tokens)) if not self.weights.is_blocked(j, 0)]

    def facts(self, before: "SharpnessTables") -> dict[str, Content]:
        """Facts about changing the sharpness from that of `before` to this one."""
        run = self._run
        old, new = (it.weights.figure(run.follow) for it in (before, self))
        return {
            **facts.sharpening(run.passage.sharpness),
            "sentence": sentence_of(run),
            "whole_sentence": sentence_of(run, whole=True),
            "setting": Notation(short=True)(self._sharpness),
            "alone": facts.has_one_key(self._plain),
            "even": facts.is_level(self._plain),
            "before": old,
            "after": new,
            "rises": new.printed > old.printed,
            "falls": new.printed < old.printed,
            "winner": name_of(run, self.favourite),
            "takes_all": bool(self.weights.values[self.favourite, 0] >= NEARLY_ALL),
            "wide": max(self.keys.columns.length, self.values.columns.length) > 2,
        }
