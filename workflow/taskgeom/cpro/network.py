"""The networks of study 1: how they start, what they are taught, and how they score."""

from pathlib import Path

import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray
from torch import nn

from taskgeom.cpro.recipe import Recipe
from taskgeom.cpro.task import (
    HISTORIES,
    N_INPUTS,
    N_RESPONSES,
    RULES,
    encode,
    make_trials,
    training_batches,
    training_set,
)
from taskgeom.networks.rnn import RNN, evaluate
from taskgeom.networks.training import Schedule, Task
from taskgeom.seeds import stream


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


def task_of(recipe: Recipe, run_seed: int) -> Task:
    """Return C-PRO as a recipe teaches it. ``run_seed`` is the config's seed."""
    held_out = make_trials(recipe.held_out).query("split == 'test'")
    splits = {
        "test": (encode(held_out, recipe.context), held_out["response"].to_numpy()),
        "train": training_set(recipe.held_out, recipe.context),
    }

    def batches(epoch: int) -> NDArray[np.int64]:
        rng = stream(run_seed, "order", epoch) if recipe.stimulus_order == "shuffled" else None
        return training_batches(len(splits["train"][1]), rng)

    return Task(splits, batches, HISTORIES)


def schedule_of(recipe: Recipe, evaluate_every: int) -> Schedule:
    """Return how a recipe's networks learn."""
    return Schedule(
        recipe.name, recipe.optimiser, recipe.learning_rate, recipe.epochs, evaluate_every
    )


def load_network(path: str | Path) -> Network:
    """Load a saved state dict into a network of the matching size."""
    weights = torch.load(path, weights_only=True)
    network = Network(units=len(weights["recurrent.weight"]))
    network.load_state_dict(weights)
    return network


def held_out_accuracy(network: Network, recipe: Recipe) -> pd.DataFrame:
    """Return the accuracy (0-1) as ``context value``. A diverged network has no rows."""
    rows = []
    for rules, trials in make_trials(recipe.held_out).query("split == 'test'").groupby(list(RULES)):
        inputs, responses = encode(trials, recipe.context), trials["response"].to_numpy()
        loss, accuracy = evaluate(network, inputs, responses)
        rows += [] if np.isnan(loss) else [(" ".join(rules), accuracy)]
    return pd.DataFrame(rows, columns=["context", "value"])
