"""The recurrent network, as a PyTorch module, for any task that ends in one choice."""

from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

PIECE = 512  # trials at a time, which stay in the processor's cache


class RNN(nn.Module):
    """h[t] = ReLU(LayerNorm(W_h h[t-1] + W_x x[t] + b)), read out at the last timepoint.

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

    def states(self, inputs: Tensor) -> list[Tensor]:
        """Map (trials, timepoints, inputs) to a state (trials, units) per timepoint."""
        state = inputs.new_zeros(len(inputs), self.recurrent.in_features)
        states = []
        for shown in inputs.unbind(dim=1):
            state = torch.relu(self.norm(self.recurrent(state) + self.input(shown)))
            states.append(state)
        return states

    def forward(self, inputs: Tensor) -> Tensor:
        """Map (trials, timepoints, inputs) to the logits (trials, responses)."""
        logits: Tensor = self.readout(self.states(inputs)[-1])
        return logits


@torch.no_grad()
def evaluate(
    network: RNN, inputs: NDArray[np.float32], responses: NDArray[np.int64]
) -> tuple[float, float]:
    """Return the cross-entropy (nats) and accuracy (0-1) on (trials, timepoints, inputs)."""
    pieces = torch.from_numpy(inputs).to(network.input.weight.device).split(PIECE)
    logits, targets = torch.cat([network(x) for x in pieces]).cpu(), torch.tensor(responses)
    loss = nn.functional.cross_entropy(logits, targets).item()
    return loss, (logits.argmax(dim=1) == targets).double().mean().item()


@torch.no_grad()
def hidden_states(network: RNN, inputs: NDArray[np.float32]) -> NDArray[np.float32]:
    """Map (trials, timepoints, inputs) to hidden states (timepoints, trials, units)."""
    states = torch.empty(inputs.shape[1], len(inputs), network.recurrent.in_features)
    pieces = zip(torch.from_numpy(inputs).split(PIECE), states.split(PIECE, dim=1), strict=True)
    for shown, place in pieces:
        place.copy_(torch.stack(network.states(shown)))
    return states.numpy()


def save_network(network: RNN, path: str | Path) -> None:
    """Save a state dict that loads anywhere, and holds no other network's weights."""
    weights = network.state_dict()
    torch.save({name: weights[name].cpu().contiguous().clone() for name in weights}, path)
