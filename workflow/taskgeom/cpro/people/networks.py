"""A network as a participant: its choices, its time to decision, and what it learns first."""

import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray

from taskgeom.cpro.network import task_of
from taskgeom.cpro.people.scores import COLUMNS, LOGIC, difficulty
from taskgeom.cpro.recipe import Recipe
from taskgeom.cpro.task import encode, examples, make_trials
from taskgeom.networks.rnn import Recurrent, hidden_states
from taskgeom.networks.training import Checkpoint, Task, train
from taskgeom.regimes.network import schedule_of

BOUND = 0.9  # above the 0.75 that the rules alone can give to a response
EVALUATIONS = 20
RETRACED = "retraced network"  # its name in messages


def decisions(probabilities: NDArray[np.floating]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return each trial's choice and its timepoint, given (timepoints, trials, responses).

    The choice is the likeliest response at the end. It is made when its probability reaches BOUND
    for good, or else at the end.
    """
    chosen = probabilities[-1].argmax(axis=1)
    sure = probabilities[:, np.arange(len(chosen)), chosen] >= BOUND
    held = np.logical_and.accumulate(sure[::-1]).sum(axis=0)
    return chosen, len(sure) - np.maximum(held, 1)


@torch.no_grad()
def play(network: Recurrent, recipe: Recipe) -> pd.DataFrame:
    """Return all trials, with the columns of `people.score`."""
    trials = make_trials(recipe.held_out)
    states = torch.from_numpy(hidden_states(network, encode(trials, recipe.context)))
    chosen, time = decisions(network.readout(states).softmax(dim=-1).numpy())
    return trials.assign(chosen=chosen, time=time, new=trials["split"] == "test")


def task_by_logic(recipe: Recipe, run_seed: int) -> Task:
    """Return the recipe's task, scored on each logic rule's training contexts."""
    taught = make_trials(recipe.held_out, recipe.training_contexts).query("split == 'train'")
    splits = {logic: examples(taught[taught["logic"] == logic], recipe.context) for logic in LOGIC}
    return task_of(recipe, run_seed)._replace(splits=splits)


def learning_order(curves: pd.DataFrame) -> pd.DataFrame:
    """Return COLUMNS for the area under each rule's learning curve, which is its mean accuracy."""
    areas = curves[curves["epoch"] > 0].groupby("split")["accuracy"].mean(skipna=False)
    return pd.DataFrame(difficulty("learning", areas), columns=COLUMNS)


def retrace(
    start: Recurrent, recipe: Recipe, run_seed: int, checkpoint: Checkpoint, device: str | None
) -> pd.DataFrame:
    """Train a network from its ``start`` again, on the same batches, and give `learning_order`."""
    schedule = schedule_of(recipe.name, recipe.training, max(recipe.epochs // EVALUATIONS, 1))
    task = task_by_logic(recipe, run_seed)
    return learning_order(train({RETRACED: start}, task, schedule, checkpoint, device)[RETRACED])
