"""A trained head on the stage: the gaze of a capture, over the bar that its weights join into."""

from attnviz.lesson.measured.capture import Capture
from attnviz.notation.axes import Axis
from attnviz.notation.rich import Rich
from attnviz.notation.tables import Table
from attnviz.stage.box import PX, Box
from attnviz.stage.marks import tag
from attnviz.stage.widgets.gaze import Gaze
from attnviz.stage.widgets.share import Share

BAR = 100 * PX


class Reading(Gaze):
    """Where a captured head looks: its arcs, its numbers, and a bar of its weights.

    `keep` holds tokens that are never left out. `names` label the scores and the weights.
    """

    def __init__(self, box: Box, capture: Capture, keep: list[int], names: list[Rich]) -> None:
        head, follow = capture.attend(), capture.follow
        words = Axis.of_words(capture.tokens, follow, keep, numbered=False)
        masked = head.masked[follow]
        scores = Table.of(masked, words, names[0], blocked=masked[:, None])
        weights = scores.but(values=head.weights[follow, :, None], role="weight", decimals=3)
        weights = weights.named(names[1]).made_from(scores)
        above, foot = box.rows(box.height - BAR, BAR, gap=0)
        super().__init__(above, follow, scores, weights, special=capture.special, margin=112)
        self.share = Share.of(foot._replace(top=foot.top - 20 * PX), weights)
        for i, piece in self.share.pieces.items():
            tag(piece, key=("share", words.labels[i][0].key))
