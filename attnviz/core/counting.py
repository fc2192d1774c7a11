"""How large a transformer is, from its sizes."""

from typing import NamedTuple


class Count(NamedTuple):
    """Parameters, by part. `attention`, `mlp` and `norms` are those of one block."""

    embeddings: int
    positions: int
    attention: int
    mlp: int
    norms: int
    last_norm: int
    blocks: int
    unembeddings: int = 0  # none, if the embeddings also give the logits

    @property
    def block(self) -> int:
        return self.attention + self.mlp + self.norms

    @property
    def total(self) -> int:
        tables = self.embeddings + self.positions + self.unembeddings
        return tables + self.blocks * self.block + self.last_norm


class ModelSizes(NamedTuple):
    """A transformer's sizes, and the counts that follow from them."""

    vocabulary: int
    d_model: int
    heads: int
    d_k: int
    d_v: int
    d_ff: int
    blocks: int = 1
    places: int = 0  # rows of a learnt table of positions
    biased: bool = False  # attention has biases, and each norm a gain and a bias
    counted: Count | None = None  # the parameters of a model whose tables have been counted

    @property
    def parameters(self) -> Count:
        if self.counted:
            return self.counted
        d = self.d_model
        qkv, joined = self.heads * (2 * self.d_k + self.d_v), self.heads * self.d_v
        attention = d * qkv + joined * d + self.biased * (qkv + d)
        mlp = d * self.d_ff + self.d_ff + self.d_ff * d + d
        norm = self.biased * 2 * d
        return Count(
            self.vocabulary * d, self.places * d, attention, mlp, 2 * norm, norm, self.blocks
        )

    @property
    def block_parts(self) -> list[int]:
        """One block's parameters: of W_Q, W_K, W_V, W_O, W_up and W_down, then all the rest."""
        widths = self.heads * self.d_k, self.heads * self.d_v, self.d_ff
        matrices = [self.d_model * width for width in widths for _ in range(2)]
        return [*matrices, self.parameters.block - sum(matrices)]

    def cached(self, tokens: int) -> int:
        """How many numbers the cache of keys and values holds for this many tokens."""
        return tokens * self.blocks * self.heads * (self.d_k + self.d_v)


GPT2 = ModelSizes(50257, 768, 12, 64, 64, 3072, blocks=12, places=1024, biased=True)
