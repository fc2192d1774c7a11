"""[walkthrough]: the sentence that most chapters work through."""

from attnviz.lesson.computed.attention import Run, trace_passage
from attnviz.lesson.model import Passage
from attnviz.lesson.resolve.passages import resolve_passages
from attnviz.lesson.resolve.section import Resolving
from attnviz.lesson.resolve.sentence import SentenceSection


class WalkthroughSection(SentenceSection):
    def resolve(self, lesson: Resolving) -> Passage:
        return resolve_passages(self, lesson, [self.sentence], [self.followed(lesson)])[0]

    @staticmethod
    def trace(resolved: Passage) -> Run:
        return trace_passage(resolved)


SECTION = WalkthroughSection
