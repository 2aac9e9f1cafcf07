"""Recurrent networks, as PyTorch modules, for any task that is answered by choices."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

PIECE = 512  # trials at a time, which stay in the processor's cache

State = tuple[Tensor, ...]  # each (trials, units). The first is the hidden state.


class Noise(NamedTuple):
    """A first state that is Gaussian, and drawn anew for each trial."""

    sd: float
    seed: int


class Recurrent(nn.Module):
    """Steps through a trial, and is read out linearly.

    The state before a trial is 0, unless `noise` is set.
    """

    noise: Noise | None = None
    variables = 1  # the length of a State
    readout: nn.Linear

    def step(self, shown: Tensor, state: State) -> State:
        """Return the next state, given the inputs (trials, inputs) of one timepoint."""
        raise NotImplementedError

    def layers(self) -> dict[str, list[Tensor]]:
        """Return the weights of the ``input``, ``recurrent`` and ``readout`` layers."""
        raise NotImplementedError

    def first_states(self, trials: int, step: int = 0) -> Tensor:
        """Return the states (trials, units) before a training step's trials. Step 0 is a test."""
        shape, weights = (trials, self.readout.in_features), self.readout.weight
        if self.noise is None:
            return weights.new_zeros(shape)
        draws = np.random.default_rng([self.noise.seed, step]).standard_normal(shape, np.float32)
        return torch.from_numpy(self.noise.sd * draws).to(weights)

    def states(
        self, inputs: Tensor, first: Tensor | None = None, histories: Sequence[int] | None = None
    ) -> list[Tensor]:
        """Map (trials, timepoints, inputs) to a hidden state (trials, units) per timepoint.

        Where the trials come in equal runs that have seen the same inputs so far, ``histories``
        may count those runs at each timepoint. A state then has a row per run.
        """
        runs = histories or [len(inputs)] * inputs.shape[1]
        first = self.first_states(runs[0]) if first is None else first[: runs[0]]
        state = (first, *(torch.zeros_like(first) for _ in range(1, self.variables)))
        states = []
        for shown, count in zip(inputs.unbind(dim=1), runs, strict=True):
            if count > len(state[0]):
                branches = count // len(state[0])
                state = tuple(variable.repeat_interleave(branches, dim=0) for variable in state)
            state = self.step(shown[:: len(shown) // count] if histories else shown, state)
            states.append(state[0])
        return states

    def forward(self, inputs: Tensor, first: Tensor | None = None) -> Tensor:
        """Map (trials, timepoints, inputs) to the logits (trials, responses)."""
        logits: Tensor = self.readout(self.states(inputs, first)[-1])
        return logits


class RNN(Recurrent):
    """h[t] = ReLU(LayerNorm(W_h h[t-1] + W_x x[t] + b)).

    ``scale`` multiplies the Xavier-normal recurrent weights: small is rich, large is lazy.
    All else starts at PyTorch's defaults.
    """

    def __init__(self, inputs: int, units: int, responses: int, scale: float = 1.0) -> None:
        super().__init__()
        self.input = nn.Linear(inputs, units)
        self.recurrent = nn.Linear(units, units, bias=False)
        self.norm = nn.LayerNorm(units)
        self.readout = nn.Linear(units, responses)
        nn.init.xavier_normal_(self.recurrent.weight, gain=scale)

    def step(self, shown: Tensor, state: State) -> State:
        return (torch.relu(self.norm(self.recurrent(state[0]) + self.input(shown))),)

    def layers(self) -> dict[str, list[Tensor]]:
        return {name: [getattr(self, name).weight] for name in ("input", "recurrent", "readout")}


def _pieces(network: Recurrent, inputs: NDArray[np.float32]) -> list[tuple[Tensor, Tensor]]:
    """Cut the inputs, and the first states that go with them."""
    first = network.first_states(len(inputs))
    shown = torch.from_numpy(inputs).to(first.device)
    return list(zip(shown.split(PIECE), first.split(PIECE), strict=True))


def answers(network: Recurrent, states: list[Tensor], responses: Tensor) -> tuple[Tensor, Tensor]:
    """Return the logits (answers, responses) and the right response wherever one is asked.

    ``responses`` is (trials,) for the last timepoint, or (trials, timepoints) with -1 for none.
    """
    if responses.ndim == 1:
        return network.readout(states[-1]), responses
    asked = responses >= 0
    return network.readout(torch.stack(states, dim=1)[asked]), responses[asked]


@torch.no_grad()
def evaluate(
    network: Recurrent, inputs: NDArray[np.float32], responses: NDArray[np.int64]
) -> tuple[float, float]:
    """Return the cross-entropy (nats) and accuracy (0-1) on (trials, timepoints, inputs)."""
    right = torch.tensor(responses, device=network.readout.weight.device).split(PIECE)
    found = [
        answers(network, network.states(*piece), part)
        for piece, part in zip(_pieces(network, inputs), right, strict=True)
    ]
    logits, targets = (torch.cat(parts).cpu() for parts in zip(*found, strict=True))
    loss = nn.functional.cross_entropy(logits, targets).item()
    return loss, (logits.argmax(dim=1) == targets).double().mean().item()


@torch.no_grad()
def hidden_states(network: Recurrent, inputs: NDArray[np.float32]) -> NDArray[np.float32]:
    """Map (trials, timepoints, inputs) to hidden states (timepoints, trials, units)."""
    states = torch.empty(inputs.shape[1], len(inputs), network.readout.in_features)
    for piece, place in zip(_pieces(network, inputs), states.split(PIECE, dim=1), strict=True):
        place.copy_(torch.stack(network.states(*piece)))
    return states.numpy()


def weights_of(network: Recurrent) -> dict[str, Tensor]:
    """Copy a state dict, so that it loads anywhere and holds no other network's weights."""
    return {name: part.cpu().contiguous().clone() for name, part in network.state_dict().items()}


def save_network(network: Recurrent, path: str | Path) -> None:
    """Save a network's weights."""
    torch.save(weights_of(network), path)
