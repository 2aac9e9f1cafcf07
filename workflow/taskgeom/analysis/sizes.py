"""Each measure over random subsets of the features, for a curve over their number."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from taskgeom.analysis.measures import Measure
from taskgeom.analysis.table import Tabulator
from taskgeom.errors import InputError
from taskgeom.geometry.dataset import Labels
from taskgeom.geometry.stored import of_features
from taskgeom.parallel import run_all
from taskgeom.seeds import stream

NAMES = ["measure", "target", "time", "test_time"]


def over_sizes(
    tabulator: Tabulator, measures: Sequence[Measure], sizes: Sequence[int], subsets: int
) -> pd.DataFrame:
    """Return the table, averaged over the subsets of each ``size``, with their ``sd``.

    A p-value is twice the subsets' median, which is valid however they depend on each other.
    """
    seed, features = tabulator.geometry.seed, tabulator.geometry.data.patterns.shape[-1]
    if max(sizes) > features:
        raise InputError(
            f"sizes has {max(sizes)}, and {features} features are usable. Give smaller sizes."
        )
    chosen = [
        np.sort(stream(seed, "subset", size, number).choice(features, size, replace=False))
        for size in sizes
        for number in range(subsets if size < features else 1)
    ]
    tabulator.geometry.prepare(measures)
    work = [
        partial(_of_subset, tabulator, measures, columns, at) for at, columns in enumerate(chosen)
    ]
    table = pd.concat(run_all(work, len(work), "Subsets", tabulator.n_jobs, tabulator.progress))

    alike = table.groupby([*table.columns.intersection(NAMES), "size"], sort=False)
    means, counts = alike.mean(), alike.size()
    for name in table.columns.intersection(["p", "p_trials", "p_corrected"]):
        means[name] = (alike[name].median() * np.where(counts > 1, 2, 1)).clip(upper=1)
    # The few subsets that find a shape by luck would give a biased value.
    means["value"] = means["value"].where(2 * alike["value"].count() >= counts)
    spread = alike["value"].std().where(counts > 1, 0).where(means["value"].notna())
    return means.assign(sd=spread).reset_index()[[*table.columns, "sd"]]


def _of_subset(
    whole: Tabulator, measures: Sequence[Measure], columns: Labels, number: int
) -> pd.DataFrame:
    geometry = whole.geometry.of_features(columns)
    if len(columns) < whole.geometry.data.patterns.shape[-1]:  # so that the draws average out too
        geometry.seed = int(stream(geometry.seed, "subset", number).integers(2**63))
    uncleaned = whole.uncleaned and replace(
        whole.uncleaned, patterns=of_features(whole.uncleaned.patterns, columns)
    )
    part = replace(
        whole, geometry=geometry, uncleaned=uncleaned, n_jobs=1, progress=False, parts={}
    )
    return part.tables(measures)["geometry"].assign(size=len(columns))
