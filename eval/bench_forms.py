#!/usr/bin/env python3
"""Speed and peak memory of judou on each form of input and output, and through each command and call."""

import csv
import itertools
import json
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import chdir
from functools import partial
from http.client import HTTPConnection
from pathlib import Path

import harness
from form_writers import cbeta, cut, docx, epub, html, kanripo, tei, wikitext

CHARACTERS = 300_000
POEMS = 15_000
FILES = 1_500
WORDS = 100_000
CLIENTS = 4
REQUEST = 2_000
EXAMPLE = "examples/punctuate_lines"
CORPORA = ("chinese-poetry", "chinese-classics", "Classical-Modern")


def write_inputs(raw: Path, scale: float) -> tuple[int, int]:
    """Writes one text in every form, and the poems. Returns the characters of each."""
    gold = harness.prose(raw, round(CHARACTERS * scale))
    lines = [harness.bare(line) for line in gold]
    text = "".join(lines)
    poems = list(itertools.islice(itertools.cycle(harness.quatrains(raw)), round(POEMS * scale)))
    files = {
        "gold.txt": "\n".join(gold),
        "plain.txt": "\n".join(lines),
        "line.txt": text,
        "poems.txt": "\n".join(poems),
        "KR0a0001_001.txt": kanripo(lines),
        "tei.xml": tei(lines),
        "cbeta.txt": cbeta(lines),
        "page.html": html(lines),
        "page.wiki": wikitext(lines),
        "words.txt": "\n".join(text[at : at + 3] for at in range(0, min(len(text), 3 * WORDS), 3)),
        # The same words in other paragraphs, with other stops.
        "other.txt": "".join(gold).replace("；", "。").replace("！", "。\n").replace("？", "？\n"),
        "book.md": "# 卷一\n\n" + "\n\n".join(lines),
        "dump.json": json.dumps([{"paragraphs": [line]} for line in lines], ensure_ascii=False, indent=2),
        "records.jsonl": "\n".join(json.dumps({"text": line}, ensure_ascii=False) for line in lines),
    }
    pieces = cut(text, max(1, round(len(text) / (FILES * scale))))
    files |= {f"small/{number:06}.txt": piece for number, piece in enumerate(pieces)}
    Path("small").mkdir()
    for name, content in files.items():
        Path(name).write_text(content + "\n", "utf-8")
    Path("book.docx").write_bytes(docx(lines))
    Path("book.epub").write_bytes(epub(lines))
    with open("table.csv", "w", encoding="utf-8", newline="") as table:
        csv.writer(table).writerows([("id", "text"), *enumerate(lines)])
    return len(text), sum(map(len, poems))


def post(port: int, text: str) -> None:
    connection = HTTPConnection("127.0.0.1", port)
    body = json.dumps({"text": text}, ensure_ascii=False).encode()
    connection.request("POST", "/v1/tag", body, {"Content-Type": "application/json"})
    response = connection.getresponse()
    answer = response.read()
    connection.close()
    if response.status != 200:
        sys.exit(f"the server answered {response.status}: {answer.decode()}")


