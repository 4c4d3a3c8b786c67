"""What a tagger's recurrent layers are given on real text, and how much their gates matter to its answers."""

from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor, nn
from torch.nn import functional

from . import hints, loss
from .checkpoint import Model
from .corpus import Corpus, Tape
from .inputs import inputs
from .network import DIRECTIONS

LANES, WINDOW = 96, 160
HINTED = 0.1
# The tagger knows its training text by heart. Hiding pairs and softening its answers brings the doubt back.
PAIR_DROPOUT, TEMPERATURE = 0.3, 1.3


@dataclass
class Moments:
    """Mean outer products for one direction of a layer."""

    # Of its input, its state and a 1, end to end.
    inputs: Tensor
    # Of the gradient at its gates.
    gradients: Tensor


def unrolled(seen: list[tuple[Tensor, Tensor]], layer: nn.LSTM, x: Tensor, owners: Tensor | None) -> Tensor:
    """A BiLSTM a step at a time. `seen` gets what each direction maps, and its gates."""
    assert owners is not None
    outputs, live = [], owners >= 0
    for suffix, turn in zip(DIRECTIONS, (1, -1), strict=True):
        weight, state_weight, bias, state_bias = (
            layer.get_parameter(f"{kind}_{source}_l0{suffix}")
            for kind in ("weight", "bias")
            for source in ("ih", "hh")
        )
        gates = functional.linear(x, weight, bias + state_bias).requires_grad_()
        gates.retain_grad()
        state = memory = torch.zeros(len(x), layer.hidden_size)
        recurrent, states = state_weight.to(gates.dtype).T, [state]
        for mapped, kept in list(zip(gates.unbind(1), live.unbind(1), strict=True))[::turn]:
            enter, forget, candidate, show = (mapped + state @ recurrent).float().chunk(4, -1)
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
    """The moments of each direction of each recurrent layer. No marks are read, except as hints."""
    characters += -characters % (LANES * WINDOW)
    network, tape = model.network.eval().requires_grad_(False), Tape(corpus, corpus.draw(characters, 1))
    places, found = torch.arange(LANES * WINDOW).view(LANES, WINDOW), dict[int, Moments]()
    for first in range(0, characters, places.numel()):
        batch, seen = tape.cut(places + first), list[tuple[Tensor, Tensor]]()
        given = inputs(batch, hints.draw(batch, HINTED), model.memory, PAIR_DROPOUT)
        with torch.autocast("cpu", torch.bfloat16):
            states = network.states(*given, recur=partial(unrolled, seen))
            torch.autograd.backward(random_slope(network.output(states)[batch.live]))
        for index, (mapped, gates) in enumerate(seen):
            assert gates.grad is not None
            gradients = gates.grad[batch.live]
            # Inputs count for more where the gates matter more.
            stakes = gradients.float().square().sum(1, keepdim=True)
            weighed = (
                functional.pad(mapped[batch.live], (0, 1), value=1)
                * ((1 + stakes / stakes.mean()) / 2).sqrt()
            )
            sums = found.setdefault(index, Moments(torch.zeros(()), torch.zeros(())))
            sums.inputs = sums.inputs + weighed.T @ weighed / characters
            sums.gradients = sums.gradients + (gradients.T @ gradients).float() / characters
    return list(found.values())
