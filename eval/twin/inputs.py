"""What the network is told about each character, as in src/model/tagger/inputs.rs."""

import torch
from torch import Tensor

from .corpus import Batch
from .hints import Hints
from .labels import CLOSE_TITLE, CLOSING, OPEN_QUOTE, OPEN_TITLE, STOP, STOPS, ahead
from .memory import MIN_COUNT, Memory, hashed, keys, slot_features

# A pair that comes twice within this many characters is probably a name.
RECURRENCE_REACH = 96


def inputs(batch: Batch, hints: Hints, memory: Memory, pair_dropout: float = 0.0) -> tuple[Tensor, ...]:
    """The arguments of `Tagger.forward`."""
    features = []
    for order in MIN_COUNT:
        slots = memory.counted(hashed(keys(batch.ids, order)), batch.passage.fold) * is_whole(batch, order)
        for gap in range(order + 1):
            features += slot_features(ahead(slots, 1 - gap), order, gap)

    stop = hints.shown & STOP
    features += [stop == kind + 1 for kind in range(len(STOPS))]
    features += [hints.shown & bits > 0 for bits in (OPEN_QUOTE, CLOSING, OPEN_TITLE, CLOSE_TITLE)]
    features += [hints.pause & (stop == 0), hints.settled & (stop == 0)]
    features += [batch.offset == 0, batch.offset == batch.passage.length - 1]
    recurs = recurring_pairs(batch)
    features += [ahead(recurs, -1), recurs, ahead(recurs, 1)]

    none = memory.pairs.numel()
    rows = torch.where(is_whole(batch, 2), memory.pair_rows(hashed(keys(batch.ids, 2))), none)
    pairs = torch.stack([ahead(rows, -1, fill=none), rows], -1)
    pairs = pairs.masked_fill(torch.rand(pairs.shape, device=pairs.device) < pair_dropout, none)
    return batch.ids, pairs, torch.stack([feature.float() for feature in features], -1), batch.owners


def is_whole(batch: Batch, order: int) -> Tensor:
    """Whether the n-gram that starts at each place lies within its passage and the window."""
    return batch.live & (ahead(batch.owners, order - 1, fill=-1) == batch.owners)


def recurring_pairs(batch: Batch) -> Tensor:
    places = torch.arange(batch.ids.shape[1], device=batch.ids.device)
    # Equal only for the same pair in the same passage.
    names = torch.where(is_whole(batch, 2), keys(batch.ids, 2) + (batch.owners << 34), -1 - places)
    apart = (places - places[:, None]).abs()
    return ((names[:, :, None] == names[:, None, :]) & (apart > 0) & (apart <= RECURRENCE_REACH)).any(-1)
