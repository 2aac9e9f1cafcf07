"""Gradient steps for one network on one core: the fast path."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from taskgeom.compiled import Array, aligned_zeros
from taskgeom.cpro.backprop import Weights, backpropagate, make_scratch
from taskgeom.cpro.network import Network
from taskgeom.cpro.optimisers import adam_step, sgd_step
from taskgeom.cpro.task import N_RESPONSES
from taskgeom.cpro.tree import index_inputs, make_tree


class Trainer:
    """Updates a network in place, by ``sgd`` or ``adam``.

    ``inputs`` is (trials, timepoints, inputs) and ``responses`` is (trials,).
    """

    def __init__(
        self,
        network: Network,
        inputs: NDArray[np.floating],
        responses: NDArray[np.int64],
        optimiser: str,
        learning_rate: float,
    ) -> None:
        parameters = list(network.parameters())
        ends = np.cumsum([parameter.numel() for parameter in parameters])

        def views(flat: Array) -> Weights:
            parts = zip(np.split(flat, ends[:-1]), parameters, strict=True)
            return Weights(*(part.reshape(parameter.shape) for part, parameter in parts))

        # Weights, gradients and Adam's two moments are flat, so that an update is one loop.
        self.flat = [aligned_zeros((ends[-1],), inputs.dtype) for _ in range(4)]
        self.weights, self.gradients = views(self.flat[0]), views(self.flat[1])
        as_in_torch = self.weights._replace(recurrent=self.weights.recurrent.T)
        for parameter, weight in zip(parameters, as_in_torch, strict=True):
            parameter.data = torch.from_numpy(weight).copy_(parameter.data)
        self.distinct, self.shown = index_inputs(inputs)
        self.responses, self.optimiser, self.learning_rate = responses, optimiser, learning_rate
        self.batches, self.steps = np.empty(0, np.int64), 0

    def epoch(self, batches: NDArray[np.int64]) -> NDArray[np.float64]:
        """Step on each row of trial numbers. Returns the mean loss before the steps, shape (1,)."""
        if not np.array_equal(batches, self.batches):
            self.batches = batches.copy()
            self.trees = [
                make_tree(self.distinct, self.shown[batch], self.responses[batch], N_RESPONSES)
                for batch in batches
            ]
            self.scratch = make_scratch(self.trees, self.weights)
        weights, gradients, mean, square = self.flat
        loss = 0.0
        for tree in self.trees:
            loss += backpropagate(self.weights, tree, self.scratch, self.gradients)
            self.steps += 1
            if self.optimiser == "adam":
                adam_step(weights, gradients, mean, square, self.learning_rate, self.steps)
            else:
                sgd_step(weights, gradients, self.learning_rate)
        return np.array([loss / len(batches)])

    def state_dict(self) -> dict[str, Any]:
        """Return all that the next epoch depends on."""
        return {"flat": torch.from_numpy(np.array(self.flat)), "steps": self.steps}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Go back to a `state_dict`."""
        for ours, saved in zip(self.flat, state["flat"].numpy(), strict=True):
            ours[:] = saved
        self.steps = state["steps"]
