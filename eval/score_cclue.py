#!/usr/bin/env python3
"""Scores CCLUE's segmentation and punctuation test: score_cclue.py FOLDER PREDICTED, or FOLDER --strip.

FOLDER holds CCLUE's *.test.txt files, and PREDICTED a line for each of their paragraphs. The rules are
CCLUE's. The stop that ends a paragraph counts. A quotation is right only if both its ends are; one that
holds another, or opens its paragraph, does not count.
"""

import argparse
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from score import QUOTES, SAME_MARK, STOPS, f1

STOP_TAGS = {f"B-{tag}": stop for tag, stop in zip(",.\\;:?!", STOPS, strict=True)}
OPENING, CLOSING = QUOTES[0::2], QUOTES[1::2]


@dataclass(frozen=True)
class Paragraph:
    """Gap `n` follows the first `n` characters."""

    characters: str
    stops: dict[int, str]
    # The gaps at which each quotation opens and closes.
    quotations: set[tuple[int, int]]

    def written(self) -> str:
        """With its marks, as the other test sets are."""
        gaps = [self.stops.get(gap, "") for gap in range(len(self.characters) + 1)]
        for start, end in sorted(self.quotations):
            gaps[start] += OPENING[0]
            gaps[end] += CLOSING[0]
        return gaps[0] + "".join(c + gap for c, gap in zip(self.characters, gaps[1:], strict=True))

    def compared(self) -> dict[str, set[object]]:
        return {"seg": set(self.stops), "punc": set(self.stops.items()), "quote": set(self.quotations)}


def from_tags(block: str) -> Paragraph:
    """A line has a character, and its tags for a break, a stop, a quotation and a title."""
    rows = [line.rsplit(" ", 4) for line in block.split("\n") if line and not line.startswith("-DOCSTART-")]
    ends, start = {}, None
    for place, (_, _, _, quotation, _) in enumerate(rows):
        if quotation == "B":
            start = place
        if quotation != "O" and start is not None:
            ends[start] = place + 1
    stops = {place + 1: STOP_TAGS[row[2]] for place, row in enumerate(rows) if row[2] != "O"}
    return Paragraph("".join(row[0] for row in rows), stops, set(ends.items()))


def from_line(line: str, characters: str) -> Paragraph:
    """Marks that are not scored, such as those of titles, are passed over."""
    gap, opened, stops, quotations = 0, 0, dict[int, str](), set()
    for c in line:
        mark = c.translate(SAME_MARK)
        if characters.startswith(c, gap):
            gap += 1
        elif mark in STOPS:
            stops.setdefault(gap, mark)
        elif mark in OPENING:
            opened = gap
        elif mark in CLOSING:
            quotations |= {(opened, gap)} if opened else set()
            opened = 0
    if gap != len(characters):
        raise ValueError(f"the characters differ from CCLUE's: {line[:30]}")
    return Paragraph(characters, stops, quotations)


def paragraphs(folder: Path) -> Iterator[Paragraph]:
    files = sorted(folder.rglob("*.test.txt"))
    if not files:
        raise ValueError(f"{folder} holds no *.test.txt; `data/fetch.sh cclue` fetches them")
    for file in files:
        blocks = map(from_tags, file.read_text("utf-8-sig").split("\n\n"))
        yield from (paragraph for paragraph in blocks if paragraph.characters)


def score(gold: list[Paragraph], lines: list[str]) -> dict[str, float]:
    """F1 of the breaks, the stops and the quotations, and their mean, which CCLUE calls S&P."""
    if len(gold) != len(lines):
        raise ValueError(f"{len(gold)} paragraphs in CCLUE, {len(lines)} predicted")
    predicted = (from_line(line, right.characters) for right, line in zip(gold, lines, strict=True))
    pairs = [(right.compared(), own.compared()) for right, own in zip(gold, predicted, strict=True)]
    scores = {}
    for name in ("seg", "punc", "quote"):
        counts = ((len(right[name] & own[name]), len(right[name]), len(own[name])) for right, own in pairs)
        scores[name] = f1(*map(sum, zip(*counts, strict=True)))
    scores["mean"] = sum(scores.values()) / len(scores)
    return {name: round(value, 2) for name, value in scores.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("predicted", type=Path, nargs="?")
    parser.add_argument("--strip", action="store_true", help="print the paragraphs without their marks")
    args = parser.parse_args()
    try:
        gold = list(paragraphs(args.folder))
        if args.strip:
            print("\n".join(paragraph.characters for paragraph in gold))
        elif args.predicted:
            print(json.dumps(score(gold, args.predicted.read_text("utf-8-sig").rstrip("\n").split("\n"))))
        else:
            parser.error("give PREDICTED or --strip")
    except (OSError, ValueError) as error:
        parser.exit(2, f"score_cclue.py: {error}\n")


if __name__ == "__main__":
    main()
