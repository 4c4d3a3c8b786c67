"""judou's network in PyTorch, and a tagger of BERT-base's shape. Random weights time as trained ones do."""

from dataclasses import dataclass, fields
from typing import Any, Self

import torch
from torch import Tensor, nn

# Break counts and marks already present, which judou computes from the text and the peers are given.
FEATURES = 36
LOGITS = 16
# The size of the character table changes no timing: lookups and their updates are sparse.
CHARACTERS = 12_000


@dataclass(frozen=True)
class Sizes:
    character_dim: int
    pair_dim: int
    pairs: int
    hidden: int
    layers: int
    heads: int
    head_dim: int
    radius: int

    @classmethod
    def of(cls, config: dict[str, Any]) -> Self:
        """From the `config` of `judou info --json`, or the `[model]` table of a training config."""
        if config.get("attention") != "local" or config.get("decoder_layers"):
            raise SystemExit("the peers are written for a tagger with local attention and no decoder")
        return cls(**{field.name: config[field.name] for field in fields(cls)})

    def layer_inputs(self) -> list[int]:
        return [self.character_dim + 2 * self.pair_dim + FEATURES] + [2 * self.hidden] * (self.layers - 1)

    def operations(self) -> int:
        """Multiplications and additions in the weight products for one character."""
        recurrent = sum(2 * 4 * self.hidden * (width + self.hidden) for width in self.layer_inputs())
        return 2 * (recurrent + 2 * self.hidden * (4 * self.heads * self.head_dim + LOGITS))


class Tagger(nn.Module):
    def __init__(self, sizes: Sizes, window: int) -> None:
        super().__init__()
        self.sizes = sizes
        self.characters = nn.Embedding(CHARACTERS, sizes.character_dim, sparse=True)
        self.pairs = nn.Embedding(sizes.pairs + 1, sizes.pair_dim, sparse=True)
        self.layers = nn.ModuleList(
            nn.LSTM(width, sizes.hidden, batch_first=True, bidirectional=True)
            for width in sizes.layer_inputs()
        )
        self.qkv = nn.Linear(2 * sizes.hidden, 3 * sizes.heads * sizes.head_dim)
        self.position_bias = nn.Parameter(torch.zeros(sizes.heads, 2 * sizes.radius + 1))
        self.attended = nn.Linear(sizes.heads * sizes.head_dim, 2 * sizes.hidden)
        self.output = nn.Linear(2 * sizes.hidden, LOGITS)
        distance = torch.arange(window)[None, :] - torch.arange(window)[:, None]
        self.offsets = distance.clamp(-sizes.radius, sizes.radius) + sizes.radius
        self.band = torch.where(distance.abs() <= sizes.radius, 0.0, -1e9)

    def forward(self, characters: Tensor, left: Tensor, right: Tensor, features: Tensor) -> Tensor:
        x = torch.cat([self.characters(characters), self.pairs(left), self.pairs(right), features], -1)
        h = self.layers[0](x)[0]
        for layer in self.layers[1:]:
            h = h + layer(h)[0]
        return self.output(h + self.attended(self.attend(h)))

    def attend(self, h: Tensor) -> Tensor:
        lanes, window, _ = h.shape
        qkv = self.qkv(h).view(lanes, window, 3, self.sizes.heads, self.sizes.head_dim)
        query, key, value = qkv.permute(2, 0, 3, 1, 4)
        bias = (self.position_bias[:, self.offsets] + self.band).to(query.dtype)
        mixed = nn.functional.scaled_dot_product_attention(query, key, value, bias[None])
        return mixed.transpose(1, 2).flatten(2)

    def sample(self, lanes: int) -> tuple[Tensor, ...]:
        """Inputs for `forward`. Their ids follow Zipf's law, as those of real text do."""
        shape = (lanes, len(self.band))
        tables = (CHARACTERS, self.sizes.pairs + 1, self.sizes.pairs + 1)
        ids = ((rows ** torch.rand(shape)).long() - 1 for rows in tables)
        return (*ids, torch.randn(*shape, FEATURES))


class BertTagger(nn.Module):
    """The shape of google-bert/bert-base-chinese, with a tagging head."""

    def __init__(self, window: int) -> None:
        from transformers import BertConfig, BertForTokenClassification  # Slow, and needed only to export.

        super().__init__()
        self.window = window
        config = BertConfig(vocab_size=21_128, num_labels=LOGITS, attn_implementation="eager")
        self.bert = BertForTokenClassification(config)

    def forward(self, characters: Tensor) -> Tensor:
        return self.bert(characters).logits

    def sample(self, lanes: int) -> tuple[Tensor, ...]:
        return (torch.randint(CHARACTERS, (lanes, self.window)),)
