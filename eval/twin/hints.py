"""Showing the network some of a passage's marks, as users' half-punctuated texts will."""

from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor

from .corpus import Batch
from .labels import ENUMERATION, PERIOD, QUESTION, STOP, ahead

# More than the passages of a batch.
DRAWS = 8192


@dataclass(frozen=True)
class Hints:
    """Every tensor is (lanes, window)."""

    # The labels of the marks that are there already.
    shown: Tensor
    # The gaps said to be pauses, and those said to need no new stop.
    pause: Tensor
    settled: Tensor

    @classmethod
    def of(cls, shown: Tensor) -> Self:
        neither = torch.zeros_like(shown, dtype=torch.bool)
        return cls(shown, neither, neither)


def draw(batch: Batch, share: float) -> Hints:
    """Hints for that share of the passages, in the ways and proportions of src/train/tagger/hints.rs."""
    gold = batch.labels
    stop, paired = gold & STOP, gold & ~STOP
    ends_sentence = (stop == PERIOD) | (stop >= QUESTION)

    def by_gap() -> Tensor:
        return torch.rand(gold.shape, device=gold.device)

    def by_passage() -> Tensor:
        return torch.rand(DRAWS, device=gold.device)[batch.owners % DRAWS]

    way = torch.where(by_passage() < share, (by_passage() * 20).long(), -1)
    whole, patchy, stretch, checking, line_ends, only_pairs, only_sentences = (
        (way >= low) & (way < high)
        for low, high in ((0, 4), (4, 9), (9, 11), (11, 15), (15, 18), (18, 19), (19, 20))
    )
    # As `judou check` asks: every gap is settled, but for runs of up to four whose stops are hidden.
    run_starts, run_length = by_gap() < 0.11, by_gap() * 4
    hidden = torch.stack([ahead(run_starts & (run_length >= step), step) for step in range(4)]).any(0)
    # As where an editor stopped: everything before some place, or else after it.
    edited = (batch.offset / batch.passage.length < by_passage()) == (by_passage() < 0.7)
    shown = (
        whole * gold
        + patchy * (stop * (by_gap() < 0.03 + 0.67 * by_passage()) + paired * (by_passage() < 0.3))
        + stretch * gold * edited
        + checking * torch.where(hidden, paired, gold)
        + only_pairs * paired
        + only_sentences * stop * ends_sentence
    )
    settled = patchy & (gold == 0) & (by_gap() < 0.02) | checking & ~hidden
    # A line holds a clause, a sentence or a stanza.
    line = by_passage()
    at_line_end = torch.where(ends_sentence, (line < 0.75) | (by_gap() < 0.2), line < 0.5)
    return Hints(shown, line_ends & (stop > 0) & (stop != ENUMERATION) & at_line_end, settled)
