#!/usr/bin/env python3
"""Tagging speed of judou, end to end, against the forward pass alone of its peers on the same cores."""

import json
import logging
import statistics
import tempfile
import warnings
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple
from functools import partial
from pathlib import Path

import onnxruntime
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

import harness
from network import CHARACTERS, BertTagger, Sizes, Tagger

WINDOW = 128
BATCHES = (1, 4, 16, 64)
BERT_BATCHES = (1, 4)
POEM = "床前明月光疑是地上霜舉頭望明月低頭思故鄉"
CACHE = harness.ROOT / "target/bench"

# From a batch size to the inputs of a forward pass.
Inputs = Callable[[int], tuple[torch.Tensor, ...]]
# From a number of threads and inputs to a call that runs one forward pass.
Engine = Callable[[int, tuple[torch.Tensor, ...]], Callable[[], object]]


def exported(name: str, build: Callable[[], Tagger | BertTagger]) -> tuple[Path, Path]:
    """The f32 and int8 ONNX files of a network, made on first use."""
    f32, int8 = CACHE / f"{name}.onnx", CACHE / f"{name}.int8.onnx"
    if not int8.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        model = build().eval()
        inputs = model.sample(2)
        names = [f"input{i}" for i in range(len(inputs))]
        axes = {name: {0: "batch"} for name in names}
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(model, inputs, f32, input_names=names, dynamic_axes=axes, dynamo=False)
        unfinished = int8.with_suffix(".partial.onnx")
        logging.disable(logging.WARNING)  # Its advice on preprocessing is for convolutional networks.
        quantize_dynamic(f32, unfinished, ["MatMul", "LSTM"], weight_type=QuantType.QInt8)
        unfinished.rename(int8)
    return f32, int8


def onnx_engine(file: Path, threads: int, inputs: tuple[torch.Tensor, ...]) -> Callable[[], object]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(file, options, ["CPUExecutionProvider"])
    feed = {slot.name: value.numpy() for slot, value in zip(session.get_inputs(), inputs, strict=True)}
    return partial(session.run, None, feed)


def pytorch_engine(model: Tagger, threads: int, inputs: tuple[torch.Tensor, ...]) -> Callable[[], object]:
    def forward() -> object:
        torch.set_num_threads(threads)
        with torch.inference_mode():
            return model(*inputs)

    return forward


def best(
    engine: Engine, inputs: Inputs, batches: Iterable[int], cores: int, seconds: float
) -> tuple[float, str]:
    """The most characters a second over batch sizes and both ways to use the cores, and how."""

    def speed(batch: int, workers: int, seconds: float) -> float:
        forward = engine(cores // workers, inputs(batch))
        with ThreadPoolExecutor(workers) as pool:
            rates = pool.map(harness.calls_per_second, [forward] * workers, [seconds] * workers)
            return batch * WINDOW * sum(rates)

    trials = [(speed(b, w, seconds / 4), b, w) for b in batches for w in {1, cores}]
    _, batch, workers = max(trials)
    how = f"batch {batch}, {'a worker a core' if workers > 1 else 'threads inside the products'}"
    return speed(batch, workers, seconds), how


def peers(sizes: Sizes, text: str, cores: int, seconds: float) -> dict[str, tuple[float, str]]:
    model = Tagger(sizes, WINDOW).eval()
    codes = torch.tensor([ord(c) for c in text[: max(BATCHES) * WINDOW]])

    def inputs(batch: int) -> tuple[torch.Tensor, ...]:
        ids = codes[: batch * WINDOW].view(batch, WINDOW)
        pairs = (ids * 65_599 + ids.roll(1)) % (sizes.pairs + 1)
        return ids % CHARACTERS, pairs, pairs.roll(-1), model.sample(batch)[-1]

    f32, int8 = exported("tagger-" + "-".join(map(str, astuple(sizes))), lambda: model)
    _, bert = exported("bert-base", partial(BertTagger, WINDOW))
    contenders: dict[str, tuple[Engine, Inputs, Iterable[int]]] = {
        "Same network, PyTorch f32": (partial(pytorch_engine, model), inputs, BATCHES),
        "Same network, ONNX Runtime f32": (partial(onnx_engine, f32), inputs, BATCHES),
        "Same network, ONNX Runtime int8": (partial(onnx_engine, int8), inputs, BATCHES),
        "BERT-base, ONNX Runtime int8": (partial(onnx_engine, bert), lambda n: inputs(n)[:1], BERT_BATCHES),
    }
    return {name: best(*contender, cores, seconds) for name, contender in contenders.items()}


def main() -> None:
    options = harness.parser(__doc__)
    options.add_argument("--model", default="builtin", help="the tagger to time")
    options.add_argument("--characters", type=int, default=600_000, help="the length of the text")
    options.add_argument("--seconds", type=float, default=3, help="time for each peer at its best setting")
    options.add_argument("--peak", type=float, help="int8 GOP/s a core, from `cargo bench --bench kernel`")
    args = harness.start(options)
    torch.manual_seed(0)
    sizes = Sizes.of(json.loads(harness.output(args.judou, "info", args.model, "--json"))["config"])
    lines = [harness.bare(line) for line in harness.prose(args.raw, max(args.characters, 64 * WINDOW))]
    text = "".join(lines)

    tag = [args.judou, "tag", "--model", args.model]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "text.txt")
        file.write_text("\n".join(lines), "utf-8")

        def speed(threads: int) -> float:
            runs = (harness.run([*tag, file, "--threads", threads]).seconds for _ in range(3))
            return len(text) / statistics.median(runs)

        ours, alone = speed(args.cores), speed(1)
    poem = statistics.median(harness.run([*tag, "--text", POEM]).seconds for _ in range(21))
    speeds = {"judou": (ours, "end to end")} | peers(sizes, text, args.cores, args.seconds)

    versions = f"PyTorch {torch.__version__}, ONNX Runtime {onnxruntime.__version__}"
    print(f"{harness.machine(args.cores)}; {versions}.")
    print(f"{sizes.layers} layers of {sizes.hidden}; {len(text):,} characters of prose.")
    harness.print_table(
        ["Tagging", "Characters/s", "judou's speed against it", "Setting"],
        ([name, f"{speed:,.0f}", f"{ours / speed:.2f}×", how] for name, (speed, how) in speeds.items()),
    )
    giga = ours * sizes.operations() / 1e9 / args.cores
    share = f", {giga / args.peak:.0%} of the int8 peak" if args.peak else ""
    harness.print_table(
        ["judou", "Measured"],
        [
            ["One thread", f"{alone:,.0f} characters/s"],
            [f"{args.cores} threads against one", f"{ours / alone:.2f}×"],
            ["One poem, from process start to exit", f"{poem * 1000:.1f} ms"],
            ["Weight products", f"{giga:.0f} GOP/s a core{share}"],
        ],
    )


if __name__ == "__main__":
    main()
