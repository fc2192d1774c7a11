"""An authored GPT with the tables that nanoGPT has, and the files that such a model is saved in.

Its forward pass is written out in PyTorch, apart from both attnviz and transformers.
"""

import torch
from torch import nn
from torch.nn import functional

CHARACTERS = "\n !$&',-.3:;?ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"


class AuthoredGpt(nn.Module):
    def __init__(
        self, layers=2, heads=3, width=12, *, tokens=65, places=32, bias=False, tied=True, rms=False
    ):
        super().__init__()
        self.settings = {"n_layer": layers, "n_head": heads, "n_embd": width, "bias": bias}
        self.bend = functional.gelu

        def norm():
            return nn.RMSNorm(width, 1e-5) if rms else nn.LayerNorm(width, bias=bias)

        def pair(first, inner, outer):
            into, back = nn.Linear(width, inner, bias), nn.Linear(outer, width, bias)
            return nn.ModuleDict({first: into, "c_proj": back})

        def block():
            attn, mlp = pair("c_attn", 3 * width, width), pair("c_fc", 4 * width, 4 * width)
            return nn.ModuleDict({"ln_1": norm(), "attn": attn, "ln_2": norm(), "mlp": mlp})

        tables = {"wte": nn.Embedding(tokens, width), "wpe": nn.Embedding(places, width)}
        blocks = nn.ModuleList(block() for _ in range(layers))
        self.transformer = nn.ModuleDict(tables | {"h": blocks, "ln_f": norm()})
        self.lm_head = nn.Linear(width, tokens, bias=False)
        if tied:
            self.lm_head.weight = self.transformer.wte.weight

    def streams(self, ids):
        """Before the first block, and after each."""
        model, heads = self.transformer, self.settings["n_head"]
        x = model.wte(ids) + model.wpe.weight[: ids.shape[-1]]
        yield x
        for block in model.h:
            q, k, v = (
                it.unflatten(-1, (heads, -1)).transpose(-2, -3)
                for it in block.attn.c_attn(block.ln_1(x)).chunk(3, -1)
            )
            mixed = functional.scaled_dot_product_attention(q, k, v, is_causal=True)
            x = x + block.attn.c_proj(mixed.transpose(-2, -3).flatten(-2))
            x = x + block.mlp.c_proj(self.bend(block.mlp.c_fc(block.ln_2(x))))
            yield x

    def forward(self, ids):
        *_, last = self.streams(ids)
        return self.lm_head(self.transformer.ln_f(last))


def scrambled(model):
    """Every number is drawn, so that no gain is 1 and no bias is 0."""
    generator = torch.Generator().manual_seed(0)
    for weight in model.requires_grad_(False).parameters():
        weight.normal_(0, 0.5, generator=generator)
    return model


def save_as_nanogpt(model, path, **more):
    """As after torch.compile, with the state of the training."""
    tables = {f"_orig_mod.{name}": it for name, it in model.state_dict().items()}
    path.parent.mkdir(exist_ok=True)
    torch.save({"model": tables, "model_args": model.settings, "iter_num": 9, **more}, path)
    return path


def save_characters(path):
    path.write_text("\n".join(CHARACTERS).replace("\n", r"\n", 1) + "\n", encoding="utf-8")
    return path


def ids_of(text):
    return torch.tensor([CHARACTERS.index(it) for it in text])
