"""Word memory: how often the corpus breaks around each n-gram, and which pairs have embeddings.

The hash and the bit layout are those of src/model/tagger/memory.rs. A passage must not see counts that it
helped to make, so the books are dealt into folds, and each fold trains on the counts of the others.
"""

from dataclasses import dataclass

import torch
from torch import Tensor

from .labels import ahead

FOLDS = 8
# The table that counts every fold.
WHOLE = -1
BUCKET = 8
# How often an n-gram of each order must occur to be remembered.
MIN_COUNT = {1: 1, 2: 2, 3: 5}
# A count slot has 12 bits of tag, 4 of log count, and 16 for the log-odds of a break at each gap.
TAG_SHIFT, LEVEL_SHIFT, TOP_LEVEL = 20, 16, 15
ODDS_RANGE = 6


@dataclass(frozen=True)
class Memory:
    # (tables, buckets, BUCKET): without each fold, and lastly with them all.
    counts: Tensor
    # (buckets, BUCKET): the tag of each pair with an embedding. A slot's index is its row.
    pairs: Tensor

    def counted(self, hashes: Tensor, fold: Tensor) -> Tensor:
        """Each n-gram's slot, or 0."""
        bucket = self.counts[fold, bucket_of(hashes, self.counts.shape[1])]
        return (bucket * (bucket >> TAG_SHIFT == count_tag(hashes)[..., None])).sum(-1)

    def pair_rows(self, hashes: Tensor) -> Tensor:
        """Each pair's row, or the one after the last."""
        bucket = bucket_of(hashes, len(self.pairs))
        matches = self.pairs[bucket] == pair_tag(hashes)[..., None]
        return torch.where(matches.any(-1), bucket * BUCKET + matches.byte().argmax(-1), self.pairs.numel())


def high_bits(x: Tensor, shift: int) -> Tensor:
    """`x >> shift`, as if int64 were unsigned."""
    return x >> shift & (1 << 64 - shift) - 1


def keys(ids: Tensor, order: int) -> Tensor:
    """The n-gram that starts at each place, as one number."""
    key = torch.ones_like(ids)
    for step in range(order):
        key = key << 16 | ahead(ids, step)
    return key


def hashed(key: Tensor) -> Tensor:
    mixed = key * (0x9E3779B97F4A7C15 - (1 << 64))
    return (mixed ^ high_bits(mixed, 32)) * (0xD6E8FEB86659FD93 - (1 << 64)) & ~127


def bucket_of(hashes: Tensor, buckets: int) -> Tensor:
    return high_bits(hashes, 32) * buckets >> 32


def count_tag(hashes: Tensor) -> Tensor:
    return hashes >> TAG_SHIFT & 0xFFF


def pair_tag(hashes: Tensor) -> Tensor:
    return hashes >> 7 & 0xFFFFFFFF | 1


def odds_bits(order: int) -> int:
    return LEVEL_SHIFT // (order + 1)


def slot_features(slots: Tensor, order: int, gap: int) -> list[Tensor]:
    """The log count, and the log-odds at one of the n-gram's gaps. Zeros for an unknown n-gram."""
    level, top = slots >> LEVEL_SHIFT & TOP_LEVEL, (1 << odds_bits(order)) - 1
    odds = slots >> odds_bits(order) * gap & top
    return [level / 8, (odds * (4 / top) - 2) * (level > 0)]


@dataclass(frozen=True)
class Grams:
    hashes: Tensor
    count: Tensor
    # (grams, FOLDS + 1)
    slots: Tensor


def count(ids: Tensor, stops: Tensor, last: Tensor, fold: Tensor, order: int) -> Grams:
    """The common n-grams of one order."""
    inside = torch.ones_like(last)
    for step in range(order - 1):
        inside &= ~ahead(last, step, fill=True)
    grams, which, occurrences = torch.unique(
        keys(ids, order)[inside], return_inverse=True, return_counts=True
    )
    common = occurrences >= MIN_COUNT[order]
    kept, cells = common[which], (common.cumsum(0) - 1)[which] * (FOLDS + 1) + fold[inside]

    def in_other_folds(where: Tensor) -> Tensor:
        own = torch.bincount(cells[where], minlength=int(common.sum()) * (FOLDS + 1)).view(-1, FOLDS + 1)
        return own.sum(1, keepdim=True) - own

    hashes, seen, top = hashed(grams[common]), in_other_folds(kept), (1 << odds_bits(order)) - 1
    level = (seen.clamp(min=1).double().log2().long() + 1).clamp(max=TOP_LEVEL)
    slots = count_tag(hashes)[:, None] << TAG_SHIFT | level << LEVEL_SHIFT
    for gap in range(order + 1):
        breaks = in_other_folds(kept & ahead(stops | last, gap - 1, fill=True)[inside])
        log_odds = ((breaks + 0.2) / (seen - breaks + 0.8)).log()
        odds = ((log_odds / ODDS_RANGE + 1) / 2 * top).round().clamp(0, top).long()
        slots |= odds << odds_bits(order) * gap
    return Grams(hashes, occurrences[common], slots * (seen >= MIN_COUNT[order]))


def place(hashes: Tensor, tags: Tensor, priority: Tensor, capacity: int) -> tuple[Tensor, Tensor]:
    """Which n-grams find room in their buckets, and their slots. Of two with one tag, the better stays."""
    buckets = bucket_of(hashes, capacity // BUCKET)
    best_first = priority.argsort(descending=True, stable=True)
    names, ranks = (buckets << 32 | tags)[best_first].sort(stable=True)
    distinct = best_first[ranks[names != ahead(names, -1, fill=-1)].sort().values]
    bucket, order = buckets[distinct].sort(stable=True)
    column = torch.arange(len(bucket), device=bucket.device) - torch.searchsorted(bucket, bucket)
    fits = column < BUCKET
    return distinct[order][fits], (bucket * BUCKET + column)[fits]


def gather(ids: Tensor, stops: Tensor, lengths: Tensor, folds: Tensor, counts: int, pairs: int) -> Memory:
    """Tables of `counts` and `pairs` slots, from passages of these `lengths` laid end to end."""
    last = torch.zeros_like(stops)
    last[lengths.cumsum(0) - 1] = True
    fold = folds.byte().repeat_interleave(lengths)
    grams = {order: count(ids.long(), stops, last, fold, order) for order in MIN_COUNT}

    hashes = torch.cat([found.hashes for found in grams.values()])
    priority = torch.cat([found.count / MIN_COUNT[order] for order, found in grams.items()])
    chosen, slots = place(hashes, count_tag(hashes), priority, counts)
    count_table = hashes.new_zeros(FOLDS + 1, counts)
    count_table[:, slots] = torch.cat([found.slots for found in grams.values()])[chosen].T

    tags = pair_tag(grams[2].hashes)
    chosen, slots = place(grams[2].hashes, tags, grams[2].count, pairs)
    pair_table = tags.new_zeros(pairs)
    pair_table[slots] = tags[chosen]
    return Memory(count_table.view(FOLDS + 1, -1, BUCKET), pair_table.view(-1, BUCKET))