def serve(judou: Path, model: str) -> harness.Cost:
    """Posts the text in pieces, from several clients, to a server started for the purpose."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [str(judou), "serve", "--model", model, "--port", str(port)]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    try:
        assert server.stdout
        if not any(f":{port}".encode() in line and b"http" in line for line in server.stdout):
            sys.exit("judou serve did not start")
        pieces = cut(Path("line.txt").read_text("utf-8").strip(), REQUEST)
        began = time.perf_counter()
        with ThreadPoolExecutor(CLIENTS) as clients:
            list(clients.map(partial(post, port), pieces))
        seconds = time.perf_counter() - began
    finally:
        server.terminate()
    return harness.Cost(seconds, harness.wait(server))


def cases(judou: Path, model: str) -> dict[str, Callable[[], harness.Cost]]:
    def command(line: str, stdin: Path | None = None) -> Callable[[], harness.Cost]:
        # `check` exits with 1 when it has findings.
        statuses = (0, 1) if line.startswith("check") else (0,)
        return partial(harness.run, [judou, *line.split(), "--model", model], stdin, statuses)

    def library(way: str) -> Callable[[], harness.Cost]:
        return partial(harness.run, [judou.parent / EXAMPLE, way, model], Path("plain.txt"))

    return {
        "Plain text": command("tag plain.txt"),
        "Standard input": command("tag", Path("plain.txt")),
        "Short poems": command("tag poems.txt --lines paragraph"),
        "One huge line": command("tag line.txt"),
        "Small files": command("tag small --out tagged"),
        "Kanripo": command("tag KR0a0001_001.txt"),
        "TEI": command("tag tei.xml"),
        "CBETA's lines": command("tag cbeta.txt"),
        "Word": command("tag book.docx"),
        "HTML": command("tag page.html"),
        "EPUB": command("tag book.epub"),
        "Wikisource": command("tag page.wiki"),
        "Markdown": command("tag book.md"),
        "JSON": command("tag dump.json"),
        "JSON Lines": command("tag records.jsonl"),
        "CSV": command("tag table.csv"),
        **{f"`--format {f}`": command(f"tag plain.txt --format {f}") for f in ("jsonl", "csv", "html")},
        "`--words`": command("tag plain.txt --words words.txt"),
        "Library, one batch": library("batch"),
        "Library, a call a paragraph": library("each"),
        "`eval --report`": command("eval gold.txt --report report"),
        "`check`": command("check gold.txt"),
        "`check --against`": command("check gold.txt --against other.txt"),
        "`serve`": partial(serve, judou, model),
    }


def main() -> None:
    options = harness.parser(__doc__)
    options.add_argument("--model", default="builtin", help="the tagger to time")
    options.add_argument("--scale", type=float, default=1, help="multiplies every input; try 10")
    options.add_argument("--only", default="", help="a regular expression for the rows beside plain text")
    options.add_argument("--train", metavar="PRESET", help="also time one training step on all the corpora")
    args = harness.start(options)
    if not (args.judou.parent / EXAMPLE).is_file():
        options.error(f"{EXAMPLE} is not built; run cargo build --release --bins --examples")
    model = str(Path(args.model).resolve()) if Path(args.model).exists() else args.model

    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        # A child's peak memory starts at its parent's, so the inputs are made in another process.
        with ProcessPoolExecutor(1) as maker:
            in_text, in_poems = maker.submit(write_inputs, args.raw, args.scale).result()

        # Plain text is the yardstick, so it must not be the one to find the caches cold.
        cases(args.judou, model)["Plain text"]()

        def rows() -> Iterator[list[str]]:
            plain = 0.0
            for name, measure in cases(args.judou, model).items():
                if not plain or re.search(args.only, name, re.IGNORECASE):
                    characters, cost = in_poems if name == "Short poems" else in_text, measure()
                    speed = characters / cost.seconds
                    plain = plain or speed
                    figures = [f"{figure:,.0f}" for figure in (characters, speed, cost.megabytes)]
                    yield [name, *figures, f"{speed / plain:.0%}"]

        print(f"{harness.machine(args.cores)}; scale {args.scale:g}.")
        harness.print_table(["Form", "Characters", "Characters/s", "Peak MB", "Of plain speed"], rows())
        if args.train:
            train = [args.judou, "train", *(args.raw / name for name in CORPORA)]
            cost = harness.run([*train, "--preset", args.train, "--steps", 1, "--out", "run"])
            row = ["All corpora, one step, start to exit", f"{cost.seconds:.1f}", f"{cost.megabytes:,.0f}"]
            harness.print_table(["`train`", "Seconds", "Peak MB"], [row])


if __name__ == "__main__":
    main()
