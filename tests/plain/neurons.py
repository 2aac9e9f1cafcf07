"""Fascianelli et al.'s neurons, and the other tools that measure them."""

import numpy as np
import pandas as pd

FACTORS = ["rule", "previous", "shape"]


def monkey(folder, number, bins=slice(None)):
    """Return each neuron's counts (trials, 200 ms bins) and labels. Bin 3 is 200 to 400 ms."""
    data = dict(np.load(folder / f"pfc-rule-fascianelli/monkey-{number}.npz"))
    counts = data["counts"].reshape(-1, 8, 4).sum(axis=2)[:, bins]
    labels = pd.DataFrame({name: data[name] for name in (*FACTORS, "response")})
    neurons = labels.groupby(data["neuron"]).indices.values()
    return [counts[trials] for trials in neurons], [labels.iloc[trials] for trials in neurons]


def with_decodanda(counts, labels, shuffles, resamplings=5, ndata=None, **settings):
    """Return decoding and CCGP of each factor, given each neuron's counts (trials,)."""
    from decodanda import Decodanda

    np.random.seed(0)  # noqa: NPY002, as it takes no seed
    sessions = [
        {"raster": spikes.reshape(len(spikes), -1).astype(float), "trial": np.arange(len(spikes))}
        | {name: table[name].to_numpy() for name in FACTORS}
        for spikes, table in zip(counts, labels, strict=True)
    ]
    tool = Decodanda(
        sessions, {name: [0, 1] for name in FACTORS}, min_activations_per_cell=0, **settings
    )
    found = {
        "decoding": tool.decode(0.8, resamplings, shuffles, ndata)[0],
        "ccgp": tool.CCGP(resamplings, shuffles, ndata)[0],
    }
    return {(name, factor): found[name][factor] for name in found for factor in FACTORS}


def with_mne(patterns, y, folds, scored=None):
    """Return the accuracy (trained at, tested at), leaving out each fold or the first few."""
    from mne.decoding import GeneralizingEstimator, cross_val_multiscore
    from sklearn.model_selection import PredefinedSplit
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import SVC

    model = make_pipeline(StandardScaler(), SVC(kernel="linear"))
    matrix = GeneralizingEstimator(model, "accuracy", verbose=False)
    return cross_val_multiscore(
        matrix, patterns, y, cv=[*PredefinedSplit(folds).split()][:scored], verbose=False
    ).mean(0)
