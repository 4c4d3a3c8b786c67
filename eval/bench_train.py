#!/usr/bin/env python3
"""Training speed of judou and of PyTorch, on the same network, batch and cores."""

import csv
import itertools
import tempfile
import tomllib
from pathlib import Path

import torch

import harness
from twin.labels import LOGITS
from twin.network import Sizes, Tagger

# The size of the character table changes no timing: lookups and their updates are sparse.
CHARACTERS = 13_000


def pytorch_speed(sizes: Sizes, lanes: int, window: int, bf16: bool, seconds: float) -> float:
    """Characters a second of whole steps: forward, backward, clipping and both optimisers."""
    model = Tagger(sizes, CHARACTERS, sparse=True)
    tables = [model.characters.weight, model.pairs.weight]
    dense = [p for p in model.parameters() if all(p is not table for table in tables)]
    optimisers = [torch.optim.AdamW(dense, lr=1e-3, fused=True), torch.optim.Adagrad(tables)]
    # Made beforehand, so PyTorch is not charged for preparing batches. judou is.
    batches = itertools.cycle(
        [(model.sample(lanes, window), torch.randint(LOGITS, (lanes * window,))) for _ in range(8)]
    )

    def step() -> None:
        inputs, labels = next(batches)
        with torch.autocast("cpu", torch.bfloat16, enabled=bf16):
            logits = model(*inputs)
        model.zero_grad()
        torch.autograd.backward(torch.nn.functional.cross_entropy(logits.float().flatten(0, 1), labels))
        torch.nn.utils.clip_grad_norm_(dense, 1.0)
        for optimiser in optimisers:
            optimiser.step()

    return lanes * window * harness.calls_per_second(step, seconds, warm_up=2)


def judou_speed(judou: Path, text: Path, preset: str, steps: int, cores: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "run")
        options = ["--preset", preset, "--steps", steps, "--out", out, "--threads", cores]
        harness.run([judou, "train", text, *options])
        with open(out / "log.csv", newline="") as log:
            rows = [(int(r["characters"]), float(r["characters_per_second"])) for r in csv.DictReader(log)]
    # Each row's speed is since the row before, and the last may cover only a step or two.
    seconds = sum(
        (seen - before) / speed for (before, _), (seen, speed) in itertools.pairwise([(0, 0.0), *rows])
    )
    return rows[-1][0] / seconds


def main() -> None:
    options = harness.parser(__doc__)
    options.add_argument("--preset", default="default", help="the network and batch")
    options.add_argument("--text", type=Path, default="chinese-poetry", help="training text, within --raw")
    options.add_argument("--characters", type=int, default=1_000_000, help="how many judou trains on")
    options.add_argument("--seconds", type=float, default=12, help="time for each PyTorch run")
    args = harness.start(options)
    torch.set_num_threads(args.cores)
    torch.sparse.check_sparse_tensor_invariants.disable()  # type: ignore[no-untyped-call]
    torch.set_flush_denormal(True)
    torch.manual_seed(0)

    config = tomllib.loads(harness.output(args.judou, "train", "--preset", args.preset, "--print-config"))
    sizes, lanes, window = Sizes.of(config["model"]), config["train"]["lanes"], config["train"]["window"]
    steps = max(8, args.characters // (lanes * window))
    ours = judou_speed(args.judou, args.raw / args.text, args.preset, steps, args.cores)
    speeds = {
        "judou": ours,
        "PyTorch f32": pytorch_speed(sizes, lanes, window, False, args.seconds),
        "PyTorch bf16 autocast": pytorch_speed(sizes, lanes, window, True, args.seconds),
    }
    print(f"{harness.machine(args.cores)}; PyTorch {torch.__version__}.")
    print(f"Preset `{args.preset}`: {sizes.layers} layers of {sizes.hidden}, batch {lanes} × {window}.")
    harness.print_table(
        ["Training", "Characters/s", "judou's speed against it"],
        ([name, f"{speed:,.0f}", f"{ours / speed:.2f}×"] for name, speed in speeds.items()),
    )


if __name__ == "__main__":
    main()
