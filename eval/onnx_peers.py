#!/usr/bin/env python3
"""Writes the files that bench_tag.py times: each built-in network and BERT-base as int8 ONNX."""

import argparse
from pathlib import Path

import torch
from torch import Tensor, nn

from harness import ROOT
from twin import checkpoint, export
from twin.labels import LOGITS

# The peers read texts of this length, so they pay nothing for padding.
WINDOW = 128
BERT_CHARACTERS = 21_128


class Bert(nn.Module):
    """The shape of google-bert/bert-base-chinese with a tagging head, and random weights."""

    def __init__(self) -> None:
        from transformers import BertConfig, BertForTokenClassification  # Slow to import.

        super().__init__()
        config = BertConfig(vocab_size=BERT_CHARACTERS, num_labels=LOGITS, attn_implementation="eager")
        self.bert = BertForTokenClassification(config)

    def forward(self, ids: Tensor) -> Tensor:
        logits: Tensor = self.bert(ids).logits
        return logits


def write(network: nn.Module, inputs: tuple[Tensor, ...], folder: Path, name: str) -> None:
    f32 = folder / f"{name}.onnx"
    export.to_onnx(network, inputs, f32)
    export.quantise(f32, folder / f"{name}.int8.onnx")
    f32.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="+", choices=("fast", "best", "bert"))
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    for name in args.names:
        if name == "bert":
            write(Bert(), (torch.randint(BERT_CHARACTERS, (2, WINDOW)),), args.folder, name)
            continue
        files = ROOT / "checkpoints"
        model = checkpoint.load(files / f"{name}.safetensors", lender=files / "fast.safetensors")
        write(model.network, model.network.sample(2, WINDOW), args.folder, name)


if __name__ == "__main__":
    main()
