#!/usr/bin/env python3
"""Trains, scores and tabulates the systems of docs/comparison.md. Run it from the repository's root.

Each experiment saves its result in OUT/results, and one that has a result is not run again.
"""

import argparse
import json
import os
import re
import struct
import subprocess
import sys
import tomllib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import comparison_tables
import score
from comparison_runs import PROSE_SETS, RUNS, VERSE_SETS, Json, Run

SHIPPED = Path("checkpoints/lm.safetensors")


def changed(config: str, changes: dict[str, Json]) -> str:
    """The TOML text with other values. JSON's scalars and lists are TOML too."""
    for table, values in changes.items():
        for key, value in values.items():
            config = re.sub(rf"^{key} = .*\n", "", config, flags=re.MULTILINE)
            line = f"{key} = {json.dumps(value, ensure_ascii=False)}\n"
            config = config.replace(f"[{table}]\n", f"[{table}]\n{line}")
    return config


def read_info(model: Path) -> Json:
    with model.open("rb") as file:
        header = json.loads(file.read(struct.unpack("<Q", file.read(8))[0]))
    return dict(json.loads(header["__metadata__"]["judou"])["info"])


def child_seconds() -> float:
    return os.times().children_user + os.times().children_system


class Comparison:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args = args
        self.work: Path = args.out / "work"

    def judou(self, *arguments: object) -> tuple[str, float]:
        """The output of a command on one thread, and its CPU seconds."""
        command, before = [self.args.judou, "--threads", "1", *map(str, arguments)], child_seconds()
        output = subprocess.run(command, stdout=subprocess.PIPE, check=True, encoding="utf-8").stdout
        return output, child_seconds() - before

    def evaluate(self, testset: str, *options: object) -> list[Json]:
        verse = ["--verse"] if testset in VERSE_SETS else []
        gold = self.args.testsets / f"{testset}.txt"
        metrics, _ = self.judou("eval", gold, "--json", "--lines", "paragraph", *verse, *options)
        return list(json.loads(metrics)["overall"]["systems"])

    def describe(self, model: Path, sets: tuple[str, ...]) -> Json:
        systems = {name: self.evaluate(name, "--model", model, "--bootstrap", 0)[0] for name in sets}
        breaks = {name: system["scores"]["break"]["value"] for name, system in systems.items()}
        return {"info": read_info(model), "breaks": breaks}

    def train(self, run: Run) -> Json:
        folder, file = self.work / run.name, self.work / f"{run.name}.toml"
        config = changed(self.judou("train", "--preset", run.preset, "--print-config")[0], run.changes)
        file.write_text(config, "utf-8")
        batch = tomllib.loads(config)["train"]
        steps = round(run.characters * self.args.scale / batch["lanes"] / batch["window"])
        options = ["--config", file, "--exclude", self.args.testsets, "--seed", run.seed, "--overwrite"]
        options += ["--steps", steps] if run.characters else []
        _, seconds = self.judou(
            "train", *(self.args.raw / path for path in run.sources), *options, "--out", folder
        )
        return {"seconds": seconds, **self.describe(folder / "model.safetensors", run.sets)}

    def rescore(self) -> Json:
        """The default model, alone and with the shipped language model."""
        result = {}
        for testset in PROSE_SETS:
            lines = [score.split(line)[0] for line in score.lines(self.args.testsets / f"{testset}.txt")]
            bare = self.work / "bare.txt"
            bare.write_text("".join(f"{line}\n" for line in lines), "utf-8")
            options: list[object] = []
            speeds = []
            for name, extra in (("alone", []), ("rescored", ["--lm", SHIPPED])):
                tagged, seconds = self.judou("tag", bare, "--lines", "paragraph", *extra)
                (self.work / f"{name}.txt").write_text(tagged, "utf-8")
                options += ["--predicted", self.work / f"{name}.txt"]
                speeds.append(sum(map(len, lines)) / seconds)
            systems = self.evaluate(testset, *options)
            result[testset] = {
                "breaks": [system["scores"]["break"]["value"] for system in systems],
                "gains": [systems[1]["difference"][key] for key in ("break", "mark")],
                "speeds": speeds,
            }
        return result

    def experiments(self) -> dict[str, Callable[[], Json]]:
        return {
            "shipped": partial(self.describe, SHIPPED, PROSE_SETS),
            "rescorer": self.rescore,
            **{run.name: partial(self.train, run) for run in RUNS},
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="the experiments to run; by default, all")
    parser.add_argument("--judou", default="judou")
    parser.add_argument("--raw", type=Path, default=Path("data/raw"))
    parser.add_argument("--testsets", type=Path, default=Path("data/testsets"))
    parser.add_argument("--out", type=Path, default=Path("runs/compare"))
    parser.add_argument("--scale", type=float, default=1, help="lengthens the networks' runs")
    parser.add_argument("--page", type=Path, help="rewrite the tables of this page")
    args = parser.parse_args()
    experiments, folder = Comparison(args).experiments(), args.out / "results"
    if unknown := set(args.names) - set(experiments):
        parser.error(f"no experiment is called {', '.join(unknown)}; choose from {', '.join(experiments)}")
    for made in (folder, args.out / "work"):
        made.mkdir(parents=True, exist_ok=True)
    for name in args.names or experiments:
        if not (file := folder / f"{name}.json").exists():
            print(f"== {name}", file=sys.stderr, flush=True)
            file.write_text(json.dumps(experiments[name](), indent=1) + "\n", "utf-8")

    results: dict[str, Any] = {file.stem: json.loads(file.read_bytes()) for file in folder.glob("*.json")}
    for name, table in comparison_tables.tables(results).items():
        print(table)
        if args.page:
            page = re.sub(rf"(<!-- {name} -->\n)(\|.*\n)*", rf"\g<1>{table}", args.page.read_text("utf-8"))
            args.page.write_text(page, "utf-8")


if __name__ == "__main__":
    main()
