"""Passages laid end to end on the device, and batches cut from them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor

from . import checkpoint
from .books import GENRES, Book, find
from .labels import OPEN_TITLE, PERIOD, STOP
from .memory import FOLDS, WHOLE

TRAIN, DEVELOPMENT = 0, 1
# The share of characters with a rare mark at which a passage gets the whole boost.
RICH = 0.08
# Passages are shuffled within rounds of this share of the corpus, so that each comes at even intervals.
ROUND = 0.25


@dataclass(frozen=True)
class Passages:
    """A row of facts for each passage."""

    length: Tensor
    # An index into GENRES.
    genre: Tensor
    # How often it is drawn, relative to the others.
    weight: Tensor
    # Which of the memory's tables it reads.
    fold: Tensor
    # Byte `n` has a bit for each class that its editor may have meant by stop class `n`.
    readings: Tensor
    # Whether its editor wrote quotation marks, and title marks.
    quotes: Tensor
    titles: Tensor

    def __getitem__(self, index: Tensor) -> Self:
        return type(self)(**{name: column[index] for name, column in vars(self).items()})


@dataclass(frozen=True)
class Batch:
    """Every tensor is (lanes, window)."""

    ids: Tensor
    labels: Tensor
    # The number of the draw that the character belongs to, and -1 at separators.
    owners: Tensor
    # The character's place in its passage.
    offset: Tensor
    passage: Passages

    @property
    def live(self) -> Tensor:
        return self.owners >= 0


@dataclass(frozen=True)
class Corpus:
    """An id and a label for each character."""

    ids: Tensor
    labels: Tensor
    passages: Passages

    @property
    def starts(self) -> Tensor:
        return self.passages.length.cumsum(0) - self.passages.length

    def select(self, kept: Tensor) -> Self:
        characters = kept.repeat_interleave(self.passages.length)
        return type(self)(self.ids[characters], self.labels[characters], self.passages[kept])

    def draw(self, characters: int, boost: float) -> Tensor:
        """An order of passages at least that long. Those rich in rare marks come up to `boost` times more."""
        length, starts = self.passages.length, self.starts
        rare = ((self.labels & STOP > PERIOD) | (self.labels & OPEN_TITLE > 0)).cumsum(0, dtype=torch.int32)
        richness = ((rare[starts + length - 1] - rare[starts]) / length / RICH).clamp(max=1)
        rate = self.passages.weight * (1 + (boost - 1) * richness)
        rate *= ROUND * length.sum() / (rate * length).sum()
        rounds, due = [], torch.rand_like(rate, dtype=torch.float64)
        while characters > 0:
            due += rate
            drawn = torch.repeat_interleave(due.floor().long())
            due -= due.floor()
            rounds.append(drawn[torch.randperm(len(drawn), device=drawn.device)])
            characters -= int(length[drawn].sum())
        return torch.cat(rounds)


class Tape:
    """Passages in some order, with a separator after each. Nothing is copied until a batch is cut."""

    def __init__(self, corpus: Corpus, order: Tensor) -> None:
        self.corpus, self.order, self.starts = corpus, order, corpus.starts
        self.ends = (corpus.passages.length[order] + 1).cumsum(0)

    def __len__(self) -> int:
        return int(self.ends[-1])

    def cut(self, places: Tensor) -> Batch:
        """What stands at `places`. Beyond the tape's ends are separators."""
        draw = torch.searchsorted(self.ends, places, right=True).clamp(max=len(self.order) - 1)
        passage = self.corpus.passages[self.order[draw]]
        offset = places - (self.ends[draw] - passage.length - 1)
        live = (offset >= 0) & (offset < passage.length)
        at = (self.starts[self.order[draw]] + offset) * live
        ids, labels = (column[at].long() * live for column in (self.corpus.ids, self.corpus.labels))
        return Batch(ids, labels, torch.where(live, draw, -1), offset, passage)


@dataclass(frozen=True)
class Export:
    """The file that `judou train --export` writes."""

    training: Corpus
    development: Corpus
    vocabulary: Tensor
    # The characters read from each source, for the model's header.
    sources: list[dict[str, Any]]
    # Books that the table does not list. They are left out.
    unlisted: list[str]


def load(path: Path, table: dict[str, Book] | None, device: torch.device) -> Export:
    """With a `table`, its weights replace those that judou gave the books."""
    info, tensors = checkpoint.read(path)
    if info["kind"] != "corpus":
        raise ValueError(f"{path} is not a corpus from `judou train --export`")
    books = info["config"]["books"]
    weights, scored, unlisted = [], [], set()
    for book in books:
        entry = Book("train", {book["genre"]: book["weight"]}) if table is None else find(table, book["name"])
        if entry is None:
            unlisted.add(book["name"])
        weights.append(entry.weights[book["genre"]] if entry else 0.0)
        scored.append(entry is not None and entry.use in ("train", "development"))

    length, book, split, group, low, high, paired = tensors["passages"].long().to(device).unbind(1)
    passages = Passages(
        length=length,
        genre=torch.tensor([GENRES.index(book["genre"]) for book in books], device=device)[book],
        weight=torch.tensor(weights, device=device)[book],
        fold=torch.where(split == TRAIN, group % FOLDS, WHOLE),
        readings=low | high << 32,
        quotes=paired & 1 > 0,
        titles=paired & 2 > 0,
    )
    ids = tensors["ids"].view(torch.uint16).flatten().int()
    corpus = Corpus(ids.to(device), tensors["labels"].to(device), passages)
    training = corpus.select((split == TRAIN) & (passages.weight > 0))
    if len(training.ids) == 0:
        raise ValueError(f"no book of {path} has a weight above 0")
    development = corpus.select((split == DEVELOPMENT) & torch.tensor(scored, device=device)[book])
    sources = info["training"][0]["sources"]
    return Export(training, development, tensors["vocabulary"], sources, sorted(unlisted))
