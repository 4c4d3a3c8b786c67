"""Muon: momentum whose update is made nearly orthogonal.

PyTorch's own takes each matrix whole, and an LSTM's is four matrices in one.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

MOMENTUM = 0.95
# The Newton-Schulz iteration published with Muon, which brings singular values near 1 in five rounds.
A, B, C, ROUNDS = 3.4445, -4.7750, 2.0315, 5
# The root mean square of an update at rate 1, which is about AdamW's.
SIZE = 0.2


def orthogonal(matrices: Tensor) -> Tensor:
    """(gates, rows, columns), in and out."""
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonal(matrices.mT).mT
    x: Tensor = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)
    x = x.bfloat16() if x.is_cuda else x
    for _ in range(ROUNDS):
        square = x @ x.mT
        x = A * x + (B * square + C * square @ square) @ x
    return x.float()


class Muon(torch.optim.Optimizer):
    def __init__(self, by_gates: dict[int, Iterable[Tensor]], lr: float, weight_decay: float) -> None:
        """`by_gates` has the weights by the number of matrices into which their rows divide."""
        groups = [{"params": weights, "gates": gates} for gates, weights in by_gates.items()]
        super().__init__(groups, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]  # It takes no closure.
        for group in self.param_groups:
            for weight in group["params"]:
                state = self.state[weight]
                if not state:
                    state["momentum"] = torch.zeros_like(weight)
                nesterov = weight.grad.lerp(state["momentum"].lerp_(weight.grad, 1 - MOMENTUM), MOMENTUM)
                update = orthogonal(nesterov.unflatten(0, (group["gates"], -1)))
                weight.mul_(1 - group["lr"] * group["weight_decay"])
                weight.sub_(update.flatten(0, 1), alpha=group["lr"] * SIZE * max(update.shape[1:]) ** 0.5)
