"""A training run: epochs, learning curves, progress, checkpoints and divergence."""

import logging
from collections.abc import Sequence
from time import monotonic
from typing import Any, Protocol

import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray

from taskgeom.cpro.checkpoint import Checkpoint
from taskgeom.cpro.network import Network, evaluate
from taskgeom.cpro.recipe import Recipe
from taskgeom.cpro.task import encode, make_trials, training_batches, training_set
from taskgeom.logs import progress
from taskgeom.seeds import stream

log = logging.getLogger(__name__)

# Layer norm can keep a runaway network finite for long. Guessing costs 1.39 nats.
RUNAWAY_LOSS = 100.0


class Learner(Protocol):
    """A `Trainer` or an `Ensemble`."""

    def epoch(self, batches: NDArray[np.int64]) -> NDArray[np.float64]: ...
    def state_dict(self) -> dict[str, Any]: ...
    def load_state_dict(self, state: dict[str, Any]) -> None: ...


def make_learner(
    networks: Sequence[Network],
    inputs: NDArray[np.float32],
    responses: NDArray[np.int64],
    recipe: Recipe,
    device: str | None,
) -> Learner:
    """Return an ensemble on the device, or without a device the fast path for one network."""
    lessons = (inputs, responses, recipe.optimiser, recipe.learning_rate)
    # Each route loads only its own code: the environment for a GPU has no numba.
    if device is None:
        from taskgeom.cpro.trainer import Trainer

        (network,) = networks
        return Trainer(network, *lessons)
    from taskgeom.cpro.ensemble import Ensemble

    return Ensemble(networks, *lessons, device)


def train(
    networks: dict[str, Network],
    recipe: Recipe,
    seed: int,
    evaluate_every: int,
    checkpoint: Checkpoint,
    device: str | None = None,
) -> dict[str, pd.DataFrame]:
    """Train named networks in place. Returns ``epoch split loss accuracy`` for each.

    A network diverges when an epoch's mean loss is not under RUNAWAY_LOSS. Its curve then ends at
    that epoch with missing values, and its weights are NaN, so that nothing can use them unawares.
    """
    held_out = make_trials(recipe.held_out).query("split == 'test'")
    splits = {
        "test": (encode(held_out, recipe.context), held_out["response"].to_numpy()),
        "train": training_set(recipe.held_out, recipe.context),
    }
    learner = make_learner(list(networks.values()), *splits["train"], recipe, device)
    title = f"{recipe.name}, {f'{len(networks)} networks' if device else next(iter(networks))}"
    curves: dict[str, list[tuple[int, str, float, float]]] = {name: [] for name in networks}
    learning, first = list(networks), 0
    if saved := checkpoint.load():
        learner.load_state_dict(saved["learner"])
        curves, learning, first = saved["curves"], saved["learning"], saved["epoch"] + 1
        progress.info("%s: resuming after epoch %d", title, saved["epoch"])

    last_saved, epochs_since = monotonic(), 0
    for epoch in range(first, recipe.epochs + 1):
        losses = dict.fromkeys(networks, 0.0)
        if epoch > 0:
            shuffle = stream(seed, "order", epoch) if recipe.stimulus_order == "shuffled" else None
            batches = training_batches(len(splits["train"][1]), shuffle)
            losses = dict(zip(networks, learner.epoch(batches), strict=True))
        for name in learning.copy():
            if not losses[name] < RUNAWAY_LOSS:
                progress.warning("%s, %s: DIVERGED in epoch %d", recipe.name, name, epoch)
                curves[name] += [(epoch, split, np.nan, np.nan) for split in splits]
                learning.remove(name)
            elif epoch % evaluate_every == 0 or epoch == recipe.epochs:
                for split, trials in splits.items():
                    loss, accuracy = evaluate(networks[name], *trials)
                    log.info("%s, epoch %d: %s accuracy %.3f", name, epoch, split, accuracy)
                    curves[name].append((epoch, split, loss, accuracy))
        if not learning:
            break
        epochs_since += 1
        if (elapsed := monotonic() - last_saved) >= checkpoint.seconds:
            state = {"epoch": epoch, "curves": curves, "learning": learning}
            checkpoint.save({**state, "learner": learner.state_dict()})
            left = (recipe.epochs - epoch) * elapsed / epochs_since / 60
            progress.info("%s: epoch %d of %d, %.1f min left", title, epoch, recipe.epochs, left)
            last_saved, epochs_since = monotonic(), 0

    for name in networks.keys() - learning:
        for parameter in networks[name].parameters():
            parameter.data.fill_(torch.nan)
    columns = ["epoch", "split", "loss", "accuracy"]
    return {name: pd.DataFrame(rows, columns=columns) for name, rows in curves.items()}
