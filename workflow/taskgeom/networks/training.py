"""A training run: epochs, learning curves, progress, checkpoints and divergence."""

import logging
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from pickle import UnpicklingError
from time import monotonic
from typing import Any, NamedTuple, Protocol

import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray

from taskgeom.logs import progress
from taskgeom.networks.autograd import Autograd
from taskgeom.networks.rnn import RNN, Recurrent, evaluate, weights_of

log = logging.getLogger(__name__)

# A loss above this counts as divergence, since layer norm can keep it finite for long. Guessing
# among four costs 1.39 nats.
RUNAWAY_LOSS = 100.0

# Inputs (trials, timepoints, inputs), and the right responses, as `rnn.answers` takes them.
Examples = tuple[NDArray[np.float32], NDArray[np.int64]]
# By epoch and by name, networks' weights.
Snapshots = dict[int, dict[str, dict[str, torch.Tensor]]]


class Task(NamedTuple):
    """What there is to learn.

    The ``taught`` examples are learnt, and the named ``splits`` are scored. ``batches`` deals the
    former's numbers into an array (batches, trials), given the epoch. ``histories`` are those of
    `Recurrent.states`.
    """

    taught: Examples
    splits: Mapping[str, Examples]
    batches: Callable[[int], NDArray[np.int64]]
    histories: Sequence[int] | None = None


class Schedule(NamedTuple):
    """How it is learnt. ``optimiser`` is ``sgd`` or ``adam``, and ``name`` appears in messages.

    ``factors`` multiply the learning rate of the parameters that they name.
    """

    name: str
    optimiser: str
    learning_rate: float
    epochs: int
    evaluate_every: int
    factors: Mapping[str, float] | None = None


class Checkpoint(NamedTuple):
    """``key`` stands for the settings and the code. A state saved under another is not resumed."""

    path: Path
    key: str
    seconds: float = 20  # between saves

    def save(self, state: dict[str, Any]) -> None:
        """Replace the file in one move, so that a kill leaves the last state whole."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        partial = self.path.with_suffix(".part")
        torch.save({"key": self.key, **state}, partial)
        os.replace(partial, self.path)

    def load(self) -> dict[str, Any] | None:
        """Return the saved state, or None if there is none to go on from."""
        if not self.path.exists():
            return None
        try:
            state: dict[str, Any] = torch.load(self.path, map_location="cpu", weights_only=True)
        except (OSError, EOFError, RuntimeError, UnpicklingError):
            log.warning("%s is damaged, so training starts afresh.", self.path)
            return None
        if state.get("key") != self.key:
            log.warning("%s is from other settings or code, so training starts afresh.", self.path)
            return None
        return state

    def remove(self) -> None:
        """Delete the state, once the results are written."""
        for path in (self.path, self.path.with_suffix(".part")):
            path.unlink(missing_ok=True)


class Learner(Protocol):
    """A `Trainer`, an `Ensemble` or `Autograd`."""

    def epoch(self, batches: NDArray[np.int64]) -> NDArray[np.float64]: ...
    def state_dict(self) -> dict[str, Any]: ...
    def load_state_dict(self, state: dict[str, Any]) -> None: ...


def make_learner(
    networks: Sequence[Recurrent], task: Task, schedule: Schedule, device: str | None
) -> Learner:
    """Return an `RNN`'s fast path: an ensemble on the device, or else that for one network."""
    lessons = (*task.taught, schedule.optimiser, schedule.learning_rate)
    tuned = [network for network in networks if isinstance(network, RNN)]
    if not tuned:
        return Autograd(networks, *lessons, device=device or "cpu", histories=task.histories)
    # Each route loads only its own code: the environment for a GPU has no numba.
    if device is None:
        from taskgeom.networks.trainer import Trainer

        (network,) = tuned
        return Trainer(network, *lessons, factors=schedule.factors)
    from taskgeom.networks.ensemble import Ensemble

    return Ensemble(
        tuned, *lessons, device=device, histories=task.histories, factors=schedule.factors
    )


def train(
    networks: Mapping[str, Recurrent],
    task: Task,
    schedule: Schedule,
    checkpoint: Checkpoint,
    device: str | None = None,
    snapshots: Snapshots | None = None,
) -> dict[str, pd.DataFrame]:
    """Train named networks in place. Returns ``epoch split loss accuracy`` for each.

    A network diverges when an epoch's mean loss, or its final one, is not under RUNAWAY_LOSS. Its
    curve then ends with missing values, and its weights are NaN, so that none are used unawares.
    ``snapshots`` is filled in, for the epochs that it has, with the networks that are still sound.
    """
    learner = make_learner(list(networks.values()), task, schedule, device)
    who = f"{len(networks)} networks" if device else next(iter(networks))
    title, epochs = f"{schedule.name}, {who}", schedule.epochs
    curves: dict[str, list[tuple[int, str, float, float]]] = {name: [] for name in networks}
    learning, first, snapshots = list(networks), 0, snapshots or {}
    if saved := checkpoint.load():
        learner.load_state_dict(saved["learner"])
        curves, learning, first = saved["curves"], saved["learning"], saved["epoch"] + 1
        snapshots.update(saved.get("snapshots", {}))
        progress.info("%s: resuming after epoch %d", title, saved["epoch"])

    last_saved, epochs_since = monotonic(), 0
    for epoch in range(first, epochs + 1):
        losses = dict.fromkeys(networks, 0.0)
        if epoch > 0:
            losses = dict(zip(networks, learner.epoch(task.batches(epoch)), strict=True))
        for name in learning.copy():
            due = epoch % schedule.evaluate_every == 0 or epoch == epochs
            scores = {s: evaluate(networks[name], *task.splits[s]) for s in task.splits if due}
            # No further epoch would show what the last step did.
            sound = epoch < epochs or any(loss < RUNAWAY_LOSS for loss, _ in scores.values())
            if not (sound and losses[name] < RUNAWAY_LOSS):
                progress.warning("%s, %s: DIVERGED in epoch %d", schedule.name, name, epoch)
                curves[name] += [(epoch, split, np.nan, np.nan) for split in task.splits]
                learning.remove(name)
            else:
                for split, (loss, accuracy) in scores.items():
                    log.info("%s, epoch %d: %s accuracy %.3f", name, epoch, split, accuracy)
                    curves[name].append((epoch, split, loss, accuracy))
        if epoch in snapshots:
            snapshots[epoch] = {name: weights_of(networks[name]) for name in learning}
        if not learning:
            break
        epochs_since += 1
        if (elapsed := monotonic() - last_saved) >= checkpoint.seconds:
            state = {"epoch": epoch, "curves": curves, "learning": learning, "snapshots": snapshots}
            checkpoint.save({**state, "learner": learner.state_dict()})
            left = (epochs - epoch) * elapsed / epochs_since / 60
            progress.info("%s: epoch %d of %d, %.1f min left", title, epoch, epochs, left)
            last_saved, epochs_since = monotonic(), 0

    for name in networks.keys() - learning:
        for parameter in networks[name].parameters():
            parameter.data.fill_(torch.nan)
    columns = ["epoch", "split", "loss", "accuracy"]
    return {name: pd.DataFrame(rows, columns=columns) for name, rows in curves.items()}
