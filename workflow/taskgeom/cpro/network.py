"""The networks of study 1: how they start, what they are taught, and how they score."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray

from taskgeom.cpro.recipe import Recipe
from taskgeom.cpro.task import (
    N_INPUTS,
    N_RESPONSES,
    RULES,
    encode,
    examples,
    histories,
    make_trials,
    training_batches,
)
from taskgeom.networks.rnn import RNN, Recurrent, evaluate, hidden_states
from taskgeom.networks.training import Checkpoint, Task, train
from taskgeom.regimes.network import Sizes, draw_network, schedule_of
from taskgeom.seeds import stream

SIZES = Sizes(N_INPUTS, N_RESPONSES)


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


def starting_network(recipe: Recipe, scale: float, seed: int, run_seed: int) -> Recurrent:
    """Return a network as its training starts. ``run_seed`` is the config's seed."""
    return draw_network(recipe.training, SIZES, scale, seed, run_seed)


def trained_network(path: str | Path, recipe: Recipe, seed: int, run_seed: int) -> Recurrent:
    """Return a network as its training ended. Its file has the weights, but not the first state."""
    network = starting_network(recipe, 1.0, seed, run_seed)
    network.load_state_dict(torch.load(path, weights_only=True))
    return network


def task_of(recipe: Recipe, run_seed: int) -> Task:
    """Return C-PRO as a recipe teaches it. ``run_seed`` is the config's seed."""
    trials = make_trials(recipe.held_out, recipe.training_contexts)
    splits = {
        split: examples(trials[trials["split"] == split], recipe.context)
        for split in ("test", "train")
    }

    def batches(epoch: int) -> NDArray[np.int64]:
        dealt = training_batches(recipe.stimulus_order, stream(run_seed, "order", epoch))
        # Fewer contexts come round more often, so that every recipe takes the same steps.
        return (dealt + (epoch - 1) * dealt.size) % len(splits["train"][1])

    return Task(splits["train"], splits, batches, histories(recipe.stimulus_order))


def train_together(
    recipe: Recipe,
    networks: Sequence[tuple[float, int]],
    run_seed: int,
    evaluate_every: int,
    checkpoint: Checkpoint,
    device: str | None,
) -> list[tuple[Recurrent, pd.DataFrame]]:
    """Train a network per scale and seed, and return each with its learning curves.

    Several need a ``device``, on which they make an ensemble. One needs none.
    """
    named = {
        f"scale {scale:g}, seed {seed}": starting_network(recipe, scale, seed, run_seed)
        for scale, seed in networks
    }
    task, schedule = (
        task_of(recipe, run_seed),
        schedule_of(recipe.name, recipe.training, evaluate_every),
    )
    curves = train(named, task, schedule, checkpoint, device)
    return [(network, curves[name]) for name, network in named.items()]


def record_states(path: str, recipe: Recipe, seed: int, run_seed: int) -> NDArray[np.float32]:
    """Return a stored network's hidden states on all trials: (timepoints, trials, units)."""
    network = trained_network(path, recipe, seed, run_seed)
    return hidden_states(network, encode(make_trials(), recipe.context))


def held_out_accuracy(network: Recurrent, recipe: Recipe) -> pd.DataFrame:
    """Return the accuracy (0-1) as ``context value``. A diverged network has no rows."""
    rows = []
    for rules, trials in make_trials(recipe.held_out).query("split == 'test'").groupby(list(RULES)):
        loss, accuracy = evaluate(network, *examples(trials, recipe.context))
        if not np.isnan(loss):
            rows.append((" ".join(rules), accuracy))
    return pd.DataFrame(rows, columns=["context", "value"])
