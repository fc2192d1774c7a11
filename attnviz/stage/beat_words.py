"""The words of one beat: its caption, its narration, and the words that its cues wait for."""

from collections import ChainMap
from typing import Any, NamedTuple

from attnviz.film.running_text import running_lines
from attnviz.lesson.brief import Brief
from attnviz.notation.rich import Rich, plain
from attnviz.script.entries import cues_of
from attnviz.script.wording import Value, Wording
from attnviz.stage.audit import missing_characters


class BeatFacts(NamedTuple):
    """All that a scene contributes to a beat's words. The rest of them comes from the script."""

    beat: str | None  # its name. A scene also has words before its first beat, such as its title
    values: dict[str, Value]  # these fill the placeholders and choose among the outcomes
    references: dict[str, bool]  # these say what else the lesson plays

    def wording(self, brief: Brief) -> Wording:
        """The brief's script, ready to be filled in with these facts."""
        entries = ChainMap(brief.wording[self.beat] if self.beat else {}, brief.wording)
        return Wording(entries, self.values, roles=brief.chapter.roles, references=self.references)

    def cue_words(self, brief: Brief, name: str) -> str:
        """The words of the narration on which a named moment starts, if it has any."""
        cues = cues_of(brief.wording[self.beat or ""])
        return plain(self.wording(brief).filled(cues.get(name, "")))


class BeatWords(NamedTuple):
    """What a beat says, with every placeholder filled in."""

    caption: Rich
    narration: Rich
    lines: tuple[Rich, ...]  # what the video shows under the stage, one after another

    def as_fields(self) -> dict[str, Any]:
        """The fields of a `Beat` that hold these words."""
        return {
            "caption": plain(self.caption),
            "styled_caption": self.caption,
            "narration": plain(self.narration),
            "styled_narration": self.narration,
            "lines": self.lines,
        }

    def faults(self) -> list[str]:
        """What is wrong with the lines of the narration. The caption is audited with the figure."""
        if self.lines == (self.caption,):
            return []
        text = "".join(span.text for line in self.lines for span in line if not span.latex)
        return [f"the narration {fault}" for fault in missing_characters(text)]


def words_of(facts: BeatFacts, brief: Brief, *, narration_adds: bool = True) -> BeatWords:
    """Fill in a beat's words.

    The video shows the caption in place of a narration that adds nothing to the picture.
    """
    wording = facts.wording(brief)
    caption, narration = wording("caption"), wording("narration")
    is_spoken = narration_adds and brief.captions == "spoken"
    lines = running_lines(narration) if is_spoken and facts.beat not in brief.recaptioned else ()
    if not lines and caption and brief.captions != "none":
        lines = (caption,)
    return BeatWords(caption, narration, lines)
