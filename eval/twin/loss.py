"""What the network should answer. Marks that it was shown are not asked for."""

import torch
from torch import Tensor
from torch.nn import functional

from .corpus import Batch
from .labels import CHOICES, CLOSE_TITLE, CLOSING, CLOSING_SHIFT, OPEN_QUOTE, OPEN_TITLE, STOP
from .network import SHUT

YES_OR_NO = (OPEN_QUOTE, OPEN_TITLE, CLOSE_TITLE)


def choices(logits: Tensor) -> list[Tensor]:
    """The log probabilities of the stop, of the closing quotation marks, and of no or yes for the rest."""
    stop, closing, odds = logits.float().split_with_sizes(CHOICES, -1)
    yes_or_no = functional.logsigmoid(torch.stack([-odds, odds], -1))
    return [stop.log_softmax(-1), closing.log_softmax(-1), *yes_or_no.unbind(-2)]


def asked(batch: Batch, shown: Tensor) -> Tensor:
    """(choices, lanes, window)"""
    return torch.stack([batch.live & (shown & bits == 0) for bits in (STOP, CLOSING, *YES_OR_NO)])


def against_editor(logits: Tensor, batch: Batch, shown: Tensor) -> Tensor:
    """Any stop that the editor may have meant is right, and pairs count only if the editor used them."""
    gold, passage = batch.labels, batch.passage
    stop, *others = choices(logits)
    readings = passage.readings >> 8 * (gold & STOP)
    meant = readings[..., None] >> torch.arange(stop.shape[-1], device=stop.device) & 1
    answers = [(gold & CLOSING) >> CLOSING_SHIFT, *((gold & bit > 0).long() for bit in YES_OR_NO)]
    right = [stop.masked_fill(meant == 0, SHUT).logsumexp(-1)]
    right += [
        logs.gather(-1, answer[..., None])[..., 0] for logs, answer in zip(others, answers, strict=True)
    ]
    used = torch.stack([batch.live, passage.quotes, passage.quotes, passage.titles, passage.titles])
    return -(torch.stack(right) * (asked(batch, shown) & used)).sum(0).mean()


def against_teacher(logits: Tensor, batch: Batch, shown: Tensor, teacher: Tensor) -> Tensor:
    pairs = zip(choices(logits), choices(teacher.detach()), strict=True)
    right = [(taught.exp() * own).sum(-1) for own, taught in pairs]
    return -(torch.stack(right) * asked(batch, shown)).sum(0).mean()
