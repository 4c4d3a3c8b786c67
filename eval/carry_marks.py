#!/usr/bin/env python3
"""Carries an editor's marks over to the glyphs of a woodblock book.

Writes a stretch of WOODBLOCK to NAME.txt, and to NAME.gold.txt those paragraphs of EDITION that
line up with it, in its glyphs. `layout.py` reads such pairs.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path

from opencc import OpenCC

from score import STOPS, lines, split
from score_kanripo import ANCHOR, running_text

SHORTEST = 20
VARIANTS = dict(row.split("\t")[:2] for row in lines(Path(__file__).parent.parent / "data/variants.tsv"))
SIMPLIFY = OpenCC("t2s")


@cache
def fold_one(c: str) -> str:
    return str(SIMPLIFY.convert(VARIANTS.get(c, c)))[:1]


def fold(text: str) -> str:
    return "".join(map(fold_one, text))


def paragraphs(edition: Path) -> Iterator[tuple[str, list[str]]]:
    """The characters and marks of each fully punctuated paragraph, without its notes."""
    for row in lines(edition):
        chars, gaps = split(
            re.sub(r"（[^（）]*）|【[^【】]*】|\([^()]*\)|[^\w，。、；：？！“”‘’《》]", "", row)
        )
        if len(chars) >= SHORTEST and 9 * sum(gap.strip(STOPS) != gap for gap in gaps) > len(chars):
            yield chars, gaps


def carry(chars: str, gaps: list[str], glyphs: str, folded: str) -> Iterator[str]:
    """The runs of whole sentences of a paragraph that `glyphs` has one for one, in those glyphs."""
    places: dict[int, int] = {}
    for kind, i, end_i, j, end_j in SequenceMatcher(None, fold(chars), folded, autojunk=False).get_opcodes():
        if kind == "equal" or end_i - i == end_j - j <= 3:
            places.update(zip(range(i, end_i), range(j, end_j), strict=True))
    ends = [i for i, gap in enumerate(gaps) if set(gap) & set("。？！")]
    run, reached = "", -1
    for start, end in zip([0, *ends], ends, strict=False):
        first = places.get(start, -1)
        is_whole = first >= 0 and all(places.get(i) == first + i - start for i in range(start, end))
        if first != reached or not is_whole:
            yield run
            run = ""
        if is_whole:
            reached = first + end - start
            run += "".join(c + gap for c, gap in zip(glyphs[first:reached], gaps[start + 1 :], strict=False))
    yield run


def gold(rows: list[str], edition: Path) -> Iterator[str]:
    glyphs = running_text(rows).replace("○", "")
    folded = fold(glyphs)
    index = {folded[i : i + ANCHOR]: i for i in range(len(folded))}
    for chars, gaps in paragraphs(edition):
        own = fold(chars)
        anchors = (own[i : i + ANCHOR] for i in range(len(own)))
        votes = Counter(index[anchor] - i for i, anchor in enumerate(anchors) if anchor in index)
        if votes.total() * 2 > len(own):
            start = max(0, votes.most_common(1)[0][0] - 60)
            near = slice(start, start + len(own) + 120)
            runs = carry(chars, gaps, glyphs[near], folded[near])
            yield from (run for run in runs if len(split(run)[0]) >= SHORTEST)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("woodblock", type=Path)
    parser.add_argument("edition", type=Path)
    parser.add_argument("name", help="the path of the two outputs, without their extensions")
    parser.add_argument("--lines", type=int, default=1000, help="how many lines of WOODBLOCK to take")
    args = parser.parse_args()
    rows = lines(args.woodblock)
    head = [row for row in rows[:10] if row.startswith("#")]
    # A third of the way in is past the prefaces and the contents.
    start = max(len(head), (len(rows) - args.lines) // 3)
    rows = head + rows[start : start + args.lines]
    Path(f"{args.name}.txt").write_text("\n".join(rows) + "\n", "utf-8")
    Path(f"{args.name}.gold.txt").write_text("".join(f"{run}\n" for run in gold(rows, args.edition)), "utf-8")


if __name__ == "__main__":
    main()
