"""The PyTorch twin against the program."""

import json
import statistics
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import onnxruntime
import pytest
import torch

import score
from twin import books, checkpoint, corpus, export, memory, predict
from twin.labels import STOPS
from twin.network import Sizes, Tagger
from twin.train import Recipe, train

# Prose, since the program goes on to correct verse by its rhymes. The last has some of its stops.
TEXTS = [
    "宋人有耕田者田中有株兔走觸株折頸而死因釋其耒而守株冀復得兔兔不可復得而身為宋國笑",
    "楚人有涉江者其劍自舟中墜於水遽契其舟曰是吾劍之所從墜舟止從其所契者入水求之舟已行矣而劍不行求劍若此不亦惑乎",
    "鄭人有欲買履者，先自度其足而置之其坐至之市而忘操之。已得履乃曰吾忘持度反歸取之及反市罷遂不得履",
]
SMALL = Sizes(character_dim=16, hidden=32, head_dim=8, layers=1, heads=2, radius=8, pair_dim=8, pairs=256)
BRIEF = Recipe(
    best=replace(SMALL, layers=2, decoder_layers=1),
    fast=SMALL,
    counts=8192,
    steps=320,
    heads=(0.02, 0.02),
    lanes=8,
    window=48,
    warmup_steps=4,
)


def run(*command: str | Path, text: str = "") -> str:
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def assert_agreement(judou: Path, name: str | Path, model: checkpoint.Model) -> None:
    """Each stop that the program writes, and its runner-up, has the probability that the twin gives it."""
    ids = dict(model.vocabulary.tolist())
    characters, gaps = zip(*map(score.split, TEXTS), strict=True)
    length = torch.tensor([len(text) for text in characters])
    unused = torch.zeros_like(length)
    passages = corpus.Passages(length, unused, unused, unused + memory.WHOLE, unused, unused, unused)
    labels = [STOPS.index(gap) + 1 if gap else 0 for text in gaps for gap in text[1:]]
    texts = corpus.Corpus(
        torch.tensor([ids.get(ord(c), 1) for c in "".join(characters)]), torch.tensor(labels), passages
    )
    twin = predict.stop_probabilities(model, texts, show_labels=True).split(length.tolist())

    options = ["--marks", "stops", "--lines", "paragraph", "--format", "jsonl"]
    records = run(judou, "tag", "--model", name, *options, text="\n".join(TEXTS)).splitlines()
    start, differences = 0, []
    for text, rows, record in zip(TEXTS, twin, records, strict=True):
        for mark in json.loads(record)["marks"]:
            row = rows[len(score.split(text[: mark["char"] - start])[0]) - 1]
            for stop, key in ((mark["mark"], "confidence"), (mark["runner_up"], "runner_up_confidence")):
                own = row[STOPS.index(stop) + 1 if stop else 0].item()
                differences.append(abs(own - mark[key]))
        start += len(text) + 1
    assert len(differences) > 4 * len(TEXTS)
    # The program rounds its activations to eight bits, which moves a probability near a half the most.
    assert statistics.mean(differences) < 0.02 and max(differences) < 0.12


@pytest.mark.parametrize("name", ["fast", "best"])
def test_it_agrees_with_the_program_on_the_built_in_models(judou: Path, root: Path, name: str) -> None:
    folder = root / "checkpoints"
    model = checkpoint.load(folder / f"{name}.safetensors", lender=folder / "fast.safetensors")
    assert_agreement(judou, name, model)


def test_a_flipped_bit_is_noticed(root: Path, tmp_path: Path) -> None:
    data = bytearray((root / "checkpoints/fast.safetensors").read_bytes())
    data[len(data) // 2] ^= 1
    (tmp_path / "damaged").write_bytes(data)
    with pytest.raises(ValueError, match="checksum"):
        checkpoint.load(tmp_path / "damaged")


@pytest.fixture
def exported(judou: Path, root: Path, tmp_path: Path) -> Path:
    run(judou, "train", root / "data/sample", "--export", tmp_path / "corpus")
    return tmp_path / "corpus"


def test_it_trains_models_that_the_program_finishes_and_runs(
    judou: Path, root: Path, exported: Path, tmp_path: Path
) -> None:
    data = corpus.load(exported, None, torch.device("cpu"))
    train(data, BRIEF, tmp_path)
    for name in ("best", "fast"):
        file = tmp_path / f"{name}.safetensors"
        model = checkpoint.load(file)
        assert_agreement(judou, file, model)
        whole = replace(data.training.passages, fold=data.training.passages.fold * 0 + memory.WHOLE)
        assert predict.scores(model, replace(data.training, passages=whole))["prose"][0] > 50
    run(judou, "train", root / "data/sample", "--from", file, "--steps", "0", "--out", tmp_path / "finished")


def test_a_factored_tagger_is_smaller_and_means_the_same_to_all_who_read_it(
    judou: Path, root: Path, exported: Path, tmp_path: Path
) -> None:
    source, file = root / "checkpoints/fast.safetensors", tmp_path / "factored.safetensors"
    command = [
        sys.executable,
        "-m",
        "twin.factor",
        source,
        exported,
        file,
        "--characters",
        "1",
        "--price",
        "20",
    ]
    subprocess.run(command, cwd=root / "eval", check=True)
    model, info = checkpoint.load(file), checkpoint.read(file)[0]
    assert info["parameters"] < checkpoint.read(source)[0]["parameters"] - 500_000
    assert_agreement(judou, file, model)
    assert run(judou, "tag", "--model", file, text="白日依山盡黃河入海流") == "白日依山盡，黃河入海流。"


def test_a_table_chooses_and_weighs_the_books(exported: Path, tmp_path: Path) -> None:
    table = tmp_path / "books.tsv"
    table.write_text("folder\tuse\tprose\tshi\tci\tqu\tbooks\nsample\ttrain\t1.5\t\t\t\tprose\n", "utf-8")
    data = corpus.load(exported, books.read(table), torch.device("cpu"))
    passages = data.training.passages
    assert (set(passages.genre.tolist()), set(passages.weight.tolist())) == ({0}, {1.5})
    assert data.unlisted and all(name.startswith("sample/verse") for name in data.unlisted)


def test_onnx_runs_the_same_network_on_any_number_of_lanes(tmp_path: Path) -> None:
    torch.manual_seed(0)
    network = Tagger(BRIEF.best, characters=100)
    f32, int8 = tmp_path / "f32.onnx", tmp_path / "int8.onnx"
    export.to_onnx(network, network.sample(2, 24), f32)
    export.quantise(f32, int8)
    given = network.sample(3, 24)
    for file, tolerance in ((f32, 1e-4), (int8, 0.03)):
        feed = {f"input{index}": tensor.numpy() for index, tensor in enumerate(given)}
        logits = torch.from_numpy(onnxruntime.InferenceSession(file).run(None, feed)[0])
        torch.testing.assert_close(logits, network(*given), atol=tolerance, rtol=0)
