"""Running a network over whole passages."""

import torch
from torch import Tensor

from .books import GENRES
from .checkpoint import Model
from .corpus import Corpus, Tape
from .hints import Hints
from .inputs import inputs
from .labels import CHOICES, STOP

# Each window answers for BODY characters, and reads MARGIN more to each side.
BODY, MARGIN, LANES = 384, 64, 64
# The best line between a stop and none, before calibration.
PAUSE = 0.47


@torch.no_grad()
def all_logits(model: Model, corpus: Corpus, show_labels: bool = False) -> Tensor:
    """(characters, LOGITS). With `show_labels`, the corpus's marks are taken to be in the text already."""
    device = corpus.ids.device
    tape = Tape(corpus, torch.arange(len(corpus.passages.length), device=device))
    window = torch.arange(-MARGIN, BODY + MARGIN, device=device)
    model.network.eval()
    found = []
    for first in range(0, len(tape), BODY * LANES):
        starts = torch.arange(first, min(len(tape), first + BODY * LANES), BODY, device=device)
        batch = tape.cut(starts[:, None] + window)
        logits = model.network(*inputs(batch, Hints.of(batch.labels * show_labels), model.memory))
        found.append(logits[:, MARGIN:-MARGIN][batch.live[:, MARGIN:-MARGIN]])
    return torch.cat(found)


def stop_probabilities(model: Model, corpus: Corpus, show_labels: bool = False) -> Tensor:
    return all_logits(model, corpus, show_labels)[:, : CHOICES[0]].softmax(-1)


def scores(model: Model, corpus: Corpus) -> dict[str, tuple[float, float]]:
    """Break and mark F1 for each genre present, leaving out the stop that ends a passage."""
    if len(corpus.ids) == 0:
        return {}
    probabilities, length = stop_probabilities(model, corpus), corpus.passages.length
    chosen = (probabilities[:, 1:].argmax(-1) + 1) * (1 - probabilities[:, 0] > PAUSE)
    genres = corpus.passages.genre.repeat_interleave(length)
    genres[length.cumsum(0) - 1] = -1
    found = {}
    for index, genre in enumerate(GENRES):
        gold, own = corpus.labels[genres == index] & STOP, chosen[genres == index]
        if stops := int((gold > 0).sum() + (own > 0).sum()):
            placed, named = own[gold > 0] > 0, (own == gold)[gold > 0]
            found[genre] = (200 * int(placed.sum()) / stops, 200 * int(named.sum()) / stops)
    return found
