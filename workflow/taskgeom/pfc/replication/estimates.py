"""The paper's claims about behaviour, in its own cohort and in a second one."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from taskgeom.io.results import inherit
from taskgeom.pfc.behaviour.agents import MODELS, simulate_agents
from taskgeom.pfc.behaviour.scores import MEASURES, PAIRS
from taskgeom.pfc.controls.behaviour import effects_of, levels, score_each_choice, variants
from taskgeom.seeds import stream
from taskgeom.stats.correlation import robust_correlation
from taskgeom.stats.group import estimate

KEYS = ["statistic", "measure", "part"]
TRANSITIONS = ("stuck", "not stuck", "real transitions")


def score_cohort(trials: pd.DataFrame, agents: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Return KEYS and ``subject value``, given the parameters of the ``agents`` to compare with.

    A ``level`` is a measure under specific goals, and an ``effect`` is low less high uncertainty. A
    ``lead`` is the level less the mean of one kind of agent, on the same schedule.
    """
    choices = score_each_choice(trials)
    people = levels(choices)
    tables = {("level", "specific"): people}
    for model in MODELS:
        means = {
            subject: simulate_agents(model, schedule, agents, stream(seed, model, subject)).mean()
            for subject, schedule in trials.groupby("subject")
        }
        tables["lead", model] = people - pd.DataFrame(means).T[list(MEASURES)]
    wide = pd.concat(tables, names=["statistic", "part", "subject"])
    long = wide.melt(var_name="measure", ignore_index=False).reset_index()
    return inherit(pd.concat([long, _effects(choices)]), trials)


def _effects(choices: pd.DataFrame) -> pd.DataFrame:
    return effects_of(choices).rename(columns={"goal_type": "part"}).assign(statistic="effect")


def samples(
    everyone: Mapping[str, pd.DataFrame], included: Mapping[str, pd.DataFrame]
) -> pd.DataFrame:
    """Stack the samples that are judged, under ``cohort``. ``source`` is whom each came from.

    By their cohort's name, ``everyone`` has `score_cohort`, and ``included`` the trials that the
    exclusion rules keep. Stuck transitions give further samples of the effect that they bear on.
    """
    scores = {name: cohort.assign(source=name) for name, cohort in everyone.items()}
    kept = {
        name: cohort[cohort["subject"].isin(included[name]["subject"])]
        for name, cohort in scores.items()
    }
    tables = kept | {"pooled": pd.concat(kept.values())}
    tables |= {f"{name}, nobody excluded": cohort for name, cohort in scores.items()}
    for name, trials in included.items():
        for variant, choices in variants(trials).items():
            if variant in TRANSITIONS:
                effects = _effects(choices).query(
                    "measure == 'optimality' and part == 'nonspecific'"
                )
                tables[f"{name}, {variant}"] = inherit(effects.assign(source=name), trials)
    table = pd.concat(tables, names=["cohort"]).reset_index(0)
    return table[["cohort", "source", "subject", *KEYS, "value", "behaviour"]]


def summarise_samples(participants: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Return ``cohort``, KEYS and ``mean low high n t p``. A ``correlation`` is of two levels."""
    tables = []
    for cohort, sample in participants.groupby("cohort", sort=False):
        wide = sample.query("statistic == 'level'").pivot(
            index=["source", "subject"], columns="measure", values="value"
        )
        # Otherwise a difference between the cohorts would pass for a correlation among people.
        wide -= wide.groupby("source").transform("mean")
        correlations = pd.DataFrame(
            {"statistic": "correlation", "measure": x, "part": y}
            | robust_correlation(wide[x], wide[y], rng)
            for x, y in (PAIRS if len(wide) else [])
        )
        table = pd.concat([estimate(sample, KEYS), correlations.rename(columns={"r": "mean"})])
        table.loc[table["statistic"] == "level", ["t", "p"]] = np.nan
        columns = ["cohort", *KEYS, "mean", "low", "high", "n", "t", "p"]
        tables.append(inherit(table.assign(cohort=cohort)[columns], sample))
    return pd.concat(tables, ignore_index=True)
