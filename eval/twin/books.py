"""The table of data/books.tsv: which books are trained on, and how often each is drawn."""

import csv
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

GENRES = ("prose", "shi", "ci", "qu")


@dataclass(frozen=True)
class Book:
    # `train`, `development`, `poor` or `reserved`.
    use: str
    weights: dict[str, float]


def find(table: dict[str, Book], name: str) -> Book | None:
    """The book of that name, or the one that it is part of."""
    path = PurePosixPath(name)
    return next((table[str(whole)] for whole in (path, *path.parents) if str(whole) in table), None)


def read(path: Path) -> dict[str, Book]:
    """The books by their paths."""
    with path.open(encoding="utf-8-sig", newline="") as table:
        return {
            f"{row['folder']}/{name}": Book(row["use"], {genre: float(row[genre] or 0) for genre in GENRES})
            for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)
            for name in row["books"].split("|")
        }
