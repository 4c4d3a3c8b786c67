#!/usr/bin/env python3
"""Trains, scores and tabulates every system of docs/comparison.md.

  compare.py [STAGE...] --judou BIN --raw data/raw --testsets DIR --out runs/compare --jobs 13 --minutes 14

Stages (by default, train and tables):

  train     every run that has no result yet: OUT/results/NAME.json, and OUT/lm.safetensors
  rescore   refit OUT/lm.safetensors to the built-in tagger, and measure its gain and speed
  bert      score the folder that bert_baseline.py made (--bert)
  tables    OUT/tables.md, and the tables of the page given as --page

Run it from the repository's root. With 13 jobs, the train stage ends in about --minutes.
"""

import argparse
import json
import re
import shutil
import struct
import subprocess
import sys
import time
import tomllib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Json = dict[str, Any]

ALL_SOURCES = ("chinese-poetry", "chinese-classics", "Classical-Modern")
PROSE_SETS = ("nanbu", "yuewei", "prose")
VERSE_SETS = ("shi", "ci")
PAPERS_PART = [
    "曹操诗集",
    "楚辞",
    "宋词",
    "论语",
    "蒙学",
    "御定全唐詩",
    "诗经",
    "四书五经",
    "五代诗词",
    "元曲",
]
SHIPPED = "clm1-s-long"
MARKS = "，。、；：？！“”‘’「」『』《》"
# Minutes of a run's turn that go to scoring it: a beam search is slow, a tagger is not.
SCORING_MINUTES = {PROSE_SETS: 1.75, VERSE_SETS: 0.2}


@dataclass(frozen=True)
class Run:
    name: str
    label: str
    preset: str
    # Keys of the preset to change, by table.
    changes: dict[str, Json] = field(default_factory=dict)
    # Of --minutes.
    share: float = 1.0
    sources: tuple[str, ...] = ALL_SOURCES
    sets: tuple[str, ...] = PROSE_SETS


def on_lines(name: str, label: str, preset: str, share: float) -> Run:
    corpus = {"only": PAPERS_PART, "unit": "line"}
    return Run(name, label, preset, {"corpus": corpus}, share, ALL_SOURCES[:1], VERSE_SETS)


def on_poems(name: str, label: str, preset: str, model: Json, train: Json | None = None) -> Run:
    changes = {"model": model, "train": train or {}, "corpus": {"only": PAPERS_PART, "test": 0.05}}
    return Run(name, label, preset, changes, 1 / 3, ALL_SOURCES[:1], VERSE_SETS)


NO_DECODER = {"decoder_layers": 0}
MEMORY = {**NO_DECODER, "pairs": 200_000, "counts": 3_200_000}
NNLM_RUNS = [
    Run("clm6", "CLM6", "clm6"),
    Run("clm1", "CLM1", "clm1"),
    Run("clm1-j", "CLM1-J", "clm1-j"),
    Run("clm1-s", "CLM1-S", "clm1-s"),
    Run(SHIPPED, "CLM1-S, shipped", "clm1-s", {"train": {"lanes": 96}}),
    Run("crf", "CRF", "crf"),
]
PROTOCOL_RUNS = [
    on_lines("bilstm-lines", "BiLSTM baseline, lines", "bilstm", 1 / 3),
    on_lines("core-lines", "Core model, lines", "attention", 2 / 3),
    on_lines("default-lines", "Our default tagger, lines", "default", 1 / 3),
]
ABLATIONS = [
    on_poems("bilstm", "1. One BiLSTM layer (the baseline)", "bilstm", {}),
    on_poems("deep", "2. Three layers", "bilstm", {"layers": 3}),
    on_poems(
        "local", "3. Row 2 + local attention", "attention", {**NO_DECODER, "attention": "local", "radius": 16}
    ),
    on_poems("global", "4. Row 2 + global attention", "attention", NO_DECODER),
    on_poems("core", "5. Row 4 + three decoder layers (the core model)", "attention", {}),
    on_poems("memory", "6. Row 4 + word memory", "attention", MEMORY),
    on_poems("over", "7. Row 6 + over-sampling", "attention", MEMORY, {"rebalance": "over"}),
    on_poems("under", "8. Row 6 + under-sampling", "attention", MEMORY, {"rebalance": "under"}),
]
# Break F1 on the NNLM paper's two test sets, and its millions of training characters.
NNLM_PAPER = {
    "clm6": "70.9 / 70.3 (237M)",
    "clm1": "72.7 / 69.8 (237M)",
    "clm1-j": "70.7 / 72.4 (114M)",
    "clm1-s": "81.1 / 77.2 (866M)",
    SHIPPED: "81.1 / 77.2 (866M)",
    "crf": "73.1 / 74.6",
}


