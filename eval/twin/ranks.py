"""A lower rank for the map from a recurrent layer's state to its gates.

A map of rank r is two smaller ones: a narrowing from the state to r numbers, and a map from those to the
gates. The r directions kept are those that move the tagger's answers most. The layer's input tells much
of what the state does, so the state keeps only the rest, and the input's map is fitted again to make up.
"""

import torch
from torch import Tensor

from .checkpoint import NARROWING, Affine, limit, map_tensors, rounded
from .moments import Moments

# Added to the diagonals, in proportion, for what the sample did not show.
INPUT_DAMPING, GATE_DAMPING = 1e-3, 0.05
# The program works out this many outputs at once.
RANK_STEP = 32


class Direction:
    """One direction of a layer. Its vectors hold the input and then the state."""

    def __init__(self, maps: list[Affine], moments: Moments) -> None:
        self.weight = torch.cat([own.weight for own in maps], 1).double()
        self.bias = (maps[0].bias + maps[1].bias).double()
        sums, gradients = moments.inputs.double(), moments.gradients.double()
        self.mean = sums[-1, :-1] / sums[-1, -1]
        spread = sums[:-1, :-1] - sums[-1, -1] * self.mean.outer(self.mean)
        self.spread = spread + INPUT_DAMPING * torch.diag(spread.diag() + 0.1 * spread.diag().mean())
        self.width = width = maps[0].weight.shape[1]

        of_input, shared = self.spread[:width, :width], self.spread[:width, width:]
        root = torch.linalg.cholesky(
            self.spread[width:, width:] - shared.T @ torch.linalg.solve(of_input, shared)
        )
        gradients = gradients + GATE_DAMPING * gradients.diag().mean() * torch.eye(len(gradients))
        whitened = self.weight[:, width:] @ root
        worth, directions = torch.linalg.eigh(whitened.T @ gradients @ whitened / 2)
        # The rows that a narrowing could have, and what each saves in divergence of the answers.
        self.rows = torch.linalg.solve_triangular(root.T, directions.flip(1), upper=True).T
        self.worth = worth.flip(0)

    def tensors(self, names: list[str], rank: int) -> dict[str, Tensor]:
        """The maps as they are stored. The others are fitted to the narrowing as it is rounded."""
        width, narrowing_name = self.width, names[1] + NARROWING
        # Rounding costs least if both factors share each row's worth, and a rotation evens the rows out.
        rotation = torch.linalg.qr(torch.randn(rank, rank).double()).Q
        narrowing = rotation @ (self.rows[:rank] * (self.worth[:rank, None] / self.worth[0]) ** 0.25)
        narrowing = as_stored(narrowing, self.spread[width:, width:], narrowing_name)

        picks = torch.eye(len(self.spread)).double()
        kept = torch.cat([picks[:width], narrowing @ picks[width:]])
        spread = kept @ self.spread @ kept.T
        fitted = torch.linalg.solve(spread, kept @ self.spread @ self.weight.T).T
        of_input = as_stored(fitted[:, :width], spread[:width, :width], names[0])
        of_state = as_stored(fitted[:, width:], spread[width:, width:], names[1])
        return (
            map_tensors(names[0], Affine(of_input, self.bias - of_input @ self.mean[:width]))
            | map_tensors(narrowing_name, Affine(narrowing, -narrowing @ self.mean[width:]))
            | map_tensors(names[1], Affine(of_state, self.weight @ self.mean))
        )


def best_rank(layer: list[Direction], price: float) -> int | None:
    """If each weight costs `price` in divergence. None leaves the maps whole.

    The directions get one rank, since a lone text waits for the slower.
    """
    worth = torch.stack([direction.worth for direction in layer]).mean(0)
    gates, hidden = len(layer[0].weight), len(worth)
    costs: dict[int | None, float] = {None: price * hidden * gates}
    for rank in range(RANK_STEP, hidden, RANK_STEP):
        costs[rank] = float(worth[rank:].sum()) + price * rank * (hidden + gates)
    return min(costs, key=lambda rank: costs[rank])


def as_stored(weight: Tensor, spread: Tensor, name: str) -> Tensor:
    """Rounds an input at a time, and lets the later inputs make up for each error (GPTQ)."""
    unit = rounded(weight, limit(name))[1]
    # The largest weight of a row stays as it is, so that saving finds the same unit.
    is_top, before = weight.abs() == weight.abs().amax(1, keepdim=True), weight
    weight, shares = weight.clone(), torch.linalg.cholesky(torch.linalg.inv(spread), upper=True)
    for at in range(weight.shape[1]):
        nearest = (weight[:, at] / unit).round().clamp(-limit(name), limit(name)) * unit
        error = weight[:, at] - torch.where(is_top[:, at], before[:, at], nearest)
        weight[:, at:] -= error.outer(shares[at, at:] / shares[at, at])
    return weight
