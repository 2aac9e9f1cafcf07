"""The controls that look at one network."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from torch.nn.utils import parameters_to_vector

from taskgeom.cpro.decoding import measure_decoding
from taskgeom.cpro.dimensionality import dimensionalities
from taskgeom.cpro.states import States, over_time
from taskgeom.cpro.sweeps import Analysis
from taskgeom.cpro.task import N_RULE_INPUTS, RULES, SHOWN, TIMEPOINTS, encode
from taskgeom.geometry.battery import generalisation_scores, shattering_scores
from taskgeom.geometry.dataset import Column, Dataset, Design, z_scores_per_session
from taskgeom.geometry.dichotomies import list_dichotomies
from taskgeom.geometry.svm.classifier import LinearSVM
from taskgeom.networks.rnn import Recurrent, hidden_states
from taskgeom.seeds import stream

# Whether the patterns are centred, and whether their singular values are squared.
CONVENTIONS = {
    "centred": (True, False),
    "centred, squared": (True, True),
    "uncentred": (False, False),
    "uncentred, squared": (False, True),
}

KERNEL_TRIALS = 2048

PER_CELL = 8  # in each session, which gives about as many trials as a participant has
STILL = 1e-5  # a unit's SD below this is rounding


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
    tables = []
    for name, source in sources.items():
        rng = stream(seed, "folds")
        table = measure_decoding(source, trials, analysis, rng, copy_free=name == "copy-free")
        tables.append(table.assign(decoder=name))
    return pd.concat(tables)


def dimensionality_by_convention(states: States, trials: pd.DataFrame) -> pd.DataFrame:
    """Add a column ``convention`` to the paper's participation ratios."""
    analyses = {
        name: Analysis(
            centre_ratio=centre,
            centre_global=centre,
            centre_contingency=centre,
            square_ratio=square,
        )
        for name, (centre, square) in CONVENTIONS.items()
    }
    tables = dimensionalities(states, trials, [*analyses.values()])
    return pd.concat(tables[analyses[name]].assign(convention=name) for name in CONVENTIONS)


def kernel_alignment(x: NDArray[np.floating], y: NDArray[np.floating]) -> float:
    """Return the centred alignment (linear CKA) of two (trials, units). 1 is the same kernel."""
    x, y = (states - states.mean(axis=0, dtype=np.float64) for states in (x, y))
    norms = [np.linalg.norm(a.T @ b) for a, b in ((x, y), (x, x), (y, y))]
    return float(norms[0] ** 2 / (norms[1] * norms[2]))


def laziness(before: Recurrent, after: Recurrent, inputs: NDArray[np.float32]) -> pd.DataFrame:
    """Return ``measure part value``, given inputs (trials, timepoints, 20).

    A layer's ``absolute`` change is a Frobenius norm, and the ``relative`` one divides it by the
    initial weights' norm. The ``kernel`` alignment is per timepoint. Divergence gives no rows.
    """
    rows = []
    for layer in before.layers():
        start = parameters_to_vector(before.layers()[layer]).detach()
        end = parameters_to_vector(after.layers()[layer]).detach()
        change = float((end - start).norm())
        rows += [("absolute", layer, change), ("relative", layer, change / float(start.norm()))]
    states = (hidden_states(network, inputs) for network in (before, after))
    for timepoint, x, y in zip(TIMEPOINTS, *states, strict=True):
        rows.append(("kernel", timepoint, kernel_alignment(x, y)))
    table = pd.DataFrame(rows, columns=["measure", "part", "value"])
    return table[:0] if table["value"].isna().any() else table


def network_geometry(
    states: States, trials: pd.DataFrame, c: float, rng: np.random.Generator
) -> pd.DataFrame:
    """Take study 2's measures of a network. Returns ``target timepoint chance value``.

    Three sensory rules stand for the three goals. A trial that the first stimulus settles stands
    for low uncertainty, and one that stays open for high. The four motor rules stand for the
    sessions, and units are z-scored per session, as voxels are.
    """
    goals, levels = [*RULES["sensory"][:3]], ["low", "high"]
    labels = pd.DataFrame(
        {
            "goal": pd.Index(goals).get_indexer(trials["sensory"]),
            "uncertainty": (~trials["closure"]).astype(int),
            "session": pd.factorize(trials["motor"])[0],
        }
    ).query("goal >= 0")
    drawn = labels.groupby([*labels.columns]).sample(PER_CELL, random_state=rng)
    goal, uncertainty, session = drawn.to_numpy().T
    design = Design([Column("goal", goal, goals), Column("uncertainty", uncertainty, levels)])
    dichotomies, svm, rows = list_dichotomies(design.sizes), LinearSVM(1, rng, c), []
    for timepoint, raw in over_time(states[:, drawn.index], design):
        data = Dataset(z_scores_per_session(raw.patterns, session, constant=STILL), design, session)
        for target, value, chance in (
            *shattering_scores(data, dichotomies, svm),
            *generalisation_scores(data, "goal", svm),
        ):
            rows.append((target, timepoint, chance, value.item()))
    keys = ["target", "timepoint", "chance"]
    table = pd.DataFrame(rows, columns=[*keys, "value"])
    return table.groupby(keys, sort=False)["value"].mean().reset_index()
