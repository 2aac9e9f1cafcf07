"""One network's decoding beside its baselines, and its dimensionality under each convention."""

import numpy as np
import pandas as pd

from taskgeom.cpro.analysis import Analysis
from taskgeom.cpro.measures import decoding, dimensionality
from taskgeom.cpro.measures.common import States
from taskgeom.cpro.task import N_RULE_INPUTS, SHOWN, encode
from taskgeom.seeds import stream

# Whether the patterns are centred, and whether their singular values are squared.
CONVENTIONS = {
    "centred": (True, False),
    "centred, squared": (True, True),
    "uncentred": (False, False),
    "uncentred, squared": (False, True),
}


def inputs_so_far(trials: pd.DataFrame) -> States:
    """Return all that has been shown, as a perfect memory: (timepoints, trials, 28)."""
    shown = encode(trials, "throughout").swapaxes(0, 1)
    parts, time = [shown[..., :N_RULE_INPUTS]], np.arange(len(shown))[:, None, None]
    for window in SHOWN.values():
        parts.append(shown[window.start, :, N_RULE_INPUTS:] * (time >= window.start))
    return np.concatenate(parts, axis=-1)


def decoding_with_baselines(
    states: States, untrained: States, trials: pd.DataFrame, analysis: Analysis, seed: int
) -> pd.DataFrame:
    """Add a column ``decoder`` to the paper's decoding. All but ``copy-free`` share their folds."""
    sources = {
        "random folds": states,
        "copy-free": states,
        "untrained": untrained,
        "inputs": inputs_so_far(trials),
    }
    return pd.concat(
        decoding.measure(own, trials, analysis, stream(seed, "folds"), name == "copy-free").assign(
            decoder=name
        )
        for name, own in sources.items()
    )


def dimensionality_by_convention(states: States, trials: pd.DataFrame) -> pd.DataFrame:
    """Add a column ``convention`` to the paper's participation ratios."""
    tables = []
    for name, (centre, square) in CONVENTIONS.items():
        analysis = Analysis(centre_ratio=centre, centre_contingency=centre, square_ratio=square)
        table = dimensionality.measure(states, trials, analysis, np.random.default_rng(0))
        tables.append(table.assign(convention=name))
    return pd.concat(tables)
