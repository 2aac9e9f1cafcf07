"""How versatility and consistency would correlate by their definitions alone."""

import numpy as np
import pandas as pd

from taskgeom.stats.robust import pearson
from taskgeom.twostage.measures import Choices, choices_of, score_choices

SURROGATES = 1000


def goal_blind(trials: pd.DataFrame, rng: np.random.Generator) -> Choices:
    """Rotate a participant's choices against the goals. Biases and repetition stay."""
    order = np.arange(len(trials)) - rng.integers(1, len(trials), size=(SURROGATES, 1))
    return Choices(*(values[0, order] for values in choices_of(trials)))


def accuracy_only(trials: pd.DataFrame, rng: np.random.Generator) -> Choices:
    """Deal a participant's errors anew among their choices of the same stage and goal type.

    Optimality, the states, and the choices between equal actions all stay.
    """
    real = choices_of(trials)
    optimal = score_choices(trials, real)["optimality"][0]
    actions = np.tile(np.column_stack([real.a1[0], real.a2[0]]), (SURROGATES, 1, 1))
    for rows in trials.groupby("goal_type").indices.values():
        for stage in range(2):
            scored = rows[~np.isnan(optimal[rows, stage])]
            dealt = rng.permuted(np.tile(optimal[scored, stage], (SURROGATES, 1)), axis=1)
            actions[:, scored, stage] ^= dealt != optimal[scored, stage]
    s2, s3 = (np.repeat(states, SURROGATES, axis=0) for states in (real.s2, real.s3))
    return Choices(actions[..., 0], s2, actions[..., 1], s3)


PLAYERS = {
    "participants": lambda trials, _: choices_of(trials),
    "goal-blind": goal_blind,
    "accuracy only": accuracy_only,
}


def surrogate_correlations(trials: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Return ``player r low high``: the median and the central 95% over the surrogate groups.

    ``people - accuracy only`` is what the participants' r has beyond those surrogates'.
    """
    found = {}
    for name, play in PLAYERS.items():
        scores = []
        for _, own in trials.groupby("subject", sort=False):
            scored, specific = score_choices(own, play(own, rng)), own["goal_type"] == "specific"
            pair = np.array([scored["versatility"], scored["consistency"]], dtype=float)
            scores.append(np.nanmean(pair[:, :, specific], axis=(2, 3)))
        found[name] = pd.Series(pearson(*np.stack(scores, axis=-1)))
    found["people - accuracy only"] = found["participants"].item() - found["accuracy only"]
    rows = [(name, *r.quantile([0.5, 0.025, 0.975])) for name, r in found.items()]
    return pd.DataFrame(rows, columns=["player", "r", "low", "high"])
