"""The numbers of a senses file as tables, and the names that the wording gives to what it holds."""

import numpy as np

from attnviz.lesson.measured.senses import APART, POSITION, Senses
from attnviz.notation.axes import Axis
from attnviz.notation.numbers import Notation, Number
from attnviz.notation.rich import Content, Span, joined, token
from attnviz.notation.tables import Table

ROLES = ("first_sense", "second_sense")
ENDS = (1, -1)  # the axis is built so that the two senses lie here
FAMILIAR_NAMES = {
    "google-bert/bert-base-uncased": "BERT",
    "openai-community/gpt2": "GPT-2",
    "gpt2": "GPT-2",
    "distilbert/distilgpt2": "DistilGPT-2",
    "distilgpt2": "DistilGPT-2",
}
MAP_SHAPE = 3.4  # how many times wider than it is high
PARTWAY, MOST_OF_THE_WAY = 0.5, 0.75  # from the middle of the ruler to one of its ends
MOST_WORDS = 6  # of a sentence that is quoted


def model_name(model: str) -> Span:
    """A model as people speak of it, or else the last part of its address."""
    return token(FAMILIAR_NAMES.get(model) or model.rpartition("/")[2] or model)


class SensesTables:
    """Where a word lies between its two senses, as a real model reads two sentences.

    `positions` has a row for each sentence, and a column for each layer.
    """

    def __init__(self, senses: Senses) -> None:
        self.senses = senses
        self.is_bert = FAMILIAR_NAMES.get(senses.model) == "BERT" and senses.layers == 12
        self.positions = Table.of(senses.positions)
        self.ends = Table.of([[end] for end in ENDS], decimals=0)
        self.heads = 12 if self.is_bert else 0  # in each layer. A senses file does not say.
        self._points = senses.points or {senses.follow: [senses.positions[0][0], 0]}
        self.groups = [
            [word for word in words if word in self._points and word != senses.follow]
            for words in senses.senses.values()
        ]
        # From the middle outwards, which is the order in which their labels find the best places.
        self.neighbours = sorted(
            senses.neighbours, key=lambda it: abs(self._points.get(it, [0])[0])
        )
        self.example = [*self.groups[0], senses.follow][0]

    def facts(self) -> dict[str, Content]:
        """Placeholders and outcomes for every beat."""
        senses = self.senses
        first, second = map(token, senses.senses, ROLES)
        one, other = ([self._points[word][0] for word in group] for group in self.groups)
        ways = [end * track[-1] for end, track in zip(ENDS, senses.positions, strict=True)]
        return senses.facts() | {
            "word": token(senses.follow, "focus"),
            "model": model_name(senses.model),
            "bert": self.is_bert,
            "layers": senses.layers,
            "single": senses.layers == 1,
            "first": first,
            "second": second,
            "fruit_and_colour": list(senses.senses) == ["fruit", "colour"],
            "first_sentence": self.quotation(0, whole=True),
            "second_sentence": self.quotation(1, whole=True),
            "both_advance": all(
                end * (track[-1] - track[0]) >= float(APART)
                for end, track in zip(ENDS, senses.positions, strict=True)
            ),
            "first_further": ways[1] < PARTWAY and MOST_OF_THE_WAY < ways[0] <= 1,
            "second_further": ways[0] < PARTWAY and MOST_OF_THE_WAY < ways[1] <= 1,
            "mapped": bool(senses.points),
            "gathered": min(len(one), len(other)) > 1 and min(one) > max(other),
            "kept": Notation(0)(100 * senses.kept),
        }

    def position(self, sentence: int, layer: int) -> Number:
        """One of the `positions`, rounded as it is when the facts about it are decided."""
        figure = self.positions.figure(sentence, layer)
        return POSITION(figure.value, figure.address)

    def words(self, sentence: int) -> Axis:
        tokens, follow = self.senses.quoted(sentence)
        return Axis.of_words(tokens, follow, numbered=False)

    def quotation(self, sentence: int, *, whole: bool = False) -> Content:
        """Quote a sentence, with its followed word in colour.

        A long sentence is shortened with ellipses. Pass `whole` to prevent that, as for narration.
        """
        words = self.words(sentence)
        return joined(
            " ",
            (
                "…"
                if i is None
                else token(words.labels[i][0].text, "focus" if i == words.followed else None)
                for i in words.slots(words.length if whole else MOST_WORDS)
            ),
        )


class WordPoints:
    """Some words of a senses file as points on a map. Their heights are shrunk to make it wide.

    The followed word is row 0 of `points`. The two rows of `middles` are the centres of the senses.
    Those of `aims` are made up: they lie a fixed share of the way from the word to each centre.
    """

    OF_THE_WAY = 0.68  # how far each aim is from the word towards its sense

    def __init__(self, t: SensesTables, others: list[str]) -> None:
        known = t.senses.points or {t.senses.follow: [t.senses.positions[0][0], 0]}
        wanted = [t.senses.follow, *t.groups[0], *t.groups[1], *others]
        self.words = [word for word in dict.fromkeys(wanted) if word in known]
        points = np.array([known[word] for word in self.words], dtype=float)
        wide, high = np.ptp([*points, *((end, 0) for end in ENDS)], axis=0)
        points[:, 1] *= min(1, wide / MAP_SHAPE / (high or 1))
        middles = np.array(
            [
                points[self.rows(group)].mean(axis=0) if group else (end, 0)
                for group, end in zip(t.groups, ENDS, strict=True)
            ]
        )
        self.points = Table.of(points, Axis.of_words(self.words, None, numbered=False))
        self.middles, self.starts = Table.of(middles), Table.of(points[[0, 0]])
        self.steps = Table.of(self.OF_THE_WAY * (middles - points[0]))
        self.aims = self.starts + self.steps

    def rows(self, words: list[str]) -> list[int]:
        return [self.words.index(word) for word in words if word in self.words]
