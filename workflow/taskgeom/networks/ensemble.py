"""Gradient steps for many networks of one size at once, in batched products. This suits a GPU."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import cross_entropy, layer_norm

from taskgeom.networks.autograd import OPTIMISERS, check_device
from taskgeom.networks.rnn import RNN


class Ensemble:
    """Updates networks in place, and moves them to the device. No network affects another.

    ``inputs`` is (trials, timepoints, inputs) and ``responses`` is (trials,). ``histories`` are
    those of `Recurrent.states`. ``factors`` multiply the learning rate of the parameters that they
    name.
    """

    def __init__(
        self,
        networks: Sequence[RNN],
        inputs: NDArray[np.floating],
        responses: NDArray[np.int64],
        optimiser: str,
        learning_rate: float,
        device: str,
        histories: Sequence[int] | None = None,
        factors: Mapping[str, float] | None = None,
    ) -> None:
        check_device(device)
        self.networks, self.weights, self.steps = networks, [], 0
        # Trials that start in different states share nothing.
        self.apart = any(network.noise is not None for network in networks)
        self.histories = None if self.apart else histories
        for alike in zip(*(network.to(device).parameters() for network in networks), strict=True):
            stacked = torch.stack(alike).detach()
            for parameter, view in zip(alike, stacked, strict=True):
                parameter.data = view
            self.weights.append(stacked.requires_grad_())
        groups: dict[float, list[Tensor]] = {}
        for name, stacked in zip(networks[0].state_dict(), self.weights, strict=True):
            groups.setdefault(learning_rate * (factors or {}).get(name, 1), []).append(stacked)
        self.optimiser = OPTIMISERS[optimiser](
            [{"params": weights, "lr": rate} for rate, weights in groups.items()]
        )
        self.inputs = torch.tensor(inputs, device=device)
        self.responses = torch.tensor(responses, device=device)

    def logits(self, batch: Tensor) -> Tensor:
        """Map a batch (trials, timepoints, inputs) to (networks, responses, trials)."""
        input_weights, bias, recurrent, gain, shift, readout, readout_bias = self.weights
        networks, units = bias.shape
        histories = list(self.histories or [len(batch)] * batch.shape[1])
        distinct = torch.cat([batch[:: len(batch) // n, t] for t, n in enumerate(histories)])
        drives = (distinct @ input_weights.mT + bias[:, None]).split(histories, dim=1)
        state = bias.new_zeros(networks, 1, units)
        if self.apart:
            firsts = [network.first_states(len(batch), self.steps) for network in self.networks]
            state = torch.stack(firsts)
        for drive in drives:
            # Broadcasting, unlike indexing, has a backward pass that sums in a fixed order.
            total = drive.unflatten(1, (state.shape[1], -1)) + (state @ recurrent.mT)[:, :, None]
            normed = layer_norm(total.flatten(1, 2), (units,))
            state = torch.addcmul(shift[:, None], normed, gain[:, None]).relu()
        return torch.baddbmm(readout_bias[:, :, None], readout, state.mT)

    def epoch(self, batches: NDArray[np.int64]) -> NDArray[np.float64]:
        """Step on each row of trial numbers. Returns each network's mean loss before the steps."""
        order = torch.tensor(batches, device=self.inputs.device)
        losses = []
        for batch, responses in zip(self.inputs[order], self.responses[order], strict=True):
            self.steps += 1
            logits = self.logits(batch)
            loss = cross_entropy(logits, responses.expand(len(logits), -1), reduction="none")
            self.optimiser.zero_grad()
            loss.mean(dim=1).sum().backward()
            self.optimiser.step()
            losses.append(loss.detach())
        return torch.cat(losses, dim=1).double().mean(dim=1).cpu().numpy()

    def state_dict(self) -> dict[str, Any]:
        """Return all that the next epoch depends on."""
        weights = [stacked.detach() for stacked in self.weights]
        return {"weights": weights, "optimiser": self.optimiser.state_dict(), "steps": self.steps}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Go back to a `state_dict`."""
        for ours, saved in zip(self.weights, state["weights"], strict=True):
            ours.detach().copy_(saved)
        self.optimiser.load_state_dict(state["optimiser"])
        self.steps = state["steps"]
