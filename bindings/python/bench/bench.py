#!/usr/bin/env python3
"""The installed package's speed against the native program's, on the same text."""

import argparse
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import judou

POEM = "床前明月光疑是地上霜舉頭望明月低頭思故鄉"


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def output(*command: str | Path) -> list[str]:
    return subprocess.check_output(command, encoding="utf-8").splitlines()


def measure(program: Path, file: Path, model: str, rounds: int) -> str:
    paragraphs = file.read_text("utf-8").splitlines()
    punctuator = judou.Punctuator(model, lines="paragraph")
    ways: list[Callable[[], list[str]]] = [
        lambda: output(program, "tag", file, "--model", model, "--lines", "paragraph"),
        lambda: punctuator.punctuate(paragraphs),
        lambda: [punctuator.punctuate(paragraph) for paragraph in paragraphs],
    ]
    if not ways[0]() == ways[1]() == ways[2]():
        sys.exit("The package and the program disagree.")
    times = [[seconds(way) for way in ways] for _ in range(rounds)]
    native, batch, loop = (
        sum(map(len, paragraphs)) / statistics.median(way) for way in zip(*times, strict=True)
    )
    script = f"import judou; judou.Punctuator({model!r}).punctuate({POEM!r})"
    start = statistics.median(seconds(lambda: output(sys.executable, "-c", script)) for _ in range(11))
    shares = [f"{speed:,.0f} ({speed / native:.0%})" for speed in (batch, loop)]
    return f"| `{model}` | {native:,.0f} | {shares[0]} | {shares[1]} | {start * 1000:.0f} ms |"


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("text", type=Path, help="a file without marks, a paragraph a line")
    options.add_argument("--judou", type=Path, default=Path("target/release/judou"), help="the program")
    options.add_argument("--models", nargs="+", default=["best", "fast"])
    options.add_argument("--rounds", type=int, default=3)
    args = options.parse_args()
    print("| Model | `judou tag` | One batch | A loop | Start, import and one poem |\n|---|--:|--:|--:|--:|")
    for model in args.models:
        print(measure(args.judou, args.text, model, args.rounds), flush=True)


if __name__ == "__main__":
    main()
