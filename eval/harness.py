"""What the benchmarks share: their options, text to work on, timing and tables."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from gutenberg import HAN
from score import MARKS, STOPS

ROOT = Path(__file__).resolve().parent.parent
CLEAN = re.compile(f"[{HAN}{MARKS}]{{20,}}")
NO_MARKS = str.maketrans("", "", MARKS + "「」『』")


def parser(description: str | None) -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(
        description=description, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    options.add_argument("--judou", type=Path, default=ROOT / "target/release/judou", help="the program")
    options.add_argument("--raw", type=Path, default=ROOT / "data/raw", help="the unpacked corpora")
    options.add_argument("--cores", type=int, default=2, help="cores that every contender is held to")
    return options


def start(options: argparse.ArgumentParser) -> argparse.Namespace:
    """Reads the options, and confines this process and its children to the same cores."""
    args = options.parse_args()
    if not args.judou.is_file():
        options.error(f"{args.judou} is missing; run cargo build --release")
    if not args.raw.is_dir():
        options.error(f"{args.raw} is missing; data/README.md says how to fetch it")
    cores = sorted(os.sched_getaffinity(0))
    if not 0 < args.cores <= len(cores):
        options.error(f"--cores must be from 1 to {len(cores)} on this machine")
    os.sched_setaffinity(0, cores[: args.cores])
    args.judou, args.raw = args.judou.resolve(), args.raw.resolve()
    return args


def bare(text: str) -> str:
    return text.translate(NO_MARKS)


def prose(raw: Path, characters: int) -> list[str]:
    """Punctuated paragraphs of chapters drawn at random, that hold `characters` characters, marks apart."""
    files, found = sorted((raw / "Classical-Modern").rglob("text.txt")), []
    for file in Random(0).sample(files, len(files)):
        for line in file.read_text("utf-8-sig").splitlines():
            if CLEAN.fullmatch(line) and line[-1] in STOPS:
                found.append(line)
                characters -= len(bare(line))
                if characters <= 0:
                    return found
    sys.exit(f"{raw / 'Classical-Modern'} holds too little text")


def shi(raw: Path, characters: int) -> list[str]:
    """Whole Tang and Song poems of every form, at random and without marks, that hold `characters`."""
    # The dump begins with ritual hymns, which are not like the rest.
    random = Random(0)
    files = sorted((raw / "chinese-poetry").rglob("poet.*.json"))
    found = []
    for file in random.sample(files, len(files)):
        for poem in json.loads(file.read_text("utf-8")):
            if CLEAN.fullmatch(text := "".join(poem.get("paragraphs", []))):
                found.append(bare(text))
                characters -= len(found[-1])
        if characters <= 0:
            break
    return random.sample(found, len(found))


def quatrains(raw: Path) -> Iterator[str]:
    """Runs of four five-character lines from the dump, without marks."""
    for file in sorted((raw / "chinese-poetry").rglob("poet.*.json")):
        for poem in json.loads(file.read_text("utf-8")):
            text = "".join(poem.get("paragraphs", []))
            if re.fullmatch(f"([{HAN}]{{5}}[，。])+", text):
                yield from re.findall(".{20}", bare(text))


@dataclass
class Cost:
    seconds: float
    megabytes: float


def wait(process: "subprocess.Popen[bytes]") -> float:
    """Waits for `process` to end, and returns its peak memory in megabytes."""
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return usage.ru_maxrss * 1024 / 1e6


def run(command: Sequence[object], stdin: Path | None = None, statuses: Sequence[int] = (0,)) -> Cost:
    """Times a command from its start to its exit. Its output goes to a real file."""
    with (
        open(stdin or os.devnull, "rb") as source,
        tempfile.TemporaryFile() as output,
        tempfile.TemporaryFile() as messages,
    ):
        words = [str(word) for word in command]
        began = time.perf_counter()
        process = subprocess.Popen(words, stdin=source, stdout=output, stderr=messages)
        megabytes = wait(process)
        seconds = time.perf_counter() - began
        if process.returncode not in statuses:
            messages.seek(0)
            sys.exit(f"{' '.join(words)} failed:\n{messages.read().decode()}")
    return Cost(seconds, megabytes)


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def calls_per_second(call: Callable[[], object], seconds: float, warm_up: int = 1) -> float:
    for _ in range(warm_up):
        call()
    began, calls = time.perf_counter(), 0
    while calls == 0 or time.perf_counter() - began < seconds:
        call()
        calls += 1
    return calls / (time.perf_counter() - began)


def machine(cores: int) -> str:
    name = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{name[1] if name else os.uname().machine}, {cores} core{'s' * (cores > 1)}"


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Prints Markdown, a row as soon as it is known."""
    print(f"\n| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
