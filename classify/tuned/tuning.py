"""The training loop. After each of its rounds it checks the held-out split, and saves all that it needs to go on."""

import copy
from collections.abc import Sequence
from math import ceil

import numpy as np
import safetensors.torch
import torch
from torch import Tensor, nn

from classify.networks.sessions import batches, threads
from classify.training.kinds import Workshop
from classify.tuned.blending import Blend
from classify.tuned.marking import Marked
from classify.tuned.network import Encoder, Given, Top, array

BATCH = 16
ROUNDS, PATIENCE = 6, 2
# Few labels are gone over more often.
FEWEST_STEPS, MOST_EPOCHS = 300, 10
WARM_UP = 0.08
# A wider encoder needs smaller steps.
RATE_BY_WIDTH = 1.2e-4 * 384
# For the head and the mark, which start from nothing.
FRESH_RATE = 2e-3
# How far each text's states are moved against its label, as a share of one state's length.
ADVERSARY_REACH = 0.03
# The running average of the weights remembers about this share of the steps so far, and is updated every few.
MEMORY, AVERAGE_EVERY = 0.25, 8


class Tuning:
    def __init__(self, encoder: Encoder, epochs: int, seed: int, workshop: Workshop | None) -> None:
        self.encoder, self.epochs, self.seed, self.workshop = encoder, epochs, seed, workshop
        self.top = Top(encoder)
        self.average, self.best = (copy.deepcopy(self.top).eval().requires_grad_(False) for _ in range(2))
        self.rates = RATE_BY_WIDTH / encoder.config["hidden_size"], FRESH_RATE
        parts = self.top.layers.parameters(), [self.top.mark, self.top.weights, self.top.biases]
        self.optimiser = torch.optim.AdamW([{"params": part} for part in parts], fused=True)
        self.losses: list[float] = []  # on the held-out split, after each round

    def run(self, texts: Sequence[Marked], y: np.ndarray, is_held_out: np.ndarray) -> Top:
        """The averaged weights, as they were after the best round."""
        torch.set_num_threads(threads())
        lengths = np.array([len(text.ids) for text in texts])
        steps = _steps(lengths, np.flatnonzero(~is_held_out), self.epochs, self.seed)
        rounds = np.array_split(np.arange(len(steps)), min(ROUNDS, len(steps)))
        if self.workshop and (saved := self.workshop.load()):
            self._restore(saved)
        done = sum(map(len, rounds[: len(self.losses)]))
        states = self.encoder.frozen_states(texts, lambda: self._report(done, len(steps)))
        for numbers in rounds[len(self.losses) :]:
            if self.losses and len(self.losses) - np.argmin(self.losses) > PATIENCE:
                break
            # Seeded by the round, so that a restart changes nothing.
            torch.manual_seed(self.seed * ROUNDS + len(self.losses))
            self.top.train()
            for number in numbers.tolist():
                self._report(number, len(steps))
                rows = steps[number]
                given = self.top.padded([states[row] for row in rows], [texts[row] for row in rows])
                self._learn(given, y[rows], (number + 1) / (len(steps) + 1))
                if (number + 1) % AVERAGE_EVERY == 0 or number == numbers[-1]:
                    self._average(min(AVERAGE_EVERY / (MEMORY * (number + 1)), 1))
            self.losses.append(self._loss(states, texts, y, np.flatnonzero(is_held_out)))
            if self.losses[-1] == min(self.losses):
                self.best.load_state_dict(self.average.state_dict())
            if self.workshop:
                self.workshop.save(self._checkpoint())
        return self.best

    def _report(self, done: int, total: int) -> None:
        if self.workshop:
            self.workshop.report(done, total)

    def _learn(self, given: Given, y: np.ndarray, share_done: float) -> None:
        for group, rate in zip(self.optimiser.param_groups, self.rates, strict=True):
            group["lr"] = rate * min(share_done / WARM_UP, (1 - share_done) / (1 - WARM_UP))
        labels = torch.as_tensor(y, dtype=torch.long, device=self.encoder.device)
        nn.functional.cross_entropy(self.top(self._made_harder(given, labels)), labels).backward()
        nn.utils.clip_grad_norm_(self.top.parameters(), 1.0)
        self.optimiser.step()
        self.optimiser.zero_grad()

    def _made_harder(self, given: Given, labels: Tensor) -> Given:
        """Adversarial training (Miyato, Dai and Goodfellow, 2017), which keeps the network from learning by heart."""
        states = given.states.clone().requires_grad_()
        loss = nn.functional.cross_entropy(self.top(given._replace(states=states)), labels)
        [slope] = torch.autograd.grad(loss, states)
        direction = nn.functional.normalize(slope.flatten(1)).view_as(slope)
        return given._replace(states=given.states + ADVERSARY_REACH * given.states.norm(dim=2).mean() * direction)

    @torch.no_grad()
    def _average(self, share: float) -> None:
        for average, latest in zip(self.average.parameters(), self.top.parameters(), strict=True):
            average.lerp_(latest, share)

    def _loss(self, states: list[Tensor], texts: Sequence[Marked], y: np.ndarray, rows: np.ndarray) -> float:
        """After calibration, since a network grows too sure of itself well before it stops improving."""
        parts = [rows[places] for places, _ in batches([texts[row].ids for row in rows], None)]
        given = (self.top.padded([states[row] for row in part], [texts[row] for row in part]) for part in parts)
        scores, truth = np.concatenate([array(self.average(each)) for each in given]), y[np.concatenate(parts)]
        return Blend.fit([scores], truth, [1.0]).loss([scores], truth)

    def _networks(self) -> nn.Module:
        return nn.ModuleList([self.top, self.average, self.best])

    def _checkpoint(self) -> bytes:
        moments = self.optimiser.state_dict()["state"]
        tensors = {f"optimiser {place} {name}": value for place in moments for name, value in moments[place].items()}
        losses = torch.tensor(self.losses, dtype=torch.float64)
        return safetensors.torch.save(self._networks().state_dict() | tensors | {"losses": losses})

    def _restore(self, checkpoint: bytes) -> None:
        tensors, optimiser = safetensors.torch.load(checkpoint), self.optimiser.state_dict()
        self.losses = tensors.pop("losses").tolist()
        for key in [key for key in tensors if key.startswith("optimiser ")]:
            _, place, name = key.split()
            optimiser["state"].setdefault(int(place), {})[name] = tensors.pop(key)
        self.optimiser.load_state_dict(optimiser)
        self._networks().load_state_dict(tensors)


def _steps(lengths: np.ndarray, rows: np.ndarray, epochs: int, seed: int) -> list[np.ndarray]:
    """Each step's rows. They are of nearly one length, so that little is spent on padding."""
    random, per_epoch = np.random.default_rng(seed), ceil(len(rows) / BATCH)
    steps = []
    for _ in range(max(epochs, min(ceil(FEWEST_STEPS / per_epoch), MOST_EPOCHS))):
        parts = np.array_split(rows[np.argsort(lengths[rows] + random.uniform(0, 3, len(rows)))], per_epoch)
        steps += [parts[place] for place in random.permutation(per_epoch)]
    return steps
