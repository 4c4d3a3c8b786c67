#!/usr/bin/env python3
"""make_testsets.py RAW OUT: build the test sets from gutenberg, chinese-poetry and cclue in RAW."""

import argparse
import hashlib
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import score_cclue
from gutenberg import HAN, paragraphs

BOOKS = {"prose": (25375, 27172, 23947, 26746), "yuewei": (23817,), "nanbu": (27088,)}
VERSE = {
    "shi": ("全唐诗/poet.*.json", 2000),
    "ci": ("宋词/ci.song.*.json", 800),
    "qu": ("元曲/yuanqu.json", 450),
}
CLEAN_POEM = re.compile(f"[{HAN}〇][{HAN}〇，。、；：？！]{{18,598}}[。？！]")


def prose(raw: Path, books: tuple[int, ...]) -> Iterator[str]:
    for book in books:
        yield from paragraphs((raw / f"gutenberg/{book}-0.txt").read_text("utf-8-sig"))


def verse_in_title(record: dict[str, Any]) -> bool:
    return record.get("dynasty") == "yuan" and bool(re.search("[，。]", record["title"]))


def verse(raw: Path, pattern: str, count: int) -> list[str]:
    """The clean poems with the lowest SHA-256."""
    files = (raw / "chinese-poetry").glob(pattern)
    records = (record for f in files for record in json.loads(f.read_text("utf-8")))
    poems = {"".join(r["paragraphs"]) for r in records if not verse_in_title(r)}
    clean = [p for p in poems if CLEAN_POEM.fullmatch(p) and not re.search("[。？！，]。", p)]
    return sorted(clean, key=lambda poem: hashlib.sha256(poem.encode()).digest())[:count]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("raw", type=Path)
    parser.add_argument("out", type=Path)
    args = parser.parse_args()
    raw, out = args.raw, args.out
    for source in ("gutenberg", "chinese-poetry"):
        if not (raw / source).is_dir():
            parser.error(f"{raw / source} is missing; run `data/fetch.sh {source}`")
    out.mkdir(parents=True, exist_ok=True)
    sets = {name: list(prose(raw, books)) for name, books in BOOKS.items()}
    sets |= {name: verse(raw, *rule) for name, rule in VERSE.items()}
    if (raw / "cclue").is_dir():
        sets["cclue"] = [paragraph.written() for paragraph in score_cclue.paragraphs(raw / "cclue")]
    else:
        print("There is no cclue.txt to exclude from training; run `data/fetch.sh cclue`.", file=sys.stderr)
    for name, lines in sets.items():
        (out / f"{name}.txt").write_text("".join(f"{line}\n" for line in lines), "utf-8")


if __name__ == "__main__":
    main()
