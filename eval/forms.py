#!/usr/bin/env python3
"""Measures what a file's form costs in accuracy and memory. Exits with 1 if a limit is passed."""

import json
import re
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import harness
from score import MARKS, STOPS, lines, score, split
from score_kanripo import score_files

WIDTH = 21


@dataclass
class Finding:
    name: str
    value: float
    limit: float
    detail: str = ""


@dataclass
class Bench:
    judou: Path
    model: str
    kanripo: Path
    testsets: Path
    scratch: Path

    def command(self, *args: str | Path) -> list[str | Path]:
        return [self.judou, "tag", "--model", self.model, *args]

    def write(self, text: str) -> Path:
        path = self.scratch / "input.txt"
        path.write_text(text, "utf-8")
        return path

    def tag(self, text: str, *args: str) -> str:
        return harness.output(*self.command(self.write(text), *args))

    def gold(self, name: str) -> list[str]:
        return lines(self.testsets / f"{name}.txt")


def count(text: str, marks: str = MARKS + "「」『』") -> int:
    return sum(map(text.count, marks))


def bare_text(gold: list[str]) -> str:
    return "".join(split(line)[0] + "\n" for line in gold)


def hard_wrap(gold: list[str]) -> str:
    paragraphs = ("　　" + split(line)[0] for line in gold)
    return "".join(f"{text[i : i + WIDTH]}\n" for text in paragraphs for i in range(0, len(text), WIDTH))


def layouts(bench: Bench) -> Iterator[Finding]:
    for name in ("prose", "nanbu", "yuewei", "shi", "ci", "qu"):
        text = bare_text(bench.gold(name))
        guessed, told = (bench.tag(text, "--lines", how).splitlines() for how in ("auto", "paragraph"))
        misread = sum(a != b for a, b in zip(guessed, told, strict=True))
        yield Finding(f"{name}: lines not taken for a text of their own", misread, 0, f"of {len(told)}")

    gold = bench.gold("prose")
    unwrapped = score(gold, bench.tag(bare_text(gold)).splitlines())["break"]
    paragraphs = re.split("(?m)^　　", bench.tag(hard_wrap(gold)))[1:]
    wrapped = score(gold, [text.replace("\n", "") for text in paragraphs])["break"]
    name = f"prose wrapped at {WIDTH} columns: break F1 lost"
    yield Finding(name, unwrapped - wrapped, 0.5, f"{wrapped} against {unwrapped}")


def books(bench: Bench) -> Iterator[Finding]:
    once, twice = bench.scratch / "once", bench.scratch / "twice"
    harness.run(bench.command(bench.kanripo, "--out", once))
    harness.run(bench.command(once, "--out", twice))

    gold = bench.gold("nanbu")
    clean = score(gold, bench.tag(bare_text(gold)).splitlines())["break"]
    woodblock = score_files(gold, sorted((once / "KR3l0026").glob("KR*.txt")))["break"]
    yield Finding("Kanripo KR3l0026: break F1 lost", clean - woodblock, 1.0, f"{woodblock} against {clean}")

    sources = sorted(bench.kanripo.rglob("KR*.txt"))
    outputs = [(once / path.relative_to(bench.kanripo)).read_bytes() for path in sources]
    changed = sum(
        undo(bench, path, out) != path.read_bytes() for path, out in zip(sources, outputs, strict=True)
    )
    yield Finding(
        "Kanripo files that differ once the listed marks are deleted", changed, 0, f"of {len(sources)}"
    )
    texts = ["".join(path.read_text("utf-8") for path in sorted(run.rglob("*.txt"))) for run in (once, twice)]
    yield second_run("Kanripo", *texts)


def undo(bench: Bench, source: Path, output: bytes) -> bytes:
    """`output` without the marks that `--format jsonl` lists for `source`."""
    records = harness.output(*bench.command(source, "--format", "jsonl")).split("\n")[:-1]
    kept, start, added = [], 0, 0
    for mark in (mark for record in records for mark in json.loads(record)["marks"]):
        at, size = mark["byte"] + added, len(mark["mark"].encode())
        kept.append(output[start:at])
        start, added = at + size, added + size
    return b"".join(kept) + output[start:]


def second_run(name: str, once: str, twice: str) -> Finding:
    rest = iter(twice)
    if not all(c in rest for c in once):
        sys.exit(f"{name}: a second run removed something")
    added = count(twice) - count(once)
    return Finding(
        f"{name}: marks that a second run adds, per 200", 200 * added / count(once), 1.0, f"{added} marks"
    )


def reruns(bench: Bench) -> Iterator[Finding]:
    gold = bench.gold("prose")
    inputs = {"prose": bare_text(gold), "wrapped prose": hard_wrap(gold), "ci": bare_text(bench.gold("ci"))}
    for name, text in inputs.items():
        once = bench.tag(text)
        yield second_run(name, once, bench.tag(once))
    edited = "\n".join(gold)
    added = count(bench.tag(edited), STOPS) - count(edited, STOPS)
    yield Finding(
        "punctuated prose: stops added, per 100", 100 * added / count(edited, STOPS), 2.0, f"{added} stops"
    )


def memory(bench: Bench, characters: int) -> Iterator[Finding]:
    prose = bare_text(bench.gold("prose"))
    book = "".join(path.read_text("utf-8") for path in sorted(bench.kanripo.rglob("KR*.txt")))
    for name, text in {"one line": prose.replace("\n", ""), "paragraphs": prose, "Kanripo": book}.items():
        costs = []
        for size in (characters // 10, characters):
            path = bench.scratch / "large.txt"
            # In parts, since a child's peak memory counts this process's at the moment it starts.
            with path.open("w", encoding="utf-8") as file:
                file.writelines(text[: size - done] for done in range(0, size, len(text)))
            costs.append(harness.run(bench.command(path)))
        small, large = costs
        detail = f"{small.seconds:.1f} s for a tenth, {large.seconds:.1f} s for all"
        yield Finding(f"{name}, {characters:,} characters: peak MB", large.megabytes, 250, detail)


def main() -> None:
    options = harness.parser(__doc__)
    options.add_argument("testsets", type=Path, help="the folder that make_testsets.py wrote")
    options.add_argument("--model", default="builtin", help="the model")
    options.add_argument(
        "--characters", type=int, default=10_000_000, help="of the large inputs; 0 skips them"
    )
    args = harness.start(options)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.judou, args.model, args.raw / "kanripo", args.testsets, Path(scratch))
        large = memory(bench, args.characters) if args.characters else ()
        findings = [*large, *layouts(bench), *books(bench), *reruns(bench)]
    rows = ([f.name, f"{round(f.value, 2):g}", f"{f.limit:g}", f.detail] for f in findings)
    harness.print_table(["Measure", "Value", "Limit", ""], rows)
    sys.exit(any(finding.value > finding.limit for finding in findings))


if __name__ == "__main__":
    main()
