"""How many parameters a model has in each of its parts."""

from attnviz.core import ModelSizes
from attnviz.notation import arithmetic
from attnviz.notation.rich import Content
from attnviz.notation.tables import Table

PARTS = ("w_q", "w_k", "w_v", "w_o", "w_up", "w_down", "biases", "embeddings", "positions")


class CountTables:
    """A model's parameter counts.

    `parts` has a table of one number for each of `PARTS`. The first seven are for one block.
    """

    def __init__(self, sizes: ModelSizes) -> None:
        self.sizes, self.count = sizes, sizes.parameters
        counts = Table.of([*sizes.block_parts, self.count.embeddings, self.count.positions])
        self.parts = {name: counts.take(i) for i, name in enumerate(PARTS)}

    @property
    def biases(self) -> dict[str, bool]:
        """Whether a block has every gain and bias that GPT-2's has, or just the gains."""
        d, rest = self.sizes.d_model, self.sizes.block_parts[-1]
        every = self.sizes._replace(biased=True, counted=None).block_parts[-1]
        return {"biased": rest == every, "unbiased": rest == 2 * d}

    @property
    def terms(self) -> dict[str, Content]:
        """The parameters in one block, in the embedding table, and in all that is outside those."""
        rest = self.count.total - self.count.blocks * self.count.block - self.count.embeddings
        counts = {"in_block": self.count.block, "in_table": self.count.embeddings, "in_rest": rest}
        return {name: arithmetic.count(it) for name, it in counts.items()}

    @property
    def shares(self) -> dict[str, int]:
        """The percentage of all parameters in attention, in the MLPs and in the embeddings."""
        count = self.count
        parts = count.blocks * count.attention, count.blocks * count.mlp, count.embeddings
        shares = (round(100 * part / count.total) for part in parts)
        return dict(zip(("attention", "mlp", "embeddings"), shares, strict=True))


def millions(count: int) -> int:
    return round(count / 1e6)
