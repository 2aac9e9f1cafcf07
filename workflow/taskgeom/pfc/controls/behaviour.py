"""The statistics of Figure 1 under other scorings and samples, and in surrogate players."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from taskgeom.pfc.behaviour.scores import MEASURES, PAIRS, Choices, choices_of, score_choices
from taskgeom.pfc.task import LIKELY, START, SUCCESSORS, rewards
from taskgeom.stats.correlation import pearson, robust_correlation
from taskgeom.stats.effects import share_of
from taskgeom.stats.group import describe, estimate, welch_t

# The states and actions whose outcome stayed at 0.9 under high uncertainty, for some participants.
STUCK = ((4, 0), (5, 0), (5, 1))

Variants = Mapping[str, pd.DataFrame]

SURROGATES = 1000


def score_each_choice(trials: pd.DataFrame) -> pd.DataFrame:
    """Return ``subject goal goal_type uncertainty state action`` and the paper's three scores."""
    tables = []
    for _, played in trials.groupby("subject", sort=False):
        scores = score_choices(played, choices_of(played))
        conditions = played[["subject", "goal", "goal_type", "uncertainty"]]
        stages = conditions.iloc[np.repeat(range(len(played)), 2)]
        states = np.column_stack([np.full(len(played), START), played["s2"]])
        columns = {"state": states, "action": played[["a1", "a2"]].to_numpy(), **scores}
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


def variants(trials: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Return the scored choices of each variant. Those about transitions need someone affected."""
    choices, stuck = score_each_choice(trials), stuck_subjects(trials)
    found = {"paper": choices, "no first visits": without_first_visits(choices)}
    if stuck:
        real, affected = with_real_transitions(choices, stuck), choices["subject"].isin(stuck)
        found |= {
            "real transitions": real,
            "stuck": choices[affected],
            "stuck, real transitions": real[affected],
            "not stuck": choices[~affected],
        }
    return {name: rows for name, rows in found.items() if len(rows)}


def correlations(variants: Variants, rng: np.random.Generator) -> pd.DataFrame:
    """Return ``variant x y`` and the columns of `robust_correlation`, under specific goals."""
    rows = []
    for name, choices in variants.items():
        scores = levels(choices)
        for x, y in PAIRS:
            rows.append(
                {"variant": name, "x": x, "y": y} | robust_correlation(scores[x], scores[y], rng)
            )
    return pd.DataFrame(rows)


def uncertainty_effects(variants: Variants) -> pd.DataFrame:
    """Return, per ``variant measure goal_type``, low less high uncertainty: ``mean sem n t p``.

    ``low high`` is the 95% interval of that mean. ``share`` divides the mean by the paper's
    measure in the same participants, and has its own interval.
    """
    effects = pd.concat(effects_of(rows).assign(variant=name) for name, rows in variants.items())
    keys = ["variant", "measure", "goal_type"]
    values = dict(iter(effects.set_index("subject").groupby(keys, sort=False)["value"]))
    shares = pd.DataFrame(
        share_of(effect, values[("paper", *key[1:])]) for key, effect in values.items()
    )
    return estimate(effects, keys).join(shares)


def cohort_differences(variants: Variants) -> pd.DataFrame:
    """Compare those whose transitions were stuck with the others, by Welch's test.

    A ``quantity`` is a measure's ``level`` under specific goals, or its ``effect`` of uncertainty.
    """
    keys, rows = ["quantity", "measure", "goal_type"], []
    if {"stuck", "not stuck"} <= variants.keys():
        both = []
        for name in ("stuck", "not stuck"):
            means = levels(variants[name]).melt(var_name="measure").assign(goal_type="specific")
            both.append(means.assign(quantity="level", cohort=name))
            both.append(effects_of(variants[name]).assign(quantity="effect", cohort=name))
        for key, table in pd.concat(both).dropna(subset="value").groupby(keys, sort=False):
            means = describe(table, ["cohort"]).set_index("cohort")
            test = welch_t(*(means.iloc[[at]].reset_index() for at in (0, 1))).iloc[0]
            rows.append((*key, *means["mean"], test["t"], test["p"]))
    return pd.DataFrame(rows, columns=[*keys, "stuck", "others", "t", "p"])


def levels(choices: pd.DataFrame) -> pd.DataFrame:
    """Return each subject's MEASURES under specific goals."""
    return choices.query("goal_type == 'specific'").groupby("subject")[[*MEASURES]].mean()


def effects_of(choices: pd.DataFrame) -> pd.DataFrame:
    """Return ``measure goal_type subject value``: low less high uncertainty."""
    keys = ["goal_type", "subject", "uncertainty"]
    long = choices.melt(keys, ["optimality", "consistency"], "measure")
    means = long.groupby(["measure", *keys])["value"].mean().unstack()
    return (means["low"] - means["high"]).reset_index(name="value")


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
        for _, played in trials.groupby("subject", sort=False):
            scored = score_choices(played, play(played, rng))
            specific = played["goal_type"] == "specific"
            pair = np.array([scored["versatility"], scored["consistency"]], dtype=float)
            scores.append(np.nanmean(pair[:, :, specific], axis=(2, 3)))
        found[name] = pd.Series(pearson(*np.stack(scores, axis=-1)))
    found["people - accuracy only"] = found["participants"].item() - found["accuracy only"]
    rows = [(name, *r.quantile([0.5, 0.025, 0.975])) for name, r in found.items()]
    return pd.DataFrame(rows, columns=["player", "r", "low", "high"])
