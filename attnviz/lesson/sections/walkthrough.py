"""[walkthrough]: the sentence that most chapters work through."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np

from attnviz.lesson.computed.attention import Run, trace_passage
from attnviz.lesson.model import Passage
from attnviz.lesson.resolve.attention import HeadSection
from attnviz.lesson.resolve.passages import resolve_passages, settled
from attnviz.lesson.resolve.section import Resolving
from attnviz.lesson.resolve.sentence import SentenceSection
from attnviz.lesson.resolve.sizes import section_sizes


class PassageSection(SentenceSection):
    """A section that is one run of attention on one sentence."""

    def resolve(self, lesson: Resolving) -> Passage:
        return resolve_passages(self, lesson, [self.sentence], [self.followed(lesson)])[0]

    @staticmethod
    def trace(resolved: Passage) -> Run:
        return trace_passage(resolved)


class WalkthroughSection(PassageSection):
    like: Literal["purpose"] | None = None  # the other section's keys are merged in beforehand
    projections: bool = True

    @classmethod
    def inheritable(cls, base: dict[str, Any], table: dict[str, Any]) -> dict[str, Any]:
        """A walkthrough that is like another section takes nothing from its base's."""
        return {} if "like" in table else super().inheritable(base, table)

    def resolve(self, lesson: Resolving) -> Passage:
        if self.projections:
            return super().resolve(lesson)
        passage = PassageSection.resolve(self._with_identities(lesson), lesson)
        return replace(passage, projections=False)

    def _with_identities(self, lesson: Resolving) -> "WalkthroughSection":
        """The section with one head whose matrices change nothing, so that q, k and v are x."""
        section = settled(self, lesson, self.sentence)
        identity = np.eye(section_sizes(section, lesson.name).d_model).tolist()
        if self.heads and not lesson.origins.age(lesson.name, "heads"):
            lesson.notices.append(
                f"warning: {lesson.name}.heads is not used where projections = false."
            )
        head = HeadSection(w_q=identity, w_k=identity, w_v=identity)
        changes = {"heads": [head], "d_k": None, "d_v": None, "axes": section.features}
        return section.model_copy(update=changes)


SECTION = WalkthroughSection
