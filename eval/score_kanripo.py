#!/usr/bin/env python3
"""Scores punctuated Kanripo files against another edition of the same book.

The editions differ in glyphs and readings, so only stretches of 15 or more characters that line
up one for one are scored. Markup and notes are set aside. `characters` is how many were scored.
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from pathlib import Path

from score import lines, score, split

ANCHOR = 4
SHORTEST = 15


def running_text(rows: Iterable[str]) -> str:
    """The rows as one string, without their markup, notes and spaces."""
    text = re.sub(r"&KR\d+;", "□", "".join(row for row in rows if not row.startswith(("#", "*"))))
    return re.sub(r"<[^>]*>|\([^()]*\)|[¶\s]", "", text)


def stretches(a: str, b: str) -> Iterator[tuple[int, int, int]]:
    """(start in a, start in b, length) of the runs that match but for swapped glyphs."""
    run: tuple[int, int, int] | None = None
    for kind, i, end_a, j, end_b in SequenceMatcher(None, a, b, autojunk=False).get_opcodes():
        if kind == "equal" or (run and end_a - i == end_b - j <= 3):
            run = (run[0], run[1], end_a - run[0]) if run else (i, j, end_a - i)
        elif run:
            yield run
            run = None
    if run:
        yield run


def marked(chars: str, gaps: list[str]) -> str:
    return "".join(c + gap for c, gap in zip(chars, gaps, strict=False))


def align(gold_lines: list[str], text: str) -> Iterator[tuple[str, str]]:
    """Each matching stretch with the gold marks, and with those of `text`."""
    chars, gaps = split(text)
    index = {chars[i : i + ANCHOR]: i for i in range(len(chars))}
    for line in gold_lines:
        own, own_gaps = split(line)
        anchors = (own[i : i + ANCHOR] for i in range(len(own)))
        votes = Counter(index[anchor] - i for i, anchor in enumerate(anchors) if anchor in index)
        if not votes:
            continue
        start = max(0, votes.most_common(1)[0][0] - 20)
        for i, j, length in stretches(own, chars[start : start + len(own) + 40]):
            if length >= SHORTEST:
                same, at = own[i : i + length], start + j + 1
                yield marked(same, own_gaps[i + 1 :]), marked(same, gaps[at : at + length])


def score_files(gold_lines: list[str], paths: Iterable[Path]) -> dict[str, float]:
    pairs = list(align(gold_lines, running_text(row for path in paths for row in lines(path))))
    characters = sum(len(split(gold)[0]) for gold, _ in pairs)
    if characters < 0.75 * sum(len(split(line)[0]) for line in gold_lines):
        raise ValueError(f"only {characters} characters line up with the gold text: is this the whole book?")
    scores = score([gold for gold, _ in pairs], [predicted for _, predicted in pairs])
    return {"break": scores["break"], "mark": scores["mark"], "characters": characters}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    args = parser.parse_args()
    try:
        print(json.dumps(score_files(lines(args.gold), args.files)))
    except (OSError, ValueError) as error:
        parser.exit(2, f"score_kanripo.py: {error}\n")


if __name__ == "__main__":
    main()
