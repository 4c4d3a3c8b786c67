"""Trains a large tagger, and in the same batches a small one that learns from it."""

from dataclasses import dataclass, replace
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from . import checkpoint, hints, loss, memory, predict
from .corpus import Batch, Export, Tape
from .inputs import inputs
from .labels import STOP
from .muon import Muon
from .network import Sizes, Tagger, initialise

# The id of a character that the model does not know.
UNSEEN = 1
GUESS_WIDTH = 256
REPORTS = 16


@dataclass(frozen=True)
class Recipe:
    """The defaults are those of the built-in models."""

    best: Sizes = Sizes(character_dim=256, hidden=384, head_dim=64, decoder_layers=3)
    fast: Sizes = Sizes(character_dim=128, hidden=256, head_dim=32)
    counts: int = 3_200_000
    seed: int = 0
    steps: int = 8805
    lanes: int = 768
    window: int = 256
    warmup_steps: int = 100
    # Learning rates, each with its weight decay. That of the pairs forgets a rare one within an epoch.
    matrices: tuple[float, float] = (0.005, 0.12)
    characters: tuple[float, float] = (0.02, 0.01)
    pairs: tuple[float, float] = (0.02, 0.1)
    heads: tuple[float, float] = (0.003, 0.02)
    clip: float = 0.5
    # `fast` has no dropout of its own.
    dropout: float = 0.12
    pair_dropout: float = 0.3
    # The share of passages that show some of their marks.
    hinted: float = 0.15
    # How much oftener a passage rich in rare marks is drawn.
    boost: float = 1.5
    # The share of characters hidden, and the weight of the loss for guessing them.
    hidden: float = 0.08
    guessing: float = 0.1
    # The weight of `fast`'s loss, and the share of it that is on `best`'s probabilities.
    student: float = 0.5
    taught: float = 0.8

    def rate(self, step: int) -> float:
        """Warms up, stays level until 30% of the run, then falls in a line nearly to zero."""
        return min((step + 1) / self.warmup_steps, 1, (1.005 - step / self.steps) / 0.7)

    def hiding(self, step: int) -> float:
        """Hiding fades near the end, since real text hides nothing."""
        return min(1, max(0.12, (0.95 - step / self.steps) * 4))


