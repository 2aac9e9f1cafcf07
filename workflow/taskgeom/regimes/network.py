"""How a network starts, and how it learns."""

from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from taskgeom.networks.cells import CellNetwork
from taskgeom.networks.rnn import RNN, Noise, Recurrent
from taskgeom.networks.training import Schedule
from taskgeom.regimes.training import Training
from taskgeom.seeds import stream

FIRST_STATE_SD = 0.1  # small beside the later states, which layer norm gives an SD near 0.6


class Sizes(NamedTuple):
    """How many inputs a task has, and how many responses."""

    inputs: int
    responses: int


def initialise(
    training: Training, sizes: Sizes, scale: float, rng: np.random.Generator
) -> Recurrent:
    """Draw a network from ``rng``. Equal streams give networks that differ in scale alone."""
    units, bound = training.units, training.units**-0.5
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(int(rng.integers(2**63)))
        network: Recurrent
        if training.network == "rnn":
            network = RNN(sizes.inputs, units, sizes.responses, scale)
            biases = [network.input.bias]
        else:
            network, biases = (
                CellNetwork(training.network, sizes.inputs, units, sizes.responses, scale),
                [],
            )
        if training.input_weights == "recurrent":
            for parameter in (*network.layers()["input"], *biases):
                nn.init.uniform_(parameter, -bound, bound)
        elif training.input_weights == "gaussian":
            for parameter in network.layers()["input"]:
                nn.init.normal_(parameter)
        if training.second_bias:
            for bias in biases:
                bias.data += torch.empty(units).uniform_(-bound, bound)
    return network


def draw_network(
    training: Training, sizes: Sizes, scale: float, seed: int, run_seed: int
) -> Recurrent:
    """Return a network as its training starts. ``run_seed`` is the config's seed."""
    # The stream leaves out the scale, which pairs networks of one seed across scales.
    rng = stream(run_seed, "network", seed)
    network = initialise(training, sizes, scale, rng)
    if training.first_state == "random":
        network.noise = Noise(FIRST_STATE_SD, int(rng.integers(2**63)))
    return network


def schedule_of(name: str, training: Training, evaluate_every: int) -> Schedule:
    """Return how networks learn. The ``name`` appears in messages."""
    # Two biases get the same gradient, so their sum moves as one bias would at twice the rate.
    factors = {"input.bias": 2.0} if training.second_bias else {}
    if training.layer_norm == "plain":
        factors |= {"norm.weight": 0.0, "norm.bias": 0.0}
    return Schedule(
        name=name,
        optimiser=training.optimiser,
        learning_rate=training.learning_rate,
        epochs=training.epochs,
        evaluate_every=evaluate_every,
        factors=factors,
    )