def changed(config: str, changes: dict[str, Json]) -> str:
    """The TOML text with other values. JSON's scalars and lists are TOML too."""
    for table, values in changes.items():
        for key, value in values.items():
            config = re.sub(rf"^{key} = .*\n", "", config, flags=re.MULTILINE)
            config = config.replace(
                f"[{table}]\n", f"[{table}]\n{key} = {json.dumps(value, ensure_ascii=False)}\n"
            )
    return config


def read_info(model: Path) -> Json:
    with model.open("rb") as file:
        header = json.loads(file.read(struct.unpack("<Q", file.read(8))[0]))
    return dict(json.loads(header["__metadata__"]["judou"])["info"])


def log(message: str) -> None:
    print(time.strftime("%H:%M:%S"), message, file=sys.stderr, flush=True)


class Comparison:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args = args
        self.out: Path = args.out
        self.failures: list[str] = []
        for folder in ("results", "work"):
            (self.out / folder).mkdir(parents=True, exist_ok=True)

    def judou(self, name: str, *arguments: object, threads: int = 1) -> str:
        command = [self.args.judou, "--threads", str(threads), *map(str, arguments)]
        with (self.out / "work" / f"{name}.log").open("a") as errors:
            return subprocess.run(
                command, stdout=subprocess.PIPE, stderr=errors, check=True, encoding="utf-8"
            ).stdout

    def attempt(self, name: str, work: Callable[[], Json]) -> None:
        """Saves the result of `work`. A failure is noted, and the rest goes on."""
        try:
            (self.out / "results" / f"{name}.json").write_text(json.dumps(work(), indent=1) + "\n")
            log(f"{name}: done")
        except (OSError, ValueError, KeyError, subprocess.CalledProcessError) as error:
            self.failures.append(name)
            log(f"{name}: {error}; see {self.out}/work/{name}.log")

    def result(self, name: str) -> Json | None:
        path = self.out / "results" / f"{name}.json"
        return dict(json.loads(path.read_text())) if path.exists() else None

    def evaluate(self, name: str, testset: str, *options: object, threads: int = 1) -> list[Json]:
        verse = ["--verse"] if testset in VERSE_SETS else []
        gold = self.args.testsets / f"{testset}.txt"
        metrics = json.loads(self.judou(name, "eval", gold, "--json", *verse, *options, threads=threads))
        return list(metrics["overall"]["systems"])

    def scores(self, name: str, model: object, sets: tuple[str, ...], threads: int) -> Json:
        systems = {
            s: self.evaluate(name, s, "--model", model, "--bootstrap", 0, threads=threads)[0] for s in sets
        }
        return {
            s: {key: system["scores"][key]["value"] for key in ("break", "mark")}
            for s, system in systems.items()
        }

    def fit(self, run: Run, threads: int, *options: object) -> Path:
        folder, config = self.out / "work" / run.name, self.out / "work" / f"{run.name}.toml"
        preset = self.judou(run.name, "train", "--preset", run.preset, "--print-config")
        if run.sources == ALL_SOURCES:
            # Its development books, so that rescoring is fitted on text that neither model has seen.
            builtin = tomllib.loads(self.judou(run.name, "train", "--preset", "builtin", "--print-config"))
            preset = changed(
                preset, {"corpus": {key: builtin["corpus"][key] for key in ("hold_out", "skip")}}
            )
        config.write_text(changed(preset, run.changes), "utf-8")
        paths = [self.args.raw / source for source in run.sources]
        options = (
            "--config",
            config,
            "--exclude",
            self.args.testsets,
            "--out",
            folder,
            "--overwrite",
            *options,
        )
        self.judou(run.name, "train", *paths, *options, threads=threads)
        return folder

    def train_one(self, run: Run, threads: int) -> Json:
        turn, started = run.share * self.args.minutes, time.monotonic()
        folder = self.fit(run, threads, "--minutes", max(turn - SCORING_MINUTES[run.sets], turn / 2))
        minutes, model = (time.monotonic() - started) / 60, folder / "model.safetensors"
        if run.name == SHIPPED:
            shutil.copy(model, self.out / "lm.safetensors")
            shutil.copy(folder / "lambda.svg", self.out)
        sweep = folder / "lambda.csv"
        return {
            "minutes": round(minutes, 1),
            "threads": threads,
            "info": read_info(model),
            "sweep": sweep.read_text().splitlines() if sweep.exists() else None,
            "sets": self.scores(run.name, model, run.sets, threads),
        }

    def train(self) -> None:
        runs = [run for run in NNLM_RUNS + PROTOCOL_RUNS + ABLATIONS if self.result(run.name) is None]
        runs = [run for run in runs if not self.args.only or run.name in self.args.only]
        runs.sort(key=lambda run: (run.name != SHIPPED, -run.share))
        wide = max(1, self.args.jobs // 3) if any(run.name == SHIPPED for run in runs) else 1

        def start(run: Run) -> None:
            self.attempt(run.name, lambda: self.train_one(run, wide if run.name == SHIPPED else 1))

        with ThreadPoolExecutor(self.args.jobs - wide + 1) as pool:
            list(pool.map(start, runs))

    def rescore(self) -> Json:
        model, threads = self.out / "lm.safetensors", self.args.jobs
        # One step too small to move an int8 weight, and then the usual fitting.
        still = Run("refit", "", "clm1-s", {"train": {"learning_rate": 1e-12, "embedding_rate": 0.0}})
        shutil.copy(self.fit(still, threads, "--from", model, "--steps", 1) / "model.safetensors", model)
        result: Json = {"fitted": read_info(model)["config"]["fitted"], "sets": {}}
        for testset in PROSE_SETS:
            text = re.sub(f"[{MARKS}]", "", (self.args.testsets / f"{testset}.txt").read_text("utf-8"))
            bare = self.out / "work" / "bare.txt"
            bare.write_text(text, "utf-8")
            options: list[object] = []
            speeds = []
            for name, extra in (("alone", []), ("rescored", ["--lm", model])):
                output, started = self.out / "work" / f"{name}.txt", time.monotonic()
                output.write_text(self.judou("rescore", "tag", bare, "--lines", "paragraph", *extra), "utf-8")
                speeds.append(round(len(text.replace("\n", "")) / (time.monotonic() - started)))
                options += ["--predicted", output]
            alone, rescored = self.evaluate("rescore", testset, *options, threads=threads)
            pairs = {key: [alone["scores"][key], rescored["scores"][key]] for key in ("break", "mark")}
            gains = {key: rescored["difference"][key] for key in pairs}
            result["sets"][testset] = {"scores": pairs, "gains": gains, "characters_per_second": speeds}
        return result

    def bert(self) -> Json:
        return {"sets": self.scores("bert", self.args.bert, ("prose",), self.args.jobs)}

    def tables(self) -> dict[str, str]:
        def rows(runs: list[Run], cells: Callable[[Run, Json], list[object]]) -> list[list[object]]:
            done = [(run, result) for run in runs if (result := self.result(run.name))]
            return [[run.label, *budget(result), *cells(run, result)] for run, result in done]

        def split(result: Json, *keys: str) -> list[object]:
            return [result["info"]["scores"].get(f"test split {key}", "") for key in keys]

        def breaks(run: Run, result: Json) -> list[object]:
            bonus = result["info"]["config"].get("fitted", {}).get("length_bonus", "")
            return [str(bonus), *(result["sets"][s]["break"] for s in PROSE_SETS), NNLM_PAPER[run.name]]

        def verse(_: Run, result: Json) -> list[object]:
            return [
                *split(result, "break", "mark", "macro4"),
                *(result["sets"][s]["break"] for s in VERSE_SETS),
            ]

        cost = ["System", "Minutes × cores", "Characters seen"]
        protocol = PROTOCOL_RUNS + [
            Run("bilstm", "BiLSTM baseline, whole poems", ""),
            Run("core", "Core model, whole poems", ""),
            Run("over", "With word memory and over-sampling, whole poems", ""),
        ]
        tables = {
            "nnlm": table([*cost, "λ", *PROSE_SETS, "Paper, sets 1 / 2"], rows(NNLM_RUNS, breaks)),
            "protocol": table(
                [*cost, "Break F1", "Macro F1", "Weighted F1"],
                rows(protocol, lambda _, result: split(result, "break", "macro4", "weighted4")),
            ),
            "ablations": table(
                [*cost, "Break", "Mark", "Macro", "shi break", "ci break"], rows(ABLATIONS, verse)
            ),
        }
        if shipped := self.result(SHIPPED):
            columns = list(zip(*(line.split(",") for line in shipped["sweep"][1:]), strict=True))
            sweep = [
                [name, *map(float, column)]
                for name, column in zip(("Precision", "Recall", "F1"), columns[1:], strict=True)
            ]
            tables["lambda"] = table(["λ", *columns[0]], sweep)
        if rescore := self.result("rescore"):
            header = [
                "Set",
                "Break alone",
                "With `--lm`",
                "Break gain",
                "Mark gain",
                "Characters/s alone",
                "With `--lm`",
            ]
            tables["rescorer"] = table(header, [rescorer_row(*item) for item in rescore["sets"].items()])
        if bert := self.result("bert"):
            tables["bert"] = table(
                ["Set", "Break", "Mark"], [[s, *f1.values()] for s, f1 in bert["sets"].items()]
            )
        return tables

    def write_tables(self) -> None:
        tables = self.tables()
        (self.out / "tables.md").write_text("".join(f"## {k}\n\n{v}\n" for k, v in tables.items()), "utf-8")
        if self.args.page:
            page = self.args.page.read_text("utf-8")
            for name, text in tables.items():
                page = re.sub(rf"(<!-- {name} -->\n)(\|.*\n)*", rf"\g<1>{text}", page)
            self.args.page.write_text(page, "utf-8")


def budget(result: Json) -> list[object]:
    seen = result["info"]["training"][0]["characters_seen"]
    return [f"{result['minutes']} × {result['threads']}", f"{seen / 1e6:.0f}M"]


def rescorer_row(testset: str, result: Json) -> list[object]:
    gains = [
        "{:+.2f} ({:+.2f} to {:+.2f})".format(g["value"], *g["interval"]) for g in result["gains"].values()
    ]
    speeds = [f"{round(speed, -3):,}" for speed in result["characters_per_second"]]
    return [testset, *(f"{score['value']:.2f}" for score in result["scores"]["break"]), *gains, *speeds]


def table(header: list[str], rows: list[list[Any]]) -> str:
    cells = [[f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row] for row in rows]
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *cells])


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("stages", nargs="*", default=["train", "tables"])
    parser.add_argument("--judou", default="judou")
    parser.add_argument("--raw", type=Path, default=Path("data/raw"))
    parser.add_argument("--testsets", type=Path, required=True)
    parser.add_argument("--out", type=Path, default=Path("runs/compare"))
    parser.add_argument("--jobs", type=int, default=2, help="cores to use")
    parser.add_argument("--minutes", type=float, default=14, help="the longest run, scoring included")
    parser.add_argument(
        "--only", action="append", metavar="NAME", help="train this run alone; may be repeated"
    )
    parser.add_argument("--bert", type=Path, default=Path("runs/bert"))
    parser.add_argument("--page", type=Path)
    args = parser.parse_args()
    comparison = Comparison(args)
    stages: dict[str, Callable[[], None]] = {
        "train": comparison.train,
        "rescore": lambda: comparison.attempt("rescore", comparison.rescore),
        "bert": lambda: comparison.attempt("bert", comparison.bert),
        "tables": comparison.write_tables,
    }
    if unknown := set(args.stages) - set(stages):
        parser.error(f"unknown stage: {', '.join(unknown)}")
    for stage in args.stages:
        stages[stage]()
    if comparison.failures:
        raise SystemExit(f"failed: {', '.join(comparison.failures)}")


if __name__ == "__main__":
    main()
