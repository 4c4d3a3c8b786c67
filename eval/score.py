#!/usr/bin/env python3
"""Reference scorer: score.py GOLD PREDICTED [--count-end] [--verse], or score.py --strip GOLD.

It shares no code with `judou eval`, so each checks the other. Both files hold one paragraph or
poem a line. Prints the scores that docs/evaluation.md defines, as JSON.
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

STOPS = "，。、；：？！"
QUOTES = "“”‘’"
TITLES = "《》"
SAME_MARK = str.maketrans("「」『』", QUOTES)
VERSE_STOPS = str.maketrans("？！", "。。")
MARKS = STOPS + QUOTES + TITLES

# Counts of (gold stop, predicted stop); "" is no stop.
Confusion = Counter[tuple[str, str]]


def split(line: str) -> tuple[str, list[str]]:
    """The line's characters, and the marks in each gap; gap 0 is before the first character."""
    chars, gaps = [], [""]
    for c in line.translate(SAME_MARK):
        if c in MARKS:
            gaps[-1] += c
        else:
            chars.append(c)
            gaps.append("")
    return "".join(chars), gaps


def first_stop(gap: str) -> str:
    return next((c for c in gap if c in STOPS), "")


def coarse(stop: str) -> str:
    return stop if stop in ("", "，", "。") else "other"


def is_malformed(line: str) -> bool:
    line = line.translate(SAME_MARK)
    unpaired = re.sub(f"[^{QUOTES}{TITLES}]", "", line)
    while (fewer := re.sub("“”|‘’|《》", "", unpaired)) != unpaired:
        unpaired = fewer
    return bool(unpaired or re.search(f"[{STOPS}“‘《][{STOPS}]", line))


def f1(right: int, gold: int, predicted: int) -> float:
    return 200 * right / (gold + predicted) if gold + predicted else 0.0


def class_f1(pairs: Confusion, classes: Iterable[str]) -> list[tuple[float, int]]:
    """F1 and support of each class."""
    scores = []
    for c in classes:
        gold = sum(n for (g, _), n in pairs.items() if g == c)
        predicted = sum(n for (_, p), n in pairs.items() if p == c)
        scores.append((f1(pairs[c, c], gold, predicted), gold))
    return scores


def stop_scores(pairs: Confusion) -> dict[str, float]:
    gold = sum(n for (g, _), n in pairs.items() if g)
    predicted = sum(n for (_, p), n in pairs.items() if p)
    common = [f for f, support in class_f1(pairs, STOPS) if support >= 20]
    merged: Confusion = Counter()
    for (g, p), n in pairs.items():
        merged[coarse(g), coarse(p)] += n
    four = class_f1(merged, {c for both in merged for c in both})
    return {
        "break": f1(sum(n for (g, p), n in pairs.items() if g and p), gold, predicted),
        "mark": f1(sum(pairs[c, c] for c in STOPS), gold, predicted),
        "macro7": sum(common) / max(1, len(common)),
        "macro4": sum(f for f, _ in four) / max(1, len(four)),
        "weighted4": sum(f * support for f, support in four) / max(1, pairs.total()),
    }


def score(
    gold_lines: list[str], predicted_lines: list[str], count_end: bool = False, verse: bool = False
) -> dict[str, float]:
    if verse:
        gold_lines = [line.translate(VERSE_STOPS) for line in gold_lines]
        predicted_lines = [line.translate(VERSE_STOPS) for line in predicted_lines]
    if len(gold_lines) != len(predicted_lines):
        raise ValueError(f"{len(gold_lines)} gold lines, {len(predicted_lines)} predicted")
    pairs: Confusion = Counter()
    paired: Counter[tuple[str, str]] = Counter()
    for number, (gold, predicted) in enumerate(zip(gold_lines, predicted_lines, strict=True), 1):
        (chars, gold_gaps), (same_chars, gaps) = split(gold), split(predicted)
        if chars != same_chars:
            raise ValueError(f"line {number}: the characters differ from the gold text")
        for i, both in enumerate(zip(gold_gaps, gaps, strict=True)):
            if i > 0 and (count_end or i < len(chars)):
                pairs[first_stop(both[0]), first_stop(both[1])] += 1
            for kind, marks in (("quote", QUOTES), ("title", TITLES)) if any(both) else ():
                g, p = (Counter(c for c in gap if c in marks) for gap in both)
                paired[kind, "right"] += (g & p).total()
                paired[kind, "gold"] += g.total()
                paired[kind, "predicted"] += p.total()

    result = stop_scores(pairs)
    for kind in ("quote", "title"):
        result[kind] = f1(*(paired[kind, count] for count in ("right", "gold", "predicted")))
    result["malformed"] = sum(map(is_malformed, predicted_lines))
    return {name: round(value, 2) for name, value in result.items()}


def lines(path: Path) -> list[str]:
    return path.read_text("utf-8-sig").splitlines()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path)
    parser.add_argument("predicted", type=Path, nargs="?")
    parser.add_argument("--strip", action="store_true", help="print GOLD without its marks")
    parser.add_argument("--count-end", action="store_true", help="score the stop that ends a line too")
    parser.add_argument("--verse", action="store_true", help="read ？ and ！ as 。")
    args = parser.parse_args()
    try:
        if args.strip:
            print("\n".join(split(line)[0] for line in lines(args.gold)))
        elif args.predicted:
            print(json.dumps(score(lines(args.gold), lines(args.predicted), args.count_end, args.verse)))
        else:
            parser.error("give PREDICTED or --strip")
    except (OSError, ValueError) as error:
        parser.exit(2, f"score.py: {error}\n")


if __name__ == "__main__":
    main()
