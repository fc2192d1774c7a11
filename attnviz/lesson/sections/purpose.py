"""[purpose]: as [walkthrough], but a value is as wide as a word, so that it can be added to one."""

from attnviz.lesson.sections.walkthrough import WalkthroughSection


class PurposeSection(WalkthroughSection):
    value_width = "d_model"


SECTION = PurposeSection
