"""False positives, power, and the reading of profiles, over groups drawn from the pools."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from taskgeom.seeds import stream
from taskgeom.stats.group import describe
from taskgeom.stats.pooled import Signs, pooled_rates

TEST = ["analysis", "target"]
PROFILE = [("shattering", target) for target in ("goal", "uncertainty", "linear - nonlinear")]
READINGS = ("none", "compressed", "factorised", "nonlinear")


def read_profiles(signs: Signs) -> NDArray[np.bool_]:
    """Read the tests of PROFILE as the paper does. Returns (groups, READINGS).

    No variable is none, one is compressed, and both are factorised if the linear dichotomies beat
    the nonlinear ones.
    """
    goal, uncertainty, gap = (signs > 0).T
    both = goal & uncertainty
    return np.column_stack([~goal & ~uncertainty, goal ^ uncertainty, both & gap, both & ~gap])


def calibrate(pools: pd.DataFrame, settings: Mapping[str, Any], seed: int) -> pd.DataFrame:
    """Return a row per ``part``, planted geometry and effect, and test or reading.

    ``rate`` is a share of groups and ``low high`` its 95% interval. ``excess`` is the pool's mean
    over chance. A false positive may lie either side of chance; power counts only those above.
    """
    tables = []
    for (geometry, effect), rows in pools.groupby(["geometry", "effect"], sort=False):
        pool = rows.set_index(["subject", "member", *TEST])["excess"].unstack(TEST, sort=False)
        tests = pool.mean().reset_index(name="excess")
        parts: list[tuple[str, pd.DataFrame, pd.DataFrame, Callable[[Signs], Any]]] = []
        if geometry == "none":
            parts.append(("false positives", pool, tests, lambda signs: signs != 0))
        if geometry == "factorised" and effect in settings["effects"]:
            parts.append(("power", pool, tests, lambda signs: signs > 0))
        if geometry == "none" or effect in settings["regime_effects"]:
            readings = pd.DataFrame({"analysis": "read as", "target": READINGS})
            parts.append(("regimes", pool[PROFILE], readings, read_profiles))
        for part, values, names, outcomes in parts:
            rng = stream(seed, "groups", part, geometry, repr(effect))
            array = _by_schedule(values)
            rates = pooled_rates(array, outcomes, settings["groups"], rng)
            sizes = {"groups": settings["groups"], "n": len(array), "pool": array[..., 0].size}
            place = {"part": part, "geometry": geometry, "effect": effect}
            tables.append(pd.DataFrame({**place, **names, **rates._asdict(), **sizes}))
    return pd.concat(tables, ignore_index=True)


def _by_schedule(values: pd.DataFrame) -> NDArray[np.float64]:
    """Return (schedules, members, tests), without a schedule on which a measure is undefined."""
    schedules = np.array([own.to_numpy() for _, own in values.groupby("subject")])
    return np.asarray(schedules[~np.isnan(schedules).any(axis=(1, 2))])


def profiles(pools: pd.DataFrame, settings: Mapping[str, Any]) -> pd.DataFrame:
    """Return each regime's mean excess over chance, with its SEM over the pool."""
    chosen = pools[pools["effect"].isin(settings["regime_effects"])]
    return describe(chosen, ["geometry", "effect", *TEST], "excess")
