"""Gradient steps for any recurrent network, by autograd on the shared histories of a batch."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from taskgeom.errors import InputError
from taskgeom.networks.rnn import Recurrent, answers

OPTIMISERS = {"sgd": torch.optim.SGD, "adam": torch.optim.Adam}


def check_device(device: str) -> None:
    """Refuse ``cuda`` where PyTorch has no GPU, or cannot compute on the one that it has."""
    if device != "cuda":
        return
    if not torch.cuda.is_available():
        cause = (
            "finds none. Run where nvidia-smi shows one"
            if torch.backends.cuda.is_built()
            else "was built without CUDA. Install a CUDA build, as docs/guide/cluster.md shows"
        )
        raise InputError(
            f"device: cuda needs a GPU, and PyTorch {torch.__version__} {cause}, "
            "or set device: cpu."
        )
    try:
        # A card that this build has no code for counts as available, until a kernel is run.
        square = torch.ones(2, 2, device=device)
        (square @ square).sum().item()
    except RuntimeError as error:
        cause = str(error).partition("\n")[0]
        raise InputError(
            f"device: cuda, but PyTorch {torch.__version__} cannot compute on this GPU: {cause}. "
            "If the card is free, install a build for it, as docs/guide/cluster.md shows "
            "(CUDA 13 has no code for a V100 or P100), or set device: cpu."
        ) from None


class Autograd:
    """Updates networks in place, one after another, and moves them to the device.

    ``inputs`` is (trials, timepoints, inputs) and ``responses`` are those of `rnn.answers`.
    ``histories`` are those of `Recurrent.states`.
    """

    def __init__(
        self,
        networks: Sequence[Recurrent],
        inputs: NDArray[np.floating],
        responses: NDArray[np.int64],
        optimiser: str,
        learning_rate: float,
        device: str = "cpu",
        histories: Sequence[int] | None = None,
    ) -> None:
        check_device(device)
        self.networks, self.weights = networks, nn.ModuleList(networks).to(device)
        self.optimiser = OPTIMISERS[optimiser](self.weights.parameters(), learning_rate, fused=True)
        self.inputs = torch.tensor(inputs, device=device)
        self.responses = torch.tensor(responses, device=device)
        self.histories, self.steps = histories, 0

    def epoch(self, batches: NDArray[np.int64]) -> NDArray[np.float64]:
        """Step on each row of trial numbers. Returns each network's mean loss before the steps."""
        order = torch.tensor(batches, device=self.inputs.device)
        losses = []
        for batch, responses in zip(self.inputs[order], self.responses[order], strict=True):
            self.steps += 1
            self.optimiser.zero_grad()
            for network in self.networks:
                first = network.first_states(len(batch), self.steps)
                # Trials that start in different states share nothing.
                states = network.states(batch, first, None if network.noise else self.histories)
                loss = nn.functional.cross_entropy(*answers(network, states, responses))
                loss.backward()
                losses.append(loss.detach())
            self.optimiser.step()
        return torch.stack(losses).view(len(batches), -1).double().mean(dim=0).cpu().numpy()

    def state_dict(self) -> dict[str, Any]:
        """Return all that the next epoch depends on."""
        parts = {"weights": self.weights.state_dict(), "optimiser": self.optimiser.state_dict()}
        return parts | {"steps": self.steps}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Go back to a `state_dict`."""
        self.weights.load_state_dict(state["weights"])
        self.optimiser.load_state_dict(state["optimiser"])
        self.steps = state["steps"]
