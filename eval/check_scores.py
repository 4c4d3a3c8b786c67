#!/usr/bin/env python3
"""Fails if `judou tag` scores below a floor in floors.json, or writes a malformed line."""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import harness
import score

FLOORS = Path(__file__).with_name("floors.json")
# Their editors wrote 。 after questions.
VERSE = ("shi.txt", "ci.txt")


def measure(judou: Path, testset: Path) -> dict[str, float]:
    gold = score.lines(testset)
    bare = "".join(f"{harness.bare(line)}\n" for line in gold)
    command = [str(judou), "tag", "--lines", "paragraph"]
    tagged = subprocess.run(command, input=bare, check=True, stdout=subprocess.PIPE, encoding="utf-8")
    return score.score(gold, tagged.stdout.splitlines(), verse=testset.name in VERSE)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("testsets", type=Path, help="the folder of test sets")
    options.add_argument("--judou", type=Path, default=harness.ROOT / "target/release/judou")
    options.add_argument("--record", type=float, metavar="MARGIN", help="set the floors this far below")
    args = options.parse_args()
    floors: dict[str, dict[str, float | None]] = json.loads(FLOORS.read_text("utf-8"))

    faults = []
    for name, wanted in floors.items():
        scores = measure(args.judou, args.testsets / name)
        if args.record is not None:
            wanted.update({metric: round(scores[metric] - args.record, 1) for metric in wanted})
        for metric, floor in wanted.items():
            print(f"{name:12}{metric:6}{scores[metric]:7.2f}  floor {floor}")
            if floor is None:
                faults.append(f"{name}: {metric} has no floor; set one with --record")
            elif scores[metric] < floor:
                faults.append(f"{name}: {metric} is {scores[metric]}, below {floor}")
        if scores["malformed"]:
            faults.append(f"{name}: {scores['malformed']} malformed lines")
    if args.record is not None:
        FLOORS.write_text(json.dumps(floors, indent=2) + "\n", "utf-8")
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