class Pair(nn.Module):
    """Both networks, which share their pair embeddings, and the head that guesses hidden characters."""

    def __init__(self, recipe: Recipe, characters: int) -> None:
        super().__init__()
        self.recipe = recipe
        self.best = Tagger(recipe.best, characters, recipe.dropout)
        self.fast = Tagger(recipe.fast, characters)
        self.fast.pairs = self.best.pairs
        self.narrow = nn.Linear(2 * recipe.best.hidden, GUESS_WIDTH)
        self.guess = nn.Linear(GUESS_WIDTH, characters)
        initialise(self.narrow)
        initialise(self.guess, gain=0.3)

    def forward(self, batch: Batch, words: memory.Memory, hiding: float) -> Tensor:
        recipe, device = self.recipe, batch.ids.device
        # Every lane has the same number of spots, so that no shape waits on the device.
        lanes = torch.arange(recipe.lanes, device=device)[:, None]
        shape = (recipe.lanes, max(1, round(recipe.hidden * recipe.window)))
        spots = lanes, torch.randint(recipe.window, shape, device=device)
        hidden = (torch.rand(shape, device=device) < hiding) & batch.live[spots]
        times_hidden = torch.zeros_like(batch.ids).index_put(spots, hidden.long(), accumulate=True)
        seen = replace(batch, ids=batch.ids.masked_fill(times_hidden > 0, UNSEEN))
        hinted = hints.draw(batch, recipe.hinted)
        given = inputs(seen, hinted, words, recipe.pair_dropout)

        states = self.best.states(*given)
        best, fast = self.best.output(states), self.fast(*given)
        guesses = self.guess(functional.layer_norm(self.narrow(states[spots]), (GUESS_WIDTH,)))
        missed = functional.cross_entropy(guesses.flatten(0, 1), batch.ids[spots].flatten(), reduction="none")
        from_teacher = loss.against_teacher(fast, batch, hinted.shown, best)
        from_editor = loss.against_editor(fast, batch, hinted.shown)
        return (
            loss.against_editor(best, batch, hinted.shown)
            + recipe.guessing * (missed * hidden.flatten()).mean()
            + recipe.student * (recipe.taught * from_teacher + (1 - recipe.taught) * from_editor)
        )

    def optimisers(self) -> list[torch.optim.Optimizer]:
        """Muon for the inner matrices, a gate at a time, and AdamW for the rest."""
        recipe, networks = self.recipe, (self.best, self.fast)
        gated = [w for n in networks for layer in n.layers for w in layer.parameters() if w.dim() == 2]
        plain = [layer.weight for n in networks for layer in (n.attention.qkv, n.attention.merge)]
        muon = Muon({4: gated, 1: [*plain, self.narrow.weight]}, *recipe.matrices)
        biases = [w for name, w in self.named_parameters() if w.dim() == 1 or name.endswith("positions")]
        groups = (
            ([n.characters.weight for n in networks], recipe.characters),
            ([self.best.pairs.weight], recipe.pairs),
            ([self.best.output.weight, self.fast.output.weight, self.guess.weight], recipe.heads),
            (biases, (recipe.heads[0], 0.0)),
        )
        adam = [{"params": weights, "lr": rate, "weight_decay": decay} for weights, (rate, decay) in groups]
        return [muon, torch.optim.AdamW(adam, betas=(0.9, 0.98), eps=1e-9)]

    def clip(self) -> None:
        """Each network has a limit of its own."""
        teacher = [*self.best.parameters(), *self.narrow.parameters(), *self.guess.parameters()]
        student = [weight for weight in self.fast.parameters() if weight is not self.best.pairs.weight]
        for weights in (teacher, student):
            nn.utils.clip_grad_norm_(weights, self.recipe.clip)


def train(data: Export, recipe: Recipe, out: Path) -> None:
    """Writes best.safetensors and fast.safetensors into `out`."""
    torch.manual_seed(recipe.seed)
    corpus, device = data.training, data.training.ids.device
    stops, passages = corpus.labels & STOP > 0, corpus.passages
    words = memory.gather(corpus.ids, stops, passages.length, passages.fold, recipe.counts, recipe.best.pairs)
    places = torch.arange(recipe.lanes * recipe.window, device=device).view(recipe.lanes, recipe.window)
    characters = recipe.steps * places.numel()
    tape = Tape(corpus, corpus.draw(characters, recipe.boost))

    pair = Pair(recipe, int(data.vocabulary[:, 1].long().max()) + 1).to(device)
    networks = {"best": pair.best, "fast": pair.fast}
    models = {name: checkpoint.Model(network, words, data.vocabulary) for name, network in networks.items()}
    optimisers = pair.optimisers()
    schedules = [torch.optim.lr_scheduler.LambdaLR(optimiser, recipe.rate) for optimiser in optimisers]
    half = device.type == "cuda"
    scaler = torch.GradScaler(device.type, init_scale=4096, enabled=half)

    for step in range(recipe.steps):
        pair.train().zero_grad()
        with torch.autocast(device.type, torch.float16, enabled=half):
            total = pair(tape.cut(places + step * places.numel()), words, recipe.hiding(step))
        scaler.scale(total).backward()
        for optimiser in optimisers:
            scaler.unscale_(optimiser)
        pair.clip()
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            scaler.step(optimiser)
            schedule.step()
        scaler.update()
        if (step + 1) * REPORTS // recipe.steps > step * REPORTS // recipe.steps:
            print(f"step {step + 1}/{recipe.steps}  loss {total.item():.4f}")
            for name, model in models.items():
                scores = predict.scores(model, data.development).items()
                print(f"  {name}", *(f"{genre} {b:.2f}/{m:.2f}" for genre, (b, m) in scores), flush=True)

    record = {"sources": data.sources, "seed": recipe.seed, "steps": recipe.steps}
    for name, model in models.items():
        checkpoint.save(model, record | {"characters_seen": characters}, out / f"{name}.safetensors")
