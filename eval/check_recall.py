#!/usr/bin/env python3
"""How many planted faults `judou check` finds: 2% of the stops are deleted, added or moved by one.

A fault is found when a finding stands on a gap that it changed. Every other finding is a false
alarm, even where the edition itself is wrong. Files hold one punctuated paragraph or poem a line.
"""

import argparse
import json
import random
import subprocess
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import harness
from score import MARKS, STOPS, split

KINDS = ("deleted", "added", "moved")
FALSE_ALARMS_PER_1000 = 5

Gap = tuple[int, int]


@dataclass(frozen=True)
class Fault:
    kind: str
    gaps: tuple[Gap, ...]


def plant(lines: list[str], share: float, rng: random.Random) -> tuple[list[str], list[Fault]]:
    """The lines with faults in them. No two faults touch, and a line's last stop stays."""
    chars, gaps = zip(*map(split, lines), strict=True)
    inner = [(row, gap) for row, text in enumerate(chars) for gap in range(1, len(text))]
    stops = [(row, gap) for row, gap in inner if set(gaps[row][gap]) & set(STOPS)]
    empty = [(row, gap) for row, gap in inner if not gaps[row][gap]]
    glyphs = [mark for row, gap in stops for mark in gaps[row][gap] if mark in STOPS]
    wanted = round(share * sum(mark in STOPS for line in lines for mark in line))
    faults: list[Fault] = []
    taken: set[Gap] = set()
    while len(faults) < wanted:
        kind = KINDS[len(faults) % len(KINDS)]
        row, gap = rng.choice(empty if kind == "added" else stops)
        to = gap + rng.choice((-1, 1)) if kind == "moved" else gap
        if {(row, gap), (row, to)} & taken:
            continue
        if kind == "moved" and (gaps[row][to] or not 0 < to < len(chars[row])):
            continue
        stop = rng.choice(glyphs) if kind == "added" else next(m for m in gaps[row][gap] if m in STOPS)
        gaps[row][gap] = "".join(mark for mark in gaps[row][gap] if mark not in STOPS)
        if kind != "deleted":
            gaps[row][to] = stop
        faults.append(Fault(kind, ((row, gap), (row, to))))
        taken.update((row, near) for near in range(min(gap, to) - 1, max(gap, to) + 2))
    joined = ["".join(map("".join, zip(g, [*c, ""], strict=True))) for c, g in zip(chars, gaps, strict=True)]
    return joined, faults


def check(command: list[str], lines: list[str]) -> list[Gap]:
    """The gap of each finding, surest first."""
    result = subprocess.run(command, input="\n".join(lines), stdout=subprocess.PIPE, encoding="utf-8")
    if result.returncode not in (0, 1):
        raise SystemExit(f"{' '.join(command)} failed")
    places = [(f["line"] - 1, f["column"] - 1) for f in map(json.loads, result.stdout.splitlines())]
    return [(row, sum(c not in MARKS for c in lines[row][:column])) for row, column in places]


def tally(findings: list[Gap], faults: list[Fault], allowed: float) -> tuple[set[Fault], int]:
    """The faults found, and the false alarms raised, before there are more than `allowed` of those."""
    fault_at = {gap: fault for fault in faults for gap in fault.gaps}
    found, alarms = set(), 0
    for gap in findings:
        if gap in fault_at:
            found.add(fault_at[gap])
        elif alarms + 1 > allowed:
            break
        else:
            alarms += 1
    return found, alarms


def measure(file: Path, args: argparse.Namespace) -> list[str]:
    lines, faults = plant(file.read_text("utf-8-sig").splitlines(), args.share, random.Random(args.seed))
    thousands = sum(len(harness.bare(line)) for line in lines) / 1000
    command = [str(args.judou), "check", "--model", args.model, "--lines", "paragraph", "--format", "jsonl"]
    ranked = check([*command, "--threshold", "0"], lines)
    found, _ = tally(ranked, faults, FALSE_ALARMS_PER_1000 * thousands)
    found_by_default, alarms = tally(check(command, lines), faults, float("inf"))
    planted, hits = Counter(f.kind for f in faults), Counter(f.kind for f in found)
    return [
        file.name,
        str(len(faults)),
        f"{len(found) / len(faults):.1%}",
        *(f"{hits[kind] / planted[kind]:.1%}" for kind in KINDS),
        f"{len(found_by_default) / len(faults):.1%}",
        f"{alarms / thousands:.2f}",
    ]


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("files", nargs="+", type=Path)
    options.add_argument("--judou", type=Path, default=harness.ROOT / "target/release/judou")
    options.add_argument("--model", default="builtin")
    options.add_argument("--share", type=float, default=0.02, help="faults per stop")
    options.add_argument("--seed", type=int, default=1)
    args = options.parse_args()
    at_five = f"Found at {FALSE_ALARMS_PER_1000} false alarms per 1,000"
    header = ["Text", "Faults", at_five, *KINDS, "Found by default", "False alarms per 1,000 by default"]
    harness.print_table(header, (measure(file, args) for file in args.files))


if __name__ == "__main__":
    main()
