"""PyTorch's SGD and Adam at their defaults, in place on flat arrays."""

import numpy as np

from taskgeom.compiled import Array, kernel

BETA1, BETA2, EPSILON = 0.9, 0.999, 1e-8
# The moments of a silent unit decay into subnormal numbers, which many processors handle slowly.
# Beside EPSILON, anything this small moves no weight.
NEGLIGIBLE = 1e-32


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
