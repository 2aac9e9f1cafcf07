"""The families of networks, compared across seeds."""

from itertools import product

import numpy as np
import pandas as pd

from taskgeom.pfc.behaviour.scores import MEASURES
from taskgeom.pfc.task import ANY_COIN, LIKELY, N_CHOICE_STATES, START, SUCCESSORS, true_values
from taskgeom.stats.correlation import robust_correlation
from taskgeom.stats.group import describe, with_differences, with_interval

KEYS = ["family", "test", "trials", "measure"]
FAMILIES = [("factorised", "compressed"), ("factorised", "nonlinear")]
CONTRASTS = [("ccgp", "within"), ("uncertainty_specific", "uncertainty_nonspecific")]


def blind_regret(trials: pd.DataFrame) -> float:
    """Return the least regret under the non-specific goal of a policy that ignores uncertainty."""
    levels = trials.query("goal_type == 'nonspecific'").groupby("subject")["uncertainty"]
    shares = levels.value_counts(normalize=True).unstack(fill_value=0).mean()
    policies = np.array([(0, *actions) for actions in product((0, 1), repeat=N_CHOICE_STATES)])
    regrets = []
    for level, likely in LIKELY.items():
        values = true_values(ANY_COIN, level)
        reached = SUCCESSORS[START, policies[:, START]]
        earned = values[reached, np.take_along_axis(policies, reached, 1)] @ [likely, 1 - likely]
        regrets.append(shares.get(level, 0) * (values[START].max() - earned))
    return float(np.sum(regrets, axis=0).min())


def summarise_policies(
    networks: pd.DataFrame, blind: float, rng: np.random.Generator
) -> pd.DataFrame:
    """Return KEYS and ``mean low high n``, given KEYS and ``seed value``, and `blind_regret`.

    The test ``correlation`` is that of the goal's CCGP with behaviour under specific goals.
    """
    table = with_differences(networks, "measure", *CONTRASTS)
    regret = table.query("measure == 'regret' and trials == 'nonspecific'")
    beyond = regret.assign(measure="regret - blind", value=regret["value"] - blind)
    table = with_differences(pd.concat([table, beyond]), "family", *FAMILIES)
    means = with_interval(describe(table, KEYS))

    scores = per_network(networks)
    centred = scores - scores.groupby("family").transform("mean")
    correlations = pd.DataFrame(
        {"family": name, "test": "correlation", "trials": "specific", "measure": measure}
        | robust_correlation(sample["ccgp"], sample[measure], rng)
        for name, sample in {"all": scores, "within families": centred}.items()
        for measure in MEASURES
    )
    table = pd.concat([means, correlations.rename(columns={"r": "mean"})], ignore_index=True)
    return table[[*KEYS, "mean", "low", "high", "n"]]


def per_network(networks: pd.DataFrame) -> pd.DataFrame:
    """Return each intact network's MEASURES and ``ccgp``, by family and seed."""
    chosen = networks.query("(test == 'intact' and trials == 'specific') or measure == 'ccgp'")
    return chosen.pivot(index=["family", "seed"], columns="measure", values="value")
