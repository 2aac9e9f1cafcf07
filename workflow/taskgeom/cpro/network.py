"""The networks of study 1: how they start, what they are taught, and how they score."""

from pathlib import Path

import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray
from torch import nn

from taskgeom.cpro.recipe import Recipe
from taskgeom.cpro.task import (
    N_INPUTS,
    N_RESPONSES,
    RULES,
    encode,
    histories,
    make_trials,
    training_batches,
    training_set,
)
from taskgeom.networks.rnn import RNN, Noise, evaluate
from taskgeom.networks.training import Schedule, Task
from taskgeom.seeds import stream

FIRST_STATE_SD = 0.1  # small beside the later states, which layer norm gives an SD near 0.6


class Network(RNN):
    """An `RNN` for C-PRO: it maps inputs (trials, timepoints, 20) to logits (trials, 4).

    Args:
        units: The size of the hidden state.
        scale: What multiplies the initial recurrent weights. Small is rich, and large is lazy.

    Example:
        >>> Network(units=64)(torch.zeros(5, 10, 20)).shape
        torch.Size([5, 4])
    """

    def __init__(self, units: int = 128, scale: float = 1.0) -> None:
        super().__init__(N_INPUTS, units, N_RESPONSES, scale)


def initialise(
    units: int,
    scale: float,
    rng: np.random.Generator,
    input_weights: str = "linear",
    second_bias: bool = False,
) -> Network:
    """Draw a network from ``rng``. Equal streams give networks that differ in scale alone.

    Input weights are PyTorch's for a ``linear`` layer or a ``recurrent`` cell, or ``gaussian``.
    A ``second_bias``, that of the recurrent layer, is added to the first.
    """
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(int(rng.integers(2**63)))
        network = Network(units, scale)
        if input_weights == "recurrent":
            for parameter in network.input.parameters():
                nn.init.uniform_(parameter, -(units**-0.5), units**-0.5)
        elif input_weights == "gaussian":
            nn.init.normal_(network.input.weight)
        if second_bias:
            network.input.bias.data += torch.empty(units).uniform_(-(units**-0.5), units**-0.5)
    return network


def starting_network(recipe: Recipe, scale: float, seed: int, run_seed: int) -> Network:
    """Return a network as its training starts. ``run_seed`` is the config's seed."""
    # The stream leaves out the scale, which pairs networks of one seed across scales.
    rng = stream(run_seed, "network", seed)
    network = initialise(recipe.units, scale, rng, recipe.input_weights, recipe.second_bias)
    if recipe.first_state == "random":
        network.noise = Noise(FIRST_STATE_SD, int(rng.integers(2**63)))
    return network


def trained_network(path: str | Path, recipe: Recipe, seed: int, run_seed: int) -> Network:
    """Return a network as its training ended. Its file has the weights, but not the first state."""
    network = starting_network(recipe, 1.0, seed, run_seed)
    network.load_state_dict(torch.load(path, weights_only=True))
    return network


def task_of(recipe: Recipe, run_seed: int) -> Task:
    """Return C-PRO as a recipe teaches it. ``run_seed`` is the config's seed."""
    held_out = make_trials(recipe.held_out).query("split == 'test'")
    splits = {
        "test": (encode(held_out, recipe.context), held_out["response"].to_numpy()),
        "train": training_set(recipe.held_out, recipe.context),
    }

    def batches(epoch: int) -> NDArray[np.int64]:
        rng = stream(run_seed, "order", epoch)
        return training_batches(len(splits["train"][1]), recipe.stimulus_order, rng)

    return Task(splits, batches, histories(recipe.stimulus_order))


def schedule_of(recipe: Recipe, evaluate_every: int) -> Schedule:
    """Return how a recipe's networks learn."""
    # Two biases get the same gradient, so their sum moves as one bias would at twice the rate.
    factors = {"input.bias": 2.0} if recipe.second_bias else {}
    if recipe.layer_norm == "plain":
        factors |= {"norm.weight": 0.0, "norm.bias": 0.0}
    return Schedule(
        recipe.name, recipe.optimiser, recipe.learning_rate, recipe.epochs, evaluate_every, factors
    )


def held_out_accuracy(network: Network, recipe: Recipe) -> pd.DataFrame:
    """Return the accuracy (0-1) as ``context value``. A diverged network has no rows."""
    rows = []
    for rules, trials in make_trials(recipe.held_out).query("split == 'test'").groupby(list(RULES)):
        inputs, responses = encode(trials, recipe.context), trials["response"].to_numpy()
        loss, accuracy = evaluate(network, inputs, responses)
        rows += [] if np.isnan(loss) else [(" ".join(rules), accuracy)]
    return pd.DataFrame(rows, columns=["context", "value"])
