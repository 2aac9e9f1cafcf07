"""The recurrent network, as a PyTorch module."""

from pathlib import Path

import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from taskgeom.cpro.recipe import Recipe
from taskgeom.cpro.task import N_INPUTS, N_RESPONSES, RULES, encode, make_trials
from taskgeom.seeds import stream

PIECE = 512  # trials at a time, which stay in the processor's cache


class Network(nn.Module):
    """h[t] = ReLU(LayerNorm(W_h h[t-1] + W_x x[t] + b)), read out at the last timepoint.

    ``scale`` multiplies the Xavier-normal recurrent weights: small is rich, large is lazy.
    All else starts at PyTorch's defaults.
    """

    def __init__(self, units: int = 128, scale: float = 1.0) -> None:
        super().__init__()
        self.input = nn.Linear(N_INPUTS, units)
        self.recurrent = nn.Linear(units, units, bias=False)
        self.norm = nn.LayerNorm(units)
        self.readout = nn.Linear(units, N_RESPONSES)
        nn.init.xavier_normal_(self.recurrent.weight, gain=scale)

    def states(self, inputs: Tensor) -> list[Tensor]:
        """Map inputs (trials, timepoints, 20) to a state (trials, units) per timepoint."""
        state = inputs.new_zeros(len(inputs), self.recurrent.in_features)
        states = []
        for shown in inputs.unbind(dim=1):
            state = torch.relu(self.norm(self.recurrent(state) + self.input(shown)))
            states.append(state)
        return states

    def forward(self, inputs: Tensor) -> Tensor:
        """Map inputs (trials, timepoints, 20) to the response's logits (trials, 4)."""
        logits: Tensor = self.readout(self.states(inputs)[-1])
        return logits


def initialise(
    units: int, scale: float, rng: np.random.Generator, input_weights: str = "linear"
) -> Network:
    """Draw a network from ``rng``. Equal streams give networks that differ in scale alone.

    Input weights are PyTorch's for a ``linear`` layer or a ``recurrent`` cell, or ``gaussian``.
    """
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(int(rng.integers(2**63)))
        network = Network(units, scale)
        if input_weights == "recurrent":
            for parameter in network.input.parameters():
                nn.init.uniform_(parameter, -(units**-0.5), units**-0.5)
        elif input_weights == "gaussian":
            nn.init.normal_(network.input.weight)
    return network


def starting_network(recipe: Recipe, scale: float, seed: int, run_seed: int) -> Network:
    """Return a network as its training starts. ``run_seed`` is the config's seed."""
    # The stream leaves out the scale, which pairs networks of one seed across scales.
    return initialise(recipe.units, scale, stream(run_seed, "network", seed), recipe.input_weights)


def save_network(network: Network, path: str | Path) -> None:
    """Save a state dict that loads anywhere, and holds no other network's weights."""
    weights = network.state_dict()
    torch.save({name: weights[name].cpu().contiguous().clone() for name in weights}, path)


def load_network(path: str | Path) -> Network:
    """Load a saved state dict into a network of the matching size."""
    weights = torch.load(path, weights_only=True)
    network = Network(units=len(weights["recurrent.weight"]))
    network.load_state_dict(weights)
    return network


@torch.no_grad()
def evaluate(
    network: Network, inputs: NDArray[np.float32], responses: NDArray[np.int64]
) -> tuple[float, float]:
    """Return the cross-entropy (nats) and accuracy (0-1) on inputs (trials, timepoints, 20)."""
    pieces = torch.from_numpy(inputs).to(network.input.weight.device).split(PIECE)
    logits, targets = torch.cat([network(x) for x in pieces]).cpu(), torch.tensor(responses)
    loss = nn.functional.cross_entropy(logits, targets).item()
    return loss, (logits.argmax(dim=1) == targets).double().mean().item()


@torch.no_grad()
def hidden_states(network: Network, inputs: NDArray[np.float32]) -> NDArray[np.float32]:
    """Map inputs (trials, timepoints, 20) to hidden states (timepoints, trials, units)."""
    states = torch.empty(inputs.shape[1], len(inputs), network.recurrent.in_features)
    pieces = zip(torch.from_numpy(inputs).split(PIECE), states.split(PIECE, dim=1), strict=True)
    for shown, place in pieces:
        place.copy_(torch.stack(network.states(shown)))
    return states.numpy()


def held_out_accuracy(network: Network, recipe: Recipe) -> pd.DataFrame:
    """Return the accuracy (0-1) as ``context value``. A diverged network has no rows."""
    rows = []
    for rules, trials in make_trials(recipe.held_out).query("split == 'test'").groupby(list(RULES)):
        inputs, responses = encode(trials, recipe.context), trials["response"].to_numpy()
        loss, accuracy = evaluate(network, inputs, responses)
        rows += [] if np.isnan(loss) else [(" ".join(rules), accuracy)]
    return pd.DataFrame(rows, columns=["context", "value"])
