#!/usr/bin/env python3
"""Prints variants.tsv: make_variants.py UNIHAN_DIR TSCharacters.txt CORPUS_DIR...

UNIHAN_DIR holds Unihan_Variants.txt.bz2 (/usr/share/unicode, from Debian's unicode-data).
TSCharacters.txt is OpenCC's table, which judou applies after this one.
"""

import bz2
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

# Old printed forms, too common in the corpus to pass the test of rarity.
OLD_FORMS = (
    "巓巅 槪概 鄕乡 兪俞 硏研 幷并 緖绪 煕熙 亁干 敍叙 姉姊 巌岩 寍宁 尒尔 簷檐 彊强 遶绕 "
    "谿溪 姪侄 槃盘 袴裤 櫂棹 猨猿 擡抬 慇殷 撚捻 餠饼 燄焰 偪逼 怱匆 彜彝 虀齑 貍狸 "
    "柟楠 繙翻 籓藩 馿驴 砲炮 秖只"
)
# Unihan calls these variants of another character, but in old texts they are words or names of their own.
DISTINCT = set("巳它邱幵刓趯渰炰亼㒲佋麰埶皦伷")
MOST_USES = 400
LEAST_RATIO = 15


def unihan_pairs(folder: Path) -> Iterator[tuple[str, str]]:
    with bz2.open(folder / "Unihan_Variants.txt.bz2", "rt", encoding="utf-8") as lines:
        for line in lines:
            if re.match(r"U\+\w+\tk(Z|Semantic)Variant", line):
                variant, *others = (chr(int(code, 16)) for code in re.findall(r"U\+(\w+)", line))
                yield from ((variant, other) for other in others)


def compatibility_pairs() -> Iterator[tuple[str, str]]:
    for code in (*range(0xF900, 0xFB00), *range(0x2F800, 0x2FA1E)):
        yield chr(code), unicodedata.normalize("NFC", chr(code))


def is_standard(glyph: str) -> bool:
    """GB 2312 holds no variants, so each of its characters is one in its own right."""
    return bool(glyph.encode("gb2312", "ignore"))


def main(unihan: Path, opencc: Path, *corpora: Path) -> None:
    rows = (line.split() for line in opencc.read_text("utf-8").splitlines())
    simplified = {row[0]: row[1] for row in rows if len(row) > 1 and row[0] != row[1]}
    woodblock = Path(__file__).with_name("woodblock.tsv").read_text("utf-8").splitlines()[1:]
    table = {pair[0]: pair[-1] for pair in (*woodblock, *OLD_FORMS.split())}
    table |= dict(compatibility_pairs())
    table = {a: b for a, b in table.items() if a != b and a not in DISTINCT and a not in simplified}

    def fold(glyph: str) -> str:
        for _ in range(4):
            glyph = simplified.get(glyph) or table.get(glyph, glyph)
        return glyph

    glyphs: Counter[str] = Counter()
    for path in (path for corpus in corpora for path in corpus.rglob("*")):
        if path.suffix in (".json", ".md", ".txt") and "error" not in path.parts:
            glyphs.update(path.read_text("utf-8"))
    uses: Counter[str] = Counter()
    for glyph, count in glyphs.items():
        uses[fold(glyph)] += count

    rare: dict[str, str] = {}
    for variant, other in sorted(unihan_pairs(unihan), key=lambda pair: uses[fold(pair[1])]):
        is_free = fold(variant) == variant and variant not in DISTINCT and not is_standard(variant)
        if is_free and uses[variant] <= MOST_USES and uses[fold(other)] >= LEAST_RATIO * (uses[variant] + 1):
            rare[variant] = other
    table |= rare
    print("variant\tusual")
    for variant in sorted(table):
        print(f"{variant}\t{fold(variant)}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
