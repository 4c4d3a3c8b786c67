"""The network: embeddings, BiLSTM layers, local attention, and more BiLSTM layers as a decoder."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from .labels import LOGITS

# The numbers that inputs.py gives for each character.
FEATURES = 36
# Added to a logit, this makes its gate or its attention weight zero.
SHUT = -1e4
# What ends the names of an LSTM's weights for each direction.
DIRECTIONS = ("", "_reverse")


@dataclass(frozen=True)
class Sizes:
    """The keys are those of a tagger's `[model]` table in docs/training.md."""

    character_dim: int
    hidden: int
    head_dim: int
    layers: int = 3
    decoder_layers: int = 0
    heads: int = 4
    radius: int = 64
    pair_dim: int = 32
    pairs: int = 280_000

    @classmethod
    def of(cls, config: dict[str, Any]) -> Self:
        """From the `config` of `judou info --json`, or the `[model]` table of a training config."""
        if config.get("attention") != "local":
            raise ValueError("the twin is written for a tagger with local attention")
        return cls(**{field.name: config[field.name] for field in fields(cls)})

    def layer_inputs(self) -> list[int]:
        later = self.layers + self.decoder_layers - 1
        return [self.character_dim + 2 * self.pair_dim + FEATURES] + [2 * self.hidden] * later

    def operations(self) -> int:
        """Multiplications and additions in the weight products for one character."""
        recurrent = sum(2 * 4 * self.hidden * (width + self.hidden) for width in self.layer_inputs())
        return 2 * (recurrent + 2 * self.hidden * (4 * self.heads * self.head_dim + LOGITS))


def recur(layer: nn.LSTM, x: Tensor, owners: Tensor | None) -> Tensor:
    """Runs a BiLSTM whose state is cleared at each separator.

    cuDNN has no way to ask for that, so separators get extra inputs whose fixed weights shut every gate.
    """
    if owners is None:
        output: Tensor = layer(x)[0]
        return output
    extra = 8 + -x.shape[-1] % 8  # Tensor cores want widths in eights.
    x = torch.cat([x, (owners < 0)[..., None].expand(-1, -1, extra).to(x.dtype)], -1)
    weights = [
        functional.pad(weight, (0, extra), value=-8.0) if name.startswith("weight_ih") else weight
        for name, weight in layer.named_parameters()
    ]
    start = x.new_zeros(2, len(x), layer.hidden_size)
    return torch.lstm(
        x, (start, start), weights, True, 1, 0.0, train=layer.training, bidirectional=True, batch_first=True
    )[0]


class Attention(nn.Module):
    """Each character sees `radius` characters to each side, with a learnt bias for each distance."""

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.sizes = sizes
        self.qkv = nn.Linear(2 * sizes.hidden, 3 * sizes.heads * sizes.head_dim)
        self.positions = nn.Parameter(torch.zeros(sizes.heads, 2 * sizes.radius + 1))
        self.merge = nn.Linear(sizes.heads * sizes.head_dim, 2 * sizes.hidden)

    def forward(self, x: Tensor, owners: Tensor | None) -> Tensor:
        radius = self.sizes.radius
        qkv = self.qkv(x).unflatten(-1, (3, self.sizes.heads, self.sizes.head_dim))
        query, key, value = qkv.permute(2, 0, 3, 1, 4)  # each (lanes, heads, window, head_dim)
        places = torch.arange(int(x.shape[1]), device=x.device)  # `int` lets ONNX fold the bias.
        distance = places - places[:, None]  # (query, key)
        bias = self.positions[None, :, distance.clamp(-radius, radius) + radius]
        unseen = distance.abs() > radius
        if owners is not None:
            unseen = unseen | (owners[:, None, :, None] != owners[:, None, None, :])
        bias = bias.to(query.dtype).masked_fill(unseen, SHUT)
        mixed = functional.scaled_dot_product_attention(query, key, value, bias)
        merged: Tensor = self.merge(mixed.transpose(1, 2).flatten(2))
        return merged


class Tagger(nn.Module):
    def __init__(self, sizes: Sizes, characters: int, dropout: float = 0.0, sparse: bool = False) -> None:
        """`characters` is the number of ids. With `sparse`, the embeddings get sparse gradients."""
        super().__init__()
        self.sizes = sizes
        self.characters = nn.Embedding(characters, sizes.character_dim, sparse=sparse)
        # The last row stays zero, for pairs that have no embedding.
        self.pairs = nn.Embedding(sizes.pairs + 1, sizes.pair_dim, padding_idx=-1, sparse=sparse)
        self.layers = [
            nn.LSTM(width, sizes.hidden, batch_first=True, bidirectional=True)
            for width in sizes.layer_inputs()
        ]
        self.encoder = nn.ModuleList(self.layers[: sizes.layers])
        self.attention = Attention(sizes)
        self.decoder = nn.ModuleList(self.layers[sizes.layers :])
        self.output = nn.Linear(2 * sizes.hidden, LOGITS)
        self.dropout = nn.Dropout(dropout)

        for layer in self.layers:
            initialise(layer)
        initialise(self.attention.qkv)
        initialise(self.attention.merge, gain=0.3)
        initialise(self.output, gain=0.3)
        nn.init.uniform_(self.characters.weight, -0.3, 0.3)
        nn.init.zeros_(self.pairs.weight)

    def states(
        self,
        ids: Tensor,
        pairs: Tensor,
        features: Tensor,
        owners: Tensor | None = None,
        *,
        recur: Callable[[nn.LSTM, Tensor, Tensor | None], Tensor] = recur,
    ) -> Tensor:
        """The last layer's state at each character: (lanes, window, 2 × hidden).

        ids       (lanes, window)
        pairs     (lanes, window, 2): the rows of the pairs that end and start at the character
        features  (lanes, window, FEATURES)
        owners    (lanes, window): a number for each passage, and -1 at the separators between them.
                  Without it, each lane is one text.
        """
        x = torch.cat([self.characters(ids), self.pairs(pairs).flatten(2), features], -1)
        for index, layer in enumerate(self.layers):
            if index == 0:
                x = self.dropout(recur(layer, self.dropout(x), owners))
            else:
                x = x + self.dropout(recur(layer, x, owners))
            if index + 1 == self.sizes.layers:
                x = x + self.attention(x, owners)
        return x

    def forward(self, ids: Tensor, pairs: Tensor, features: Tensor, owners: Tensor | None = None) -> Tensor:
        """(lanes, window, LOGITS)"""
        logits: Tensor = self.output(self.states(ids, pairs, features, owners))
        return logits

    def sample(self, lanes: int, window: int) -> tuple[Tensor, Tensor, Tensor]:
        """Random inputs to time `forward` with. Their ids follow Zipf's law, as those of real text do."""
        ids = self.characters.num_embeddings ** torch.rand(lanes, window)
        pairs = self.pairs.num_embeddings ** torch.rand(lanes, window, 2)
        return ids.long() - 1, pairs.long() - 1, torch.randn(lanes, window, FEATURES)


def initialise(layer: nn.Module, gain: float = 1.0) -> None:
    for weight in layer.parameters():
        bound = gain * (2 / weight.shape[1]) ** 0.5 if weight.dim() == 2 else 0.0
        nn.init.uniform_(weight, -bound, bound)
