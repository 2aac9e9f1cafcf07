"""An experiment's networks: what they are taught, and their hidden states over training."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from taskgeom.experiment.trials import Trials
from taskgeom.networks.rnn import Recurrent, hidden_states
from taskgeom.networks.training import Checkpoint, Snapshots, Task, train
from taskgeom.regimes.network import Sizes, draw_network, schedule_of
from taskgeom.regimes.training import Training
from taskgeom.seeds import stream

EVALUATIONS = 20  # the points of a learning curve

Settings = Mapping[str, Any]  # the config's section, as far as it bears on training


def task_of(trials: Trials, batch_size: int, order: str, run_seed: int) -> Task:
    """Teach the trials that are not held out, in batches of a ``shuffled`` or ``fixed`` order."""
    splits = {
        split: (trials.inputs[chosen], trials.targets[chosen])
        for split, chosen in (("test", trials.held_out), ("train", ~trials.held_out))
    }
    taught = len(splits["train"][1])
    size = min(batch_size, taught)
    dealt = np.arange(taught // size * size).reshape(-1, size)

    def batches(epoch: int) -> NDArray[np.int64]:
        # Trials that fill no whole batch get their turn in another epoch.
        if order == "fixed" or size == taught:
            return (dealt + (epoch - 1) * dealt.size) % taught
        return stream(run_seed, "order", epoch).permutation(taught)[dealt]

    return Task(splits["train"], splits, batches)


def starting_network(
    trials: Trials, settings: Settings, scale: float, seed: int, run_seed: int
) -> Recurrent:
    """Return a network of the task's sizes, as its training starts."""
    sizes = Sizes(trials.inputs.shape[2], trials.classes)
    return draw_network(Training.of(settings), sizes, scale, seed, run_seed)


def train_network(
    network: Recurrent,
    name: str,
    trials: Trials,
    settings: Settings,
    run_seed: int,
    checkpoint: Checkpoint,
) -> tuple[dict[int, Any], pd.DataFrame]:
    """Return the weights at each checkpoint and at the end, by epoch, and the learning curves.

    A network that diverged has no weights at any epoch.
    """
    training = Training.of(settings)
    task = task_of(trials, settings["batch_size"], settings["order"], run_seed)
    schedule = schedule_of("experiment", training, max(1, training.epochs // EVALUATIONS))
    snapshots: Snapshots = {
        epoch: {} for epoch in sorted({*settings["checkpoints"], training.epochs})
    }
    curves = train({name: network}, task, schedule, checkpoint, snapshots=snapshots)[name]
    if not snapshots[training.epochs]:
        return {}, curves
    return {epoch: weights[name] for epoch, weights in snapshots.items()}, curves


def states_over_training(
    network: Recurrent, weights: Mapping[int, Any], trials: Trials
) -> Iterator[tuple[int, NDArray[np.float32]]]:
    """Yield each epoch, with the hidden states (times, trials, units) that its weights give."""
    for epoch, state in weights.items():
        network.load_state_dict(state)
        yield epoch, hidden_states(network, trials.inputs)
