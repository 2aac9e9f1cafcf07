"""Study 2's behavioural measures, under other conventions than the paper's."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from taskgeom.twostage.measures import MEASURES, choices_of, score_choices
from taskgeom.twostage.task import LIKELY, START, SUCCESSORS, rewards

# The states and actions whose outcome stayed at 0.9 under high uncertainty, for some participants.
STUCK = ((4, 0), (5, 0), (5, 1))


def score_each_choice(trials: pd.DataFrame) -> pd.DataFrame:
    """Return ``subject goal goal_type uncertainty state action`` and the paper's three scores."""
    tables = []
    for _, own in trials.groupby("subject", sort=False):
        scores = score_choices(own, choices_of(own))
        stages = own[["subject", "goal", "goal_type", "uncertainty"]].iloc[
            np.repeat(range(len(own)), 2)
        ]
        states = np.column_stack([np.full(len(own), START), own["s2"]])
        columns = {"state": states, "action": own[["a1", "a2"]].to_numpy(), **scores}
        tables.append(stages.assign(**{name: values.ravel() for name, values in columns.items()}))
    return pd.concat(tables, ignore_index=True).astype(dict.fromkeys(MEASURES, float))


def without_first_visits(choices: pd.DataFrame) -> pd.DataFrame:
    """Leave unscored each choice that has no earlier one to be compared with."""
    return choices.assign(
        versatility=choices["versatility"].where(choices.duplicated(["subject", "state"])),
        consistency=choices["consistency"].where(choices.duplicated(["subject", "state", "goal"])),
    )


def stuck_subjects(trials: pd.DataFrame) -> list[str]:
    """List those for whom STUCK's outcomes under high uncertainty were nearer to 0.9 than 0.5."""
    stuck = pd.MultiIndex.from_frame(trials[["s2", "a2"]]).isin(STUCK)
    rows = trials[stuck & (trials["uncertainty"] == "high")]
    likely = rows["s3"] == SUCCESSORS[rows["s2"], rows["a2"], 0]
    share = likely.groupby(rows["subject"]).mean()
    return list(share.index[share > np.mean([*LIKELY.values()])])


def with_real_transitions(choices: pd.DataFrame, subjects: list[str]) -> pd.DataFrame:
    """Score these participants' optimality by the probabilities that they met."""
    optimality = choices["optimality"].copy()
    affected = choices[choices["subject"].isin(subjects) & (choices["uncertainty"] == "high")]
    for goal, rows in affected.groupby("goal"):
        values = _stuck_values(goal)
        advantage = (
            values[rows["state"], rows["action"]] - values[rows["state"], 1 - rows["action"]]
        )
        optimality[rows.index] = np.where(np.abs(advantage) < 1e-9, np.nan, advantage > 0)
    return choices.assign(optimality=optimality)


def _stuck_values(goal: int) -> NDArray[np.float64]:
    """As `task.true_values` under high uncertainty."""
    likely = np.full(SUCCESSORS.shape[:2], LIKELY["high"])
    likely[tuple(np.transpose(STUCK))] = LIKELY["low"]
    probabilities = np.stack([likely, 1 - likely], axis=-1)
    values: NDArray[np.float64] = (rewards(goal)[SUCCESSORS] * probabilities).sum(axis=-1)
    values[START] = (values.max(axis=1)[SUCCESSORS[START]] * probabilities[START]).sum(axis=-1)
    return values
