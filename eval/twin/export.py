"""Networks as ONNX files."""

import logging
import warnings
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn


def to_onnx(network: nn.Module, inputs: tuple[Tensor, ...], file: Path) -> None:
    """Writes `network` in f32, for any number of lanes of the window that `inputs` have."""
    names = [f"input{index}" for index in range(len(inputs))]
    axes = {name: {0: "lanes"} for name in names}
    # The tracing exporter keeps a BiLSTM as one operator, which ONNX Runtime can quantise.
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(network.eval(), inputs, file, input_names=names, dynamic_axes=axes, dynamo=False)


def quantise(f32: Path, int8: Path) -> None:
    """Writes a copy whose weight products are in int8. An interrupted call leaves no `int8`."""
    unfinished = int8.with_suffix(".partial.onnx")
    logging.disable(logging.WARNING)  # Its advice on preprocessing is for convolutional networks.
    quantize_dynamic(f32, unfinished, ["MatMul", "LSTM"], weight_type=QuantType.QInt8)
    logging.disable(logging.NOTSET)
    unfinished.replace(int8)
