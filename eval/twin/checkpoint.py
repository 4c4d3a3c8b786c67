"""judou's model files: safetensors with int8 weights, and one unit for each output or table row."""

import json
import zlib
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

import safetensors.torch
import torch
from torch import Tensor

from .labels import STOPS
from .memory import BUCKET, WHOLE, Memory
from .network import Sizes, Tagger

NEWEST_FORMAT = 3
NARROW = 63
# Added to the name of a factored map, this names the map that comes before it.
NARROWING = ".narrowing"
# These maps keep all eight bits. The others have seven, which lets more processors multiply them quickly.
EIGHT_BIT = ("encoder0.0", "encoder0.2", "output.0")


class Affine(NamedTuple):
    # (outputs, inputs)
    weight: Tensor
    bias: Tensor


@dataclass(frozen=True)
class Model:
    network: Tagger
    memory: Memory
    # (glyphs, 2): a code point and its id.
    vocabulary: Tensor


def read(path: Path) -> tuple[dict[str, Any], dict[str, Tensor]]:
    """The header and the tensors of any file that judou wrote."""
    data = path.read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    tensors, index = safetensors.torch.load(data), json.loads(data[8:start])
    header = json.loads(index["__metadata__"]["judou"])
    if header["format_version"] > NEWEST_FORMAT:
        raise ValueError(f"{path} was saved by a newer judou")
    if "checksum" in index:
        low, high = (start + offset for offset in index["checksum"]["data_offsets"])
        if zlib.crc32(data[high:], zlib.crc32(data[:low])) != int.from_bytes(data[low:high], "little"):
            raise ValueError(f"{path} does not match its checksum")
    return header["info"], tensors


def maps(network: Tagger) -> Iterator[tuple[str, Tensor, Tensor]]:
    """The stored name, the weights (outputs, inputs) and the bias of each affine map."""
    for stack, layers in (("encoder", network.encoder), ("decoder", network.decoder)):
        for index, layer in enumerate(layers):
            for part, name in enumerate(("ih_l0", "hh_l0", "ih_l0_reverse", "hh_l0_reverse")):
                weight, bias = (layer.get_parameter(f"{kind}_{name}") for kind in ("weight", "bias"))
                yield f"{stack}{index}.{part}", weight, bias
    attention = network.attention
    yield "attention.qkv.0", attention.qkv.weight, attention.qkv.bias
    positions = attention.positions.view(-1)
    yield "attention.positions.0", positions.new_zeros(len(positions), 0), positions
    yield "attention.merge.0", attention.merge.weight, attention.merge.bias
    yield "output.0", network.output.weight, network.output.bias


def tables(network: Tagger) -> dict[str, Tensor]:
    return {"characters": network.characters.weight, "pairs": network.pairs.weight[:-1]}


def affine(stored: dict[str, Tensor], name: str) -> Affine:
    return Affine((stored[f"{name}.weight"] * stored[f"{name}.unit"]).T, stored[f"{name}.bias"])


def read_whole(path: Path, lender: Path | None) -> tuple[dict[str, Any], dict[str, Tensor]]:
    """Tensors that `path` lacks come from `lender`, as best.safetensors borrows from fast.safetensors."""
    info, own = read(path)
    lent = read(lender)[1] if lender else {}
    return info, {name: tensor for name, tensor in (lent | own).items() if name != "checksum"}


def load(path: Path, lender: Path | None = None) -> Model:
    info, stored = read_whole(path, lender)
    if info["kind"] != "tagger":
        raise ValueError(f"{path} is not a tagger")
    if "memory.counts" not in stored:
        raise ValueError(f"{path} borrows tensors from another file; name that as its lender")
    return assemble(info, stored)


@torch.no_grad()
def assemble(info: dict[str, Any], stored: dict[str, Tensor]) -> Model:
    """Factored maps are multiplied out."""
    sizes = Sizes.of(info["config"] | {"pairs": len(stored["memory.pairs"])})
    network = Tagger(sizes, len(stored["characters.weight"])).eval()
    for name, table in tables(network).items():
        table.copy_(stored[f"{name}.weight"] * stored[f"{name}.unit"][:, None])
    for name, weight, bias in maps(network):
        whole = affine(stored, name)
        if f"{name}{NARROWING}.bias" in stored:
            first = affine(stored, name + NARROWING)
            whole = Affine(whole.weight @ first.weight, whole.weight @ first.bias + whole.bias)
        weight.copy_(whole.weight)
        bias.copy_(whole.bias)
    counts, pairs = (stored[f"memory.{name}"].long().view(-1, BUCKET) for name in ("counts", "pairs"))
    return Model(network, Memory(counts[None], pairs), stored["vocabulary"])


def rounded(rows: Tensor, limit: int) -> tuple[Tensor, Tensor]:
    """Whole numbers within ± `limit`, and the unit of each row."""
    unit = torch.nn.functional.pad(rows.abs(), (0, 1), value=1e-12).amax(1) / limit
    return (rows / unit[:, None]).round().to(torch.int8), unit


def limit(name: str) -> int:
    return 127 if name in EIGHT_BIT else NARROW


def map_tensors(name: str, values: Affine) -> dict[str, Tensor]:
    whole, unit = rounded(values.weight.float(), limit(name))
    return {f"{name}.weight": whole.T, f"{name}.unit": unit, f"{name}.bias": values.bias.float()}


@torch.no_grad()
def save(model: Model, record: dict[str, Any], path: Path) -> None:
    """`judou train --from PATH --steps 0` adds what is fitted on development text."""
    counts = model.memory.counts[WHOLE].flatten()
    stored = {
        "vocabulary": model.vocabulary,
        "memory.counts": counts.cpu().to(torch.uint32),
        "memory.pairs": model.memory.pairs.flatten().cpu().to(torch.uint32),
    }
    for name, table in tables(model.network).items():
        stored[f"{name}.weight"], stored[f"{name}.unit"] = rounded(table, 127)
    for name, weight, bias in maps(model.network):
        stored |= map_tensors(name, Affine(weight, bias))
    config = asdict(model.network.sizes) | {"counts": len(counts), "patterns": True, "attention": "local"}
    info = {"kind": "tagger", "config": config, "marks": STOPS + "「」『』《》", "training": [record]}
    write(info, stored, path)


def write(info: dict[str, Any], stored: dict[str, Tensor], path: Path) -> None:
    """Writes format 1, which needs no checksum."""
    header = {"judou": json.dumps({"format_version": 1, "info": info})}
    copies = {name: tensor.cpu().contiguous().clone() for name, tensor in stored.items()}
    safetensors.torch.save_file(copies, path, header)
