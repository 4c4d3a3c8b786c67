#!/usr/bin/env python3
"""Tagging speed of judou, from start to exit, against the forward pass alone of ONNX Runtime in int8."""

import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path

import numpy
import onnxruntime

import harness

CACHE = harness.ROOT / "target/bench"
POEM = "床前明月光疑是地上霜舉頭望明月低頭思故鄉"
# The compiler flags of hide_cpuid.c.
INSTRUCTIONS = {"avx-vnni": ["-DKEEP_VNNI"], "avx2": []}
BATCHES = {"fast": (4, 16, 64), "best": (4, 16), "bert": (1, 4)}
# Every peer has at least this many rows in each table of embeddings.
IDS = 13_000
# judou's model and the peer's network.
RACES = {
    "fast": ("fast", "fast"),
    "best": ("best", "best"),
    "bert": ("best", "bert"),
}

# A call that returns characters a second.
Timer = Callable[[], float]


def hold_to(instructions: str) -> None:
    """Starts this script again, so that it and its children see no newer instructions."""
    shim = CACHE / f"{instructions}.so"
    if os.environ.get("LD_PRELOAD") != str(shim):
        source = harness.ROOT / "eval/hide_cpuid.c"
        subprocess.run(
            ["cc", "-shared", "-fPIC", *INSTRUCTIONS[instructions], source, "-o", shim], check=True
        )
        os.execve(sys.executable, [sys.executable, *sys.argv], os.environ | {"LD_PRELOAD": str(shim)})


def exported(network: str) -> Path:
    file = CACHE / f"{network}.int8.onnx"
    if not file.exists():
        subprocess.run([sys.executable, harness.ROOT / "eval/onnx_peers.py", CACHE, network], check=True)
    return file


@cache
def peer(network: str, cores: int, seconds: float) -> Timer:
    """The network at its best batch size, with a worker a core or with threads inside its products."""
    random = numpy.random.default_rng(0)

    @cache
    def session(threads: int) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = threads, 3
        return onnxruntime.InferenceSession(exported(network), options, ["CPUExecutionProvider"])

    def speed(batch: int, workers: int, seconds: float) -> float:
        engine, feed = session(cores // workers), {}
        for slot in engine.get_inputs():
            draws = random.random([batch, *slot.shape[1:]], numpy.float32)
            # Ids follow Zipf's law, as those of real text do.
            feed[slot.name] = (IDS**draws).astype(numpy.int64) if "int64" in slot.type else draws
        forward, window = partial(engine.run, None, feed), int(engine.get_inputs()[0].shape[1])
        with ThreadPoolExecutor(workers) as pool:
            rates = pool.map(harness.calls_per_second, [forward] * workers, [seconds] * workers)
            return batch * window * sum(rates)

    settings = [(batch, workers) for batch in BATCHES[network] for workers in {1, cores}]
    batch, workers = max(settings, key=lambda setting: speed(setting[0], setting[1], seconds / 5))
    return partial(speed, batch, workers, seconds)


def own(judou: Path, model: str, lines: list[str], cores: int, seconds: float) -> Timer:
    """`judou tag` on as many of `lines` as take about `seconds`."""

    def speed(characters: float) -> float:
        text = "\n".join(lines)[: int(characters)]
        with tempfile.NamedTemporaryFile(suffix=".txt") as file:
            Path(file.name).write_text(text, "utf-8")
            command = [judou, "tag", "--model", model, "--lines", "paragraph", "--threads", cores, file.name]
            return len(text.replace("\n", "")) / harness.run(command).seconds

    return partial(speed, seconds * speed(20_000))


def race(name: str, first: Timer, second: Timer, rounds: int) -> list[str]:
    """The two take turns, so that a change in the machine's load falls on both."""
    pairs = [(first(), second()) for _ in range(rounds)]
    ratios = sorted(a / b for a, b in pairs)
    speeds = [f"{statistics.median(side):,.0f}" for side in zip(*pairs, strict=True)]
    return [name, *speeds, f"{statistics.median(ratios):.2f}×", f"{ratios[0]:.2f} to {ratios[-1]:.2f}"]


def main() -> None:
    options = harness.parser(__doc__)
    names = [*RACES, "shi", "poem"]
    options.add_argument("--only", nargs="+", choices=names, default=names, help="what to time")
    options.add_argument("--instructions", choices=INSTRUCTIONS, help="hold both sides to these")
    options.add_argument("--seconds", type=float, default=3, help="the length of one turn")
    options.add_argument("--rounds", type=int, default=5, help="turns for each side")
    args = harness.start(options)
    CACHE.mkdir(parents=True, exist_ok=True)
    if args.instructions:
        hold_to(args.instructions)
    enough = int(200_000 * args.cores * args.seconds)
    prose = [harness.bare(line) for line in harness.prose(args.raw, enough)]
    tag = partial(own, args.judou, cores=args.cores, seconds=args.seconds)

    def contenders(name: str) -> tuple[Timer, Timer]:
        if name == "shi":
            poems = harness.shi(args.raw, enough)
            return tag("best", poems), tag("fast", poems)
        model, network = RACES[name]
        rival = peer(network, args.cores, args.seconds)
        return tag(model, prose), rival

    print(f"{harness.machine(args.cores)}; ONNX Runtime {onnxruntime.__version__}.")
    harness.print_table(
        ["Race", "judou, characters/s", "The peer (for shi, fast)", "Ratio", "Its range"],
        (race(name, *contenders(name), args.rounds) for name in args.only if name != "poem"),
    )
    if "poem" in args.only:
        poem = statistics.median(harness.run([args.judou, "tag", "--text", POEM]).seconds for _ in range(31))
        print(f"\nOne poem, from start to exit: {poem * 1000:.1f} ms")


if __name__ == "__main__":
    main()
