"""Gradient steps for one network on one core: the fast path."""

from collections.abc import Mapping
from itertools import groupby
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from taskgeom.compiled import Array, aligned_zeros, kernel
from taskgeom.networks.backprop import (
    Weights,
    backpropagate,
    index_inputs,
    make_scratch,
    make_trees,
)
from taskgeom.networks.rnn import RNN

BETA1, BETA2, EPSILON = 0.9, 0.999, 1e-8
# The moments of a silent unit decay into subnormal numbers, which many processors handle slowly.
# Beside EPSILON, anything this small moves no weight.
NEGLIGIBLE = 1e-32


class Trainer:
    """Updates a network in place, by ``sgd`` or ``adam``.

    ``inputs`` is (trials, timepoints, inputs) and ``responses`` are those of `rnn.answers`.
    ``factors`` multiply the learning rate of the parameters that they name.
    """

    def __init__(
        self,
        network: RNN,
        inputs: NDArray[np.floating],
        responses: NDArray[np.int64],
        optimiser: str,
        learning_rate: float,
        factors: Mapping[str, float] | None = None,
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
        self.network, self.responses, self.optimiser = network, responses, optimiser
        # Neighbours that have one learning rate take one step.
        rates = [learning_rate * (factors or {}).get(name, 1) for name in network.state_dict()]
        self.stretches, start = [], 0
        for rate, alike in groupby(zip(rates, ends, strict=True), key=lambda pair: pair[0]):
            end = max(end for _, end in alike)
            self.stretches.append((rate, [flat[start:end] for flat in self.flat]))
            start = end
        self.batches, self.steps = np.empty(0, np.int64), 0

    def epoch(self, batches: NDArray[np.int64]) -> NDArray[np.float64]:
        """Step on each row of trial numbers. Returns the mean loss before the steps, shape (1,)."""
        apart = self.network.noise is not None
        roots = self.weights.recurrent[:0]  # no rows, for trials that all start at 0
        if not np.array_equal(batches, self.batches):
            self.batches = batches.copy()
            self.trees = make_trees(
                self.distinct,
                shown=self.shown[batches],
                responses=self.responses[batches],
                n_responses=len(self.weights.readout),
                apart=apart,
            )
            self.scratch = make_scratch(self.trees, self.weights)
        loss = 0.0
        for tree in self.trees:
            self.steps += 1
            if apart:
                roots = self.network.first_states(batches.shape[1], self.steps).numpy()
            loss += backpropagate(self.weights, tree, roots, self.scratch, self.gradients)
            for rate, (weights, gradients, mean, square) in self.stretches:
                if self.optimiser == "adam":
                    adam_step(weights, gradients, mean, square, rate, self.steps)
                else:
                    sgd_step(weights, gradients, rate)
        return np.array([loss / len(batches)])

    def state_dict(self) -> dict[str, Any]:
        """Return all that the next epoch depends on."""
        return {"flat": torch.from_numpy(np.array(self.flat)), "steps": self.steps}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Go back to a `state_dict`."""
        for ours, saved in zip(self.flat, state["flat"].numpy(), strict=True):
            ours[:] = saved
        self.steps = state["steps"]


@kernel
def sgd_step(weights: Array, gradients: Array, rate: float) -> None:
    """Subtract ``rate`` times the gradient."""
    step = weights.dtype.type(rate)
    for i in range(len(weights)):
        weights[i] -= step * gradients[i]


@kernel
def adam_step(
    weights: Array, gradients: Array, mean: Array, square: Array, rate: float, count: int
) -> None:
    """Take step number ``count``, from 1, and update the gradients' running mean and square."""
    real = weights.dtype.type
    step, unbias = real(rate / (1 - BETA1**count)), real((1 - BETA2**count) ** -0.5)
    for i in range(len(weights)):
        gradient = gradients[i]
        first = real(BETA1) * mean[i] + real(1 - BETA1) * gradient
        second = real(BETA2) * square[i] + real(1 - BETA2) * gradient * gradient
        weights[i] -= step * first / (np.sqrt(second) * unbias + real(EPSILON))
        mean[i] = real(0) if abs(first) < real(NEGLIGIBLE) else first
        square[i] = real(0) if second < real(NEGLIGIBLE) else second
