"""The recurrent network, as a PyTorch module."""

from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from taskgeom.cpro.task import N_INPUTS, N_RESPONSES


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


def initialise(units: int, scale: float, rng: np.random.Generator) -> Network:
    """Draw a network from ``rng``. Equal streams give networks that differ in scale alone."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(int(rng.integers(2**63)))
        return Network(units, scale)


def load_network(path: str | Path) -> Network:
    """Load a saved state dict into a network of the matching size."""
    weights = torch.load(path, weights_only=True)
    network = Network(units=len(weights["recurrent.weight"]))
    network.load_state_dict(weights)
    return network


@torch.no_grad()
def hidden_states(network: Network, inputs: NDArray[np.float32]) -> NDArray[np.float32]:
    """Map inputs (trials, timepoints, 20) to hidden states (timepoints, trials, units)."""
    return torch.stack(network.states(torch.from_numpy(inputs))).numpy()
