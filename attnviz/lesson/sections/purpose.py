"""[purpose]: as [walkthrough], but a value is as wide as a word, so that it can be added to one."""

from typing import Any

from attnviz.lesson.sections.walkthrough import PassageSection


class PurposeSection(PassageSection):
    value_width = "d_model"

    @classmethod
    def inheritable(cls, base: dict[str, Any], table: dict[str, Any]) -> dict[str, Any]:
        """A new sentence drops the base's names, such as “alive”, as its numbers are drawn."""
        redrawn = table.get("sentence", base.get("sentence")) != base.get("sentence")
        names = ("features", "axes") if redrawn and "embeddings" not in table else ()
        return {key: it for key, it in super().inheritable(base, table).items() if key not in names}


SECTION = PurposeSection
