"""Makes a finished tagger faster, by giving the state's map in each recurrent layer a lower rank."""

import argparse
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor

from . import books, checkpoint, corpus, loss
from .checkpoint import Model
from .labels import LOGITS
from .memory import WHOLE
from .moments import Moments, measure
from .predict import all_logits
from .ranks import Direction, best_rank
from .train import UNSEEN

# What a weight costs, in divergence of the answers for each character.
PRICE = 0.27e-9
CHARACTERS = 368_640
# By genre. Songs are scarce, and are where the tagger is least sure.
EMPHASIS = (1, 0.5, 1.5, 3)
RESTORING_STEPS, RESTORING_RATE = 200, 0.02
NOTE = "Its maps were then factored for speed. The scores here were measured before that."


def in_own_ids(model: Model, data: corpus.Export) -> list[corpus.Corpus]:
    """The training and the development text, as `model` reads them."""
    own, ids = dict(model.vocabulary.tolist()), torch.full((1 << 16,), UNSEEN, dtype=torch.int32)
    for glyph, exported in data.vocabulary.tolist():
        ids[exported] = own.get(glyph, UNSEEN)

    def translated(text: corpus.Corpus) -> corpus.Corpus:
        weight = text.passages.weight * torch.tensor(EMPHASIS)[text.passages.genre]
        passages = replace(text.passages, weight=weight, fold=torch.full_like(text.passages.fold, WHOLE))
        return replace(text, ids=ids[text.ids], passages=passages)

    return [translated(data.training), translated(data.development)]


def factored(
    stored: dict[str, Tensor], model: Model, moments: list[Moments], price: float
) -> dict[str, Tensor]:
    """The tensors that replace or join those of `stored`, at `price` times the usual price."""
    names, changed = [name for name, _, _ in checkpoint.maps(model.network)], dict[str, Tensor]()
    for first in range(0, len(moments), 2):
        pairs = [names[2 * index : 2 * index + 2] for index in (first, first + 1)]
        maps = ([checkpoint.affine(stored, name) for name in pair] for pair in pairs)
        layer = list(map(Direction, maps, moments[first:]))
        rank = best_rank(layer, price * PRICE)
        print(f"layer {first // 2 + 1}:", f"rank {rank}" if rank else "whole")
        for direction, pair in zip(layer, pairs, strict=True):
            changed |= direction.tensors(pair, rank) if rank else {}
    return changed


@torch.enable_grad()
def restored_odds(stored: dict[str, Tensor], logits: Tensor, whole: Tensor) -> dict[str, Tensor]:
    """Moves the output layer toward the `whole` tagger's answers, since factoring lowers rare marks."""
    scale, shift = torch.ones(LOGITS, requires_grad=True), torch.zeros(LOGITS, requires_grad=True)
    wanted = [logs.exp() for logs in loss.choices(whole)]
    optimiser = torch.optim.Adam([scale, shift], RESTORING_RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, RESTORING_STEPS)
    for _ in range(RESTORING_STEPS):
        optimiser.zero_grad()
        pairs = zip(wanted, loss.choices(logits * scale + shift), strict=True)
        torch.autograd.backward(torch.stack([-(odds * logs).sum() for odds, logs in pairs]).sum())
        optimiser.step()
        schedule.step()
    unit, bias = stored["output.0.unit"] * scale, stored["output.0.bias"] * scale + shift
    return {"output.0.unit": unit.detach(), "output.0.bias": bias.detach()}


def write(args: argparse.Namespace) -> None:
    def size(stored: dict[str, Tensor]) -> int:
        return sum(tensor.numel() for name, tensor in stored.items() if name.endswith((".weight", ".bias")))

    model, (info, stored) = (
        checkpoint.load(args.model, args.lender),
        checkpoint.read_whole(args.model, args.lender),
    )
    if any(checkpoint.NARROWING in name for name in stored):
        raise ValueError(f"{args.model} is factored already")
    data = corpus.load(args.corpus, books.read(args.books) if args.books else None, torch.device("cpu"))
    training, development = in_own_ids(model, data)
    if len(development.ids) == 0:
        raise ValueError(f"{args.corpus} has no development text")
    torch.manual_seed(0)
    moments = measure(model, training, args.characters)
    torch.manual_seed(0)
    smaller = stored | factored(stored, model, moments, args.price)
    logits = all_logits(checkpoint.assemble(info, smaller), development)
    smaller |= restored_odds(smaller, logits, all_logits(model, development))
    info["parameters"] += size(smaller) - size(stored)
    info["architecture"] += ", factored maps"
    info["notes"] = [*info.get("notes", []), NOTE]
    checkpoint.write(info, smaller, args.out)


def main() -> None:
    options = argparse.ArgumentParser(prog="python -m twin.factor", description=__doc__)
    options.add_argument("model", type=Path, help="a tagger from `judou train`")
    options.add_argument("corpus", type=Path, help="a file from `judou train --export`")
    options.add_argument("out", type=Path, help="the new model file")
    options.add_argument("--lender", type=Path, help="the file that the tagger borrows from")
    options.add_argument("--books", type=Path, help="weigh the books by this table, and use no others")
    options.add_argument("--characters", type=int, default=CHARACTERS, help="how much text to measure on")
    options.add_argument("--price", type=float, default=1, help="more is faster and less exact")
    args = options.parse_args()
    if args.characters < 1 or args.price <= 0:
        options.error("--characters and --price must be above 0")
    if args.out.exists():
        options.error(f"{args.out} is there already")
    try:
        write(args)
    except (OSError, ValueError) as error:
        options.error(str(error))


if __name__ == "__main__":
    main()
