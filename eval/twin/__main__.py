"""Trains the two built-in taggers, on a GPU if there is one. docs/recipe.md has the whole sequence."""

import argparse
from pathlib import Path

import torch

from . import books, corpus
from .train import Recipe, train


def main() -> None:
    options = argparse.ArgumentParser(prog="python -m twin", description=__doc__)
    options.add_argument("corpus", type=Path, help="a file from `judou train --export`")
    options.add_argument("out", type=Path, help="a new folder for best.safetensors and fast.safetensors")
    options.add_argument("--books", type=Path, help="weigh the books by this table, and use no others")
    options.add_argument("--steps", type=int, default=Recipe.steps)
    options.add_argument("--lanes", type=int, default=Recipe.lanes, help="windows in a batch")
    options.add_argument("--seed", type=int, default=Recipe.seed)
    args = options.parse_args()
    if min(args.steps, args.lanes) < 1:
        options.error("--steps and --lanes must be 1 or more")
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        data = corpus.load(args.corpus, books.read(args.books) if args.books else None, device)
        args.out.mkdir(parents=True)
    except (OSError, ValueError) as error:
        options.error(str(error))
    for name in data.unlisted:
        print(f"{name} is not in {args.books}, and is left out")
    print(f"{len(data.training.ids):,} characters to train on, on {device}")
    train(data, Recipe(steps=args.steps, lanes=args.lanes, seed=args.seed), args.out)


main()
