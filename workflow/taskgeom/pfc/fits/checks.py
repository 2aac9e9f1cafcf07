"""Whether fitted models can be trusted: what they play like, and whether a fit finds them again."""

import numpy as np
import pandas as pd

from taskgeom.pfc.behaviour.scores import (
    MEASURES,
    score_participants,
    score_players,
    under_specific_goals,
)
from taskgeom.pfc.fits.likelihood import MODELS, PARAMETERS, fit, simulate
from taskgeom.stats.correlation import robust_correlation
from taskgeom.stats.group import describe, with_differences, with_interval

PLAYERS = 50  # per person and model


def is_best(fits: pd.DataFrame) -> pd.Series:
    """Mark the model that has the lowest BIC, among one player's fits."""
    free = fits["model"].map({model: n_free for model, (n_free, _) in MODELS.items()})
    bic = free * np.log(fits["choices"]) - 2 * fits["log_likelihood"]
    return pd.Series(fits.index == bic.idxmin(), fits.index)


def check_fits(trials: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Return one person's `fit`, with what each model gives back on their schedule.

    Beside each of the person's MEASURES is its ``predicted_`` mean over PLAYERS agents. One of
    those is fitted as a person would be, which gives its ``recovered_`` PARAMETERS and ``model``.
    """
    fits, rows = fit(trials), []
    choices = simulate(trials, fits.loc[fits.index.repeat(PLAYERS)], rng)
    scores = under_specific_goals(score_players(trials, choices))
    predicted = scores.groupby(scores["player"] // PLAYERS)[list(MEASURES)].mean()
    for number, model in enumerate(MODELS):
        played = {name: steps[number * PLAYERS] for name, steps in choices._asdict().items()}
        again = fit(trials.assign(**played), held_out=False).set_index("model", drop=False)
        rows.append({**again[PARAMETERS].loc[model], "model": is_best(again).idxmax()})
    observed = under_specific_goals(score_participants(trials)).iloc[0]
    found = [predicted.add_prefix("predicted_"), pd.DataFrame(rows).add_prefix("recovered_")]
    return fits.assign(best=is_best(fits), **observed).join(found)


def summarise_fits(fits: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Return ``model statistic part mean low high n``, over the participants of all cohorts.

    ``held_out`` is the held-out log likelihood per choice, and ``best`` the share that BIC prefers,
    with a cohort as their part. ``chosen`` is the share of a model's agents for which BIC prefers
    the part. ``recovery`` and ``prediction`` are correlations, and ``bias`` is predicted less
    observed.
    """
    values = {
        **{("chosen", model): fits["recovered_model"] == model for model in MODELS},
        **{("bias", name): fits[f"predicted_{name}"] - fits[name] for name in MEASURES},
    }
    keys = fits[["model", "cohort", "subject"]]
    held_out = keys.assign(value=fits["held_out_log_likelihood"] / fits["choices"])
    held_out = with_differences(held_out, "model", ("mixture", "model_based"))
    long = pd.concat(
        [
            held_out.assign(statistic="held_out", part=held_out["cohort"]),
            keys.assign(statistic="best", part=keys["cohort"], value=fits["best"].astype(float)),
            *(
                keys.assign(statistic=statistic, part=part, value=value.astype(float))
                for (statistic, part), value in values.items()
            ),
        ]
    )
    means = with_interval(describe(long, ["model", "statistic", "part"]))
    # A t interval does not suit a share near 0 or 1. Its count is mean times n.
    means.loc[means["statistic"].isin(["best", "chosen"]), ["low", "high"]] = np.nan
    correlations = pd.DataFrame(
        {"model": model, "statistic": statistic, "part": name}
        | robust_correlation(model_fits[name], model_fits[prefix + name], rng)
        for model, model_fits in fits.groupby("model", sort=False)
        for statistic, prefix, names in (
            ("recovery", "recovered_", PARAMETERS[: MODELS[str(model)][0]]),
            ("prediction", "predicted_", MEASURES),
        )
        for name in names
    )
    table = pd.concat([means, correlations.rename(columns={"r": "mean"})], ignore_index=True)
    return table[["model", "statistic", "part", "mean", "low", "high", "n"]]
