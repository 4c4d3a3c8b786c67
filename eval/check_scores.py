#!/usr/bin/env python3
"""Fails if a built-in model scores below a floor in floors.json, or writes a malformed line."""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import harness
import score
import score_cclue

FLOORS = Path(__file__).with_name("floors.json")
# Their editors wrote 。 after questions.
VERSE = ("shi", "ci")


def tag(judou: Path, model: str, lines: list[str]) -> list[str]:
    command = [str(judou), "tag", "--model", model, "--lines", "paragraph", "--form", "plain"]
    text = "".join(f"{line}\n" for line in lines)
    tagged = subprocess.run(command, input=text, check=True, stdout=subprocess.PIPE, encoding="utf-8")
    return tagged.stdout.removesuffix("\n").split("\n")


def measure(args: argparse.Namespace, model: str, testset: str) -> dict[str, float]:
    if testset == "cclue":
        paragraphs = list(score_cclue.paragraphs(args.cclue))
        return score_cclue.score(paragraphs, tag(args.judou, model, [p.characters for p in paragraphs]))
    gold = score.lines(args.testsets / f"{testset}.txt")
    tagged = tag(args.judou, model, [score.split(line)[0] for line in gold])
    return score.score(gold, tagged, verse=testset in VERSE)


def main() -> None:
    floors: dict[str, dict[str, dict[str, float]]] = json.loads(FLOORS.read_text("utf-8"))
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("testsets", type=Path, help="the folder of test sets")
    options.add_argument("--cclue", type=Path, help="default: cclue or raw/cclue, beside the test sets")
    options.add_argument("--judou", type=Path, default=harness.ROOT / "target/release/judou")
    options.add_argument("--model", choices=list(floors), help="check only this one")
    options.add_argument("--record", type=float, metavar="MARGIN", help="set the floors this far below")
    args = options.parse_args()
    beside = (args.testsets.resolve().parent / name for name in ("cclue", "raw/cclue"))
    args.cclue = args.cclue or next(filter(Path.is_dir, beside), None)
    if args.cclue is None:
        options.error("CCLUE is missing; run `data/fetch.sh cclue`, or give --cclue")

    faults = []
    for model in [args.model] if args.model else floors:
        for testset, wanted in floors[model].items():
            scores = measure(args, model, testset)
            if args.record is not None:
                wanted.update({metric: round(scores[metric] - args.record, 1) for metric in wanted})
            for metric, floor in wanted.items():
                print(f"{model:6}{testset:8}{metric:6}{scores[metric]:7.2f}  floor {floor}", flush=True)
                if scores[metric] < floor:
                    faults.append(f"{model} on {testset}: {metric} is {scores[metric]}, below {floor}")
            if scores.get("malformed"):
                faults.append(f"{model} on {testset}: {scores['malformed']} malformed lines")
    if args.record is not None:
        FLOORS.write_text(json.dumps(floors, indent=2) + "\n", "utf-8")
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
