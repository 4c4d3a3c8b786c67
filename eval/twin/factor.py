"""Makes a trained tagger faster by giving its recurrent layers' maps a lower rank.

A map of rank r is two smaller ones: from its inputs to r numbers, and from those to its outputs. The r
directions kept are those that move the tagger's answers most, as measured on real text. No marks are read.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from . import hints, loss
from .checkpoint import NARROW, Affine, Model, rounded
from .corpus import Corpus, Tape
from .inputs import inputs
from .network import DIRECTIONS

LANES, WINDOW = 96, 160
HINTED = 0.1
# The tagger knows its training text by heart. Hiding pairs and softening its answers brings the doubt back.
PAIR_DROPOUT, TEMPERATURE = 0.3, 1.3
# Added to the diagonals, as a share of their means, for what the sample did not show.
INPUT_DAMPING, OUTPUT_DAMPING = 1e-3, 0.03
# The program multiplies this many outputs at once.
RANK_STEP = 32


@dataclass
class Moments:
    """Sums over characters of outer products: a map's input with a 1 appended, and its output's gradient."""

    inputs: Tensor
    gradients: Tensor


def unrolled(layer: nn.LSTM, x: Tensor, live: Tensor, seen: list[tuple[Tensor, Tensor]]) -> Tensor:
    """A BiLSTM a step at a time. `seen` gets what each direction maps, and its gates, which keep their gradient."""
    outputs = []
    for suffix, turn in zip(DIRECTIONS, (1, -1), strict=True):
        weight, state_weight, bias, state_bias = (
            layer.get_parameter(f"{kind}_{source}_l0{suffix}")
            for kind in ("weight", "bias")
            for source in ("ih", "hh")
        )
        gates = functional.linear(x, weight, bias + state_bias).requires_grad_()
        gates.retain_grad()
        state = memory = torch.zeros(len(x), layer.hidden_size)
        state_weight, states = state_weight.to(gates.dtype), [state]
        for mapped, kept in list(zip(gates.unbind(1), live.unbind(1), strict=True))[::turn]:
            enter, forget, candidate, show = (mapped + state @ state_weight.T).float().chunk(4, -1)
            memory = (forget.sigmoid() * memory + enter.sigmoid() * candidate.tanh()) * kept[:, None]
            state = show.sigmoid() * memory.tanh()
            states.append(state)
        seen.append((torch.cat([x, torch.stack(states[:-1][::turn], 1)], -1).detach(), gates))
        outputs.append(torch.stack(states[1:][::turn], 1))
    return torch.cat(outputs, -1)


def random_slope(logits: Tensor) -> Tensor:
    """A number whose gradient has the Fisher information of the answers as its variance."""
    weighed = (logs * (logs.detach() / 2).exp() for logs in loss.choices(logits / TEMPERATURE))
    return torch.stack([(logs * torch.randn_like(logs).sign()).sum() for logs in weighed]).sum()


def measure(model: Model, corpus: Corpus, characters: int) -> list[Moments]:
    """The moments of each map of each recurrent layer, in the order in which they are stored."""
    network, tape = model.network.eval().requires_grad_(False), Tape(corpus, corpus.draw(characters, 1))
    places, found = torch.arange(LANES * WINDOW).view(LANES, WINDOW), dict[int, Moments]()
    for first in range(0, characters, places.numel()):
        batch, seen = tape.cut(places + first), list[tuple[Tensor, Tensor]]()
        ids, pairs, features, owners = inputs(batch, hints.draw(batch, HINTED), model.memory, PAIR_DROPOUT)
        with torch.autocast("cpu", torch.bfloat16):
            states = network.states(
                ids, pairs, features, owners, lambda layer, x, _: unrolled(layer, x, batch.live, seen)
            )
            torch.autograd.backward(random_slope(network.output(states)[batch.live]))
        for index, (given, gates) in enumerate(seen):
            assert gates.grad is not None
            gradients = gates.grad[batch.live]
            # Inputs count for more where the gates matter more.
            stakes = gradients.float().square().sum(1, keepdim=True)
            weighed = functional.pad(given[batch.live], (0, 1), value=1) * ((1 + stakes / stakes.mean()) / 2).sqrt()
            sums = found.setdefault(index, Moments(torch.zeros(()), torch.zeros(())))
            sums.inputs = sums.inputs + weighed.T @ weighed / characters
            sums.gradients = sums.gradients + (gradients.T @ gradients).float() / characters
    return list(found.values())


def damped(moments: Tensor, share: float) -> Tensor:
    return moments + share * moments.diagonal().mean() * torch.eye(len(moments), dtype=moments.dtype)


class Spectrum:
    """A map's input directions, in the order of their worth."""

    def __init__(self, whole: Affine, moments: Moments) -> None:
        self.weight, self.bias = (part.double() for part in whole)
        sums = moments.inputs.double()
        self.mean = sums[-1, :-1] / sums[-1, -1]
        self.spread = damped(sums[:-1, :-1] - sums[-1, -1] * self.mean.outer(self.mean), INPUT_DAMPING)
        self.root = torch.linalg.cholesky(self.spread)
        whitened = self.weight @ self.root
        stakes = whitened.T @ damped(moments.gradients.double(), OUTPUT_DAMPING) @ whitened
        worth, directions = torch.linalg.eigh(stakes / 2)
        # What dropping each direction adds to the divergence from the whole tagger, for each character.
        self.worth, self.directions = worth.flip(0), directions.flip(1)

    def rank_at(self, price: float) -> int | None:
        """The best rank if a weight costs so much divergence, or None if the map is best left whole."""
        outputs, width = self.weight.shape
        costs = {r: float(self.worth[r:].sum()) + price * r * (width + outputs) for r in range(RANK_STEP, width, RANK_STEP)}
        return min((rank for rank in costs if costs[rank] < price * width * outputs), key=lambda rank: costs[rank], default=None)

    def factors(self, rank: int) -> tuple[Affine, Affine]:
        """The two maps. The second is fitted to the first as it will be rounded."""
        narrow = torch.linalg.solve_triangular(self.root.T, self.directions[:, :rank], upper=True).T
        # Rounding costs least if the two share each direction's worth, and a rotation evens out their sizes.
        rotation = torch.linalg.qr(torch.randn(rank, rank, dtype=torch.float64)).Q
        narrow = as_stored(rotation @ (narrow * (self.worth[:rank, None] / self.worth[0]) ** 0.25), self.spread)
        spread = narrow @ self.spread @ narrow.T
        wide = as_stored(torch.linalg.solve(spread, narrow @ self.spread @ self.weight.T).T, spread)
        first, second = (narrow, -narrow @ self.mean), (wide, self.bias + self.weight @ self.mean)
        return Affine(first[0].float(), first[1].float()), Affine(second[0].float(), second[1].float())


def as_stored(weight: Tensor, spread: Tensor) -> Tensor:
    """Rounds to seven bits an input at a time, and lets later inputs make up for each error (GPTQ)."""
    weight, unit = weight.clone(), rounded(weight, NARROW)[1]
    is_largest = weight.abs() == weight.abs().amax(1, keepdim=True)
    # The largest weight of a row keeps its place, so that saving finds the same unit.
    largest = (weight.sign() * NARROW * unit[:, None]) * is_largest
    shares = torch.linalg.cholesky(torch.linalg.inv(spread), upper=True)
    for at in range(weight.shape[1]):
        nearest = (weight[:, at] / unit).round().clamp(-NARROW, NARROW) * unit
        stored = torch.where(is_largest[:, at], largest[:, at], nearest)
        weight[:, at:] -= (weight[:, at] - stored).outer(shares[at, at:] / shares[at, at])
    return weight
