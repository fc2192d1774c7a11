"""A student who has only the text of a question, and shares no code with what set it."""

import math
import re
from collections import Counter
from itertools import pairwise
from statistics import NormalDist

import lxml.html


def number(text):
    return None if text == "?" else float(text.replace("−", "-").replace(",", "."))


def columns(matrix):
    return list(zip(*matrix, strict=True))


class Student:
    """Rounds a result if `rounds()` says so, may subtract the largest score, and may `slip`."""

    def __init__(self, html, rounds=lambda: False, shifts=False, slip=None):
        page = lxml.html.fromstring(html)
        self.text, self.rounds, self.shifts, self.slip = page.text_content(), rounds, shifts, slip
        self.tables, self.words, self.slipped = {}, [], False
        for table in page.iter("table"):
            rows = [[number(cell.text) for cell in row.iter("td")] for row in table.iter("tr")]
            self.tables[table.find("caption").text_content()] = rows
            self.words = [each.text_content() for each in table.iter("th")] or self.words
        self.decimals = int(self.stated(r"Keep at least (\d) decimals"))

    def stated(self, pattern):
        found = re.search(pattern, self.text)
        return found and number(found[1])

    def slips(self, name):
        self.slipped |= self.slip == name
        return self.slip == name

    def r(self, value):
        return round(value, self.decimals) if self.rounds() else value

    def dot(self, left, right):
        return sum(self.r(a * b) for a, b in zip(left, right, strict=True))

    def plus(self, left, right):
        return [a + b for a, b in zip(left, right, strict=True)]

    def softmax(self, scores):
        shift = max(scores) if self.shifts or "Subtract the largest" in self.text else 0
        powers = [self.r(math.exp(score - shift)) for score in scores]
        total = 1 if "of the message" in self.text and self.slips("undivided") else sum(powers)
        return [self.r(power / total) for power in powers]

    def answer(self, title):
        self.title = title
        solve = next(method for name, method in self.METHODS.items() if name in title)
        row = solve(self)
        word = re.search("(?:What weight does|probability of) “(.*)”", self.text)
        place = self.words.index(word[1]) if word else int(self.stated(r"is entry (\d)") or 1) - 1
        return self.r(row[place])

    def head(self):
        tables = self.tables
        w_q, w_k = (
            "W" + name for name in ("KQ" if "WK" in tables and self.slips("swapped") else "QK")
        )
        if "X" not in tables:
            (q,), keys, values = tables["q"], tables["K"], tables.get("V")
            follow = int(self.stated(r"query of word (\d)") or 1) - 1
        elif "K" not in tables:
            word = re.search("Multiply the row of (.*?) by W", self.text)[1]
            follow = [each.partition(" ")[2] for each in self.words].index(word)
            q = self.project(tables["X"][follow], w_q)
            keys, values = ([self.project(row, w) for row in tables["X"]] for w in (w_k, "WV"))
        else:
            (x,), keys, values = tables["X"], tables["K"], tables["V"]
            q = self.project(x, w_q)
            for follow in (i for i, row in enumerate(keys) if None in row):
                keys[follow], values[follow] = self.project(x, "WK"), self.project(x, "WV")
        if "under the causal mask" in self.text and not self.slips("unmasked"):
            keys, values = keys[: follow + 1], values and values[: follow + 1]
        scores = [self.dot(q, key) for key in keys]
        is_scaled = "Divide each score by" in self.text
        if is_scaled != self.slips("unscaled" if is_scaled else "scaled"):
            root = len(q) if is_scaled and self.slips("no_root") else self.r(math.sqrt(len(q)))
            scores = [self.r(score / root) for score in scores]
        sharpness = self.stated(r"by the sharpness, (\d+(?:[.,]\d+)?)")
        if sharpness is not None and not self.slips("unsharpened"):
            scores = [self.r(score * sharpness) for score in scores]
        weights = self.softmax(scores)
        if "What weight" in self.text:
            return weights
        if len(keys[0]) == len(values[0]) and self.slips("keys_mixed"):
            values = keys
        return [self.dot(weights, column) for column in columns(values)]

    def project(self, row, name):
        matrix = self.tables[name]
        if self.title.startswith("One head") and self.slips("transposed"):
            matrix = columns(matrix)
        return [self.dot(row, column) for column in columns(matrix)]

    def radians(self, angle):
        return math.radians(angle) if self.slips("degrees") else angle

    def positions(self):
        t = self.radians(self.stated(r"place t = (\d)") + self.slips("from_one"))
        waves = [self.r(wave(at)) for at in (t, self.r(t / 100)) for wave in (math.sin, math.cos)]
        return self.plus(self.tables["vector"][0], waves)

    def update(self):
        (weights,) = (
            [[1 / 3] * 3] if self.slips("unweighted") else columns(self.tables["weights A"])
        )
        output = [self.dot(weights, column) for column in columns(self.tables["V"])]
        return output if self.slips("replaced") else self.plus(self.tables["vector"][0], output)

    def projection(self):
        heads, w_o = (
            self.tables["message"][:: -1 if self.slips("reordered") else 1],
            self.tables["WO"],
        )
        if len(w_o) != len(w_o[0]) or not self.slips("transposed"):
            w_o = columns(w_o)
        return [self.dot([entry for head in heads for entry in head], each) for each in w_o]

    def residual(self):
        (x,), (attended,) = self.tables["vector"], self.tables["attention adds"]
        middle = attended if self.slips("replaced") else self.plus(x, attended)
        if "MLP adds" not in self.tables:
            return middle if self.slips("unnormed") else self.norm(middle)
        return self.plus(x if self.slips("bypassed") else middle, self.tables["MLP adds"][0])

    def norm(self, row=None):
        slips = self.slips if row is None else lambda name: False
        row = row or self.tables["vector"][0]
        mean = self.r(sum(row) / len(row))
        centred = [entry - mean for entry in row]
        variance = self.r(self.dot(centred, centred) / (len(row) - slips("sample")))
        variance += 0 if self.rounds() else 1e-5
        spread = variance if slips("variance") else self.r(math.sqrt(variance))
        top = row if slips("uncentred") else centred
        return [self.r(entry / (spread or 1)) for entry in top]  # a slip may leave no spread

    def mlp(self):
        def layer(row, name):
            row = [self.dot(row, column) for column in columns(self.tables["W" + name])]
            return row if self.slips("unbiased") else self.plus(row, self.tables["b" + name][0])

        row = layer(self.tables["vector"][0], "up")
        if not self.slips("unbent"):
            is_gelu = ("GELU" in self.text) != self.slips("other_bend")
            row = [self.r(z * self.r(NormalDist().cdf(z))) if is_gelu else max(z, 0) for z in row]
        return layer(row, "down")

    def predict(self):
        (x,) = self.tables["vector"]
        logits = [self.dot(x, row) for row in self.tables["embeddings E"]]
        if sum(logits) and self.slips("unraised"):
            return [logit / sum(logits) for logit in logits]
        return self.softmax([z / math.sqrt(len(x)) if self.slips("scaled") else z for z in logits])

    def generate(self):
        heat = 1 if self.slips("untempered") else self.stated(r"temperature of (\d(?:[.,]\d)?)")
        heat = 1 / heat if self.slips("multiplied") else heat
        return self.softmax([self.r(logit / heat) for (logit,) in self.tables["logits"]])

    def rope(self):
        def turned(name, role):
            t = 0 if self.slips("unturned") else self.radians(self.stated(rf"{role} by t = (\d)"))
            cos, sin = self.r(math.cos(t)), self.r(math.sin(-t if self.slips("clockwise") else t))
            return [self.dot(self.tables[name][0], each) for each in ((cos, -sin), (sin, cos))]

        return [self.dot(turned("q", "query"), turned("k", "key"))]

    def byte_pairs(self):
        counts = [count for (count,) in self.tables["times"]]
        words, ranking = [" " + "  ".join(word) + " " for word in self.words], []
        for _ in range(2):
            if not (ranking and self.slips("not_recounted")):
                pairs = Counter()
                for word, count in zip(words, counts, strict=True):
                    for pair in pairwise(word.split()):
                        pairs[pair] += count
                ranking = sorted(pairs, key=pairs.get)
            one, other = ranking.pop()
            words = [word.replace(f" {one}  {other} ", f" {one}{other} ") for word in words]
        counts = [1] * len(counts) if self.slips("each_once") else counts
        return [self.dot(counts, [len(word.split()) for word in words])]

    def cross_entropy(self):
        came = [self.words.index(word) for word in re.findall("“(.*?)”", self.text)]
        guesses = zip(columns(self.tables["guesses 1, 2 and 3"]), came, strict=True)
        chances = [max(guess) if self.slips("favourite") else guess[at] for guess, at in guesses]
        chances = [sum(chances) / 3] * 3 if self.slips("mean_first") else chances
        log = math.log10 if self.slips("base_ten") else math.log
        return [sum(self.r(-log(it)) for it in chances) / (1 if self.slips("summed") else 3)]

    def top_p(self):
        p, (chances,) = self.stated(r"p = (\d[.,]\d)"), columns(self.tables["probabilities"])
        kept = sorted(chances, reverse=True)
        while round(sum(kept[:-1]), 9) >= p:
            kept.pop()
        kept = kept[:-1] if self.slips("stopped_short") else kept
        total = 1 if self.slips("not_shared") else p if self.slips("over_p") else sum(kept)
        return [chance / total * (chance in kept) for chance in chances]

    METHODS = {  # noqa: RUF012
        **dict.fromkeys(["One head", "One word", "causal mask", "Sharper", "Cross-att"], head),
        **{"place": positions, "Updating": update, "Joining": projection, "residual": residual},
        **{"norm": norm, "MLP": mlp, "next word": predict, "Temperature": generate, "Rotary": rope},
        **{"Byte-pair": byte_pairs, "Cross-entropy": cross_entropy, "Top-p": top_p},
    }
