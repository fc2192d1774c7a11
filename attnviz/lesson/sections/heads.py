"""[heads]: which sentence the chapter on several heads works on, and its output matrix."""

from dataclasses import dataclass, replace
from typing import Annotated

from attnviz.core import draw_matrix
from attnviz.errors import InputError
from attnviz.lesson.file.fields import MAX_HEADS, MAX_WIDTH, Vector, matrix, one_of
from attnviz.lesson.measured.candidates import with_candidates_notable
from attnviz.lesson.model import Passage, Rows
from attnviz.lesson.resolve.section import LessonSection, Resolving
from attnviz.lesson.resolve.shapes import StatedSize, check_matrix


@dataclass(frozen=True)
class SeveralHeads:
    """[heads], resolved."""

    reads: str  # the section that the passage is from
    passage: Passage  # with two heads or more
    w_o: Rows | None  # [heads × d_v, d_model]
    is_drawn: bool  # whether W_O came from the seed


class HeadsSection(LessonSection):
    reads: Annotated[str, one_of("section", ("contexts", "walkthrough"))] = "contexts"
    output_matrix: bool = True
    w_o: Annotated[list[Vector], matrix(MAX_HEADS * MAX_WIDTH)] | None = None

    def resolve(self, lesson: Resolving) -> SeveralHeads:
        source = lesson.earlier[self.reads]
        passage = self._with_two_heads(source[0] if isinstance(source, list) else source, lesson)
        passage = with_candidates_notable(passage, lesson.earlier["pronoun"])
        w_o = self._output_matrix(passage, lesson)
        return SeveralHeads(self.reads, passage, w_o, is_drawn="W_O" in lesson.drawn)

    def _with_two_heads(self, passage: Passage, lesson: Resolving) -> Passage:
        """A lone head gets the second that its section would draw, if asked for an empty one."""
        if len(passage.heads) > 1:
            return passage
        second = {
            key: draw_matrix(lesson.seed, self.reads, f"2.{key}", (len(it), len(it[0]))).tolist()
            for key, it in passage.heads[0].items()
        }
        lesson.drawn.append("W_Q, W_K, W_V of head 2")
        drawn = [*passage.drawn_matrices, [*second]]
        return replace(passage, heads=[*passage.heads, second], drawn_matrices=drawn)

    def _output_matrix(self, passage: Passage, lesson: Resolving) -> Rows | None:
        """An inherited one gives way if it no longer fits, or is no longer wanted."""
        is_own = self.w_o is not None and not lesson.origins.age("heads", "w_o")
        if not self.output_matrix:
            if is_own:
                raise InputError("heads: has both w_o and output_matrix = false. Delete one.")
            return None
        w_v, count = passage.heads[0]["w_v"], len(passage.heads)
        joined = StatedSize(count * len(w_v[0]), f"{count} heads with a d_v of {len(w_v[0])}")
        d_model = StatedSize(len(w_v), f"the embeddings of [{self.reads}]")
        if self.w_o and is_own:
            check_matrix("heads.w_o", self.w_o, joined, d_model, "(heads × d_v) × d_model")
        return lesson.matrix("w_o", self.w_o, (joined.value, d_model.value))


SECTION = HeadsSection
