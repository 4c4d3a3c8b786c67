#!/usr/bin/env python3
"""What the woodblock layout costs, and the weights of its cues.

Each BOOK is a woodblock file NAME.txt with a NAME.gold.txt beside it, as `carry_marks.py` writes them.

  score JUDOU BOOK...   the F1 of each book in its layout, and as clean paragraphs
  fit CUES BOOK...      the table of src/decode/evidence.rs; CUES is the example `layout_cues`
"""

import argparse
import math
import subprocess
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from score import first_stop, lines, score, split
from score_kanripo import align, running_text

# The standard deviation of a weight before any evidence. It keeps a cue that never fails finite.
PRIOR = 4.0
FLOOR = 1e-6


class Gap(NamedTuple):
    """A gap of a book, with the model's probabilities of a pause and of a sentence's end."""

    byte: int
    char: str
    kind: str
    pause: float
    sentence: float


def run(*command: str | Path, stdin: str = "") -> list[str]:
    done = subprocess.run(command, input=stdin, stdout=subprocess.PIPE, encoding="utf-8", check=True)
    return done.stdout.splitlines()


def gold_of(book: Path) -> list[str]:
    return lines(book.with_suffix(".gold.txt"))


def f1(gold: list[str], output: list[str]) -> dict[str, float]:
    pairs = list(align(gold, running_text(output)))
    return score([ours for ours, _ in pairs], [theirs for _, theirs in pairs])


def report(judou: str, model: str, books: list[Path]) -> None:
    print("book\tclean break\tbreak lost\tmark lost\tquote lost")
    for book in books:
        gold, tag = gold_of(book), (judou, "tag", "--model", model)
        laid_out = f1(gold, run(*tag, book))
        clean = f1(gold, run(*tag, "--lines", "paragraph", stdin="\n".join(split(line)[0] for line in gold)))
        losses = (f"{clean[name] - laid_out[name]:.2f}" for name in ("break", "mark", "quote"))
        print(book.stem, clean["break"], *losses, sep="\t")


def labelled(cues: str, model: str, book: Path) -> tuple[list[Gap], dict[int, str]]:
    """The gaps of a book, and the editor's stop at those which the gold text covers."""
    rows = (row.split("\t") for row in run(cues, model, book))
    gaps = [Gap(int(byte), c, kind, float(pause), float(end)) for byte, c, kind, pause, end in rows]
    text = "".join(gap.char for gap in gaps)
    stops: dict[int, str] = {}
    for chars, marks in map(split, gold_of(book)):
        if (start := text.find(chars)) >= 0:
            stops.update(enumerate(map(first_stop, marks[1:]), start))
    return gaps, stops


def weights(cases: list[tuple[Gap, str]]) -> list[float]:
    """The likeliest weights of a stop within a sentence and of one that ends it, by Newton's steps."""
    found = [0.0, 0.0]
    odds = [
        [max(p, FLOOR) / max(1 - gap.pause, FLOOR) for p in (gap.pause - gap.sentence, gap.sentence)]
        for gap, _ in cases
    ]
    counts = Counter(stop in "。？！" for _, stop in cases if stop)
    for which in [False, True] * 200:
        scaled = ([o * math.exp(w) for o, w in zip(pair, found, strict=True)] for pair in odds)
        chances = [pair[which] / (1 + sum(pair)) for pair in scaled]
        slope = counts[which] - sum(chances) - found[which] / PRIOR**2
        step = slope / (sum(p * (1 - p) for p in chances) + 1 / PRIOR**2)
        # A cue never speaks against a stop.
        found[which] = max(0.0, found[which] + max(-1.0, min(1.0, step)))
    return found


def fit(cues: str, model: str, books: list[Path]) -> None:
    by_kind: defaultdict[str, list[tuple[Gap, str]]] = defaultdict(list)
    for book in books:
        gaps, stops = labelled(cues, model, book)
        for at, stop in stops.items():
            if gaps[at].kind != "Free":
                by_kind[gaps[at].kind].append((gaps[at], stop))
    print("gap\tcases\twith a stop\twithin\tend")
    for kind, cases in sorted(by_kind.items()):
        share = sum(stop != "" for _, stop in cases) / len(cases)
        print(kind, len(cases), f"{share:.0%}", *(f"{weight:.1f}" for weight in weights(cases)), sep="\t")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("job", choices=["score", "fit"])
    parser.add_argument("program")
    parser.add_argument("books", type=Path, nargs="+", metavar="BOOK")
    parser.add_argument("--model", default="best")
    args = parser.parse_args()
    books = [book for book in args.books if not book.name.endswith(".gold.txt")]
    (report if args.job == "score" else fit)(args.program, args.model, books)


if __name__ == "__main__":
    main()
