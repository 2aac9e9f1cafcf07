"""Measures over time beside decodanda and MNE."""

import os
import tracemalloc
from pathlib import Path

import numpy as np

from taskgeom import bin_spikes, measure_geometry
from tests.benchmarks.timing import note, timed
from tests.plain.designs import make_labels, plant
from tests.plain.neurons import FACTORS, monkey, with_decodanda, with_mne


def neurons():
    """Per time bin of monkey 1: decoding and CCGP of three factors, each with its nulls."""
    counts, labels = monkey(Path(os.environ["TASKGEOM_TEST_DATA"]), 1)
    options = {"measures": ["decoding", "ccgp"], "standardise": False, "rounds": 1}
    measure_geometry(counts[:9], labels[:9], FACTORS, times=range(8), **options)
    ours, _ = timed(
        measure_geometry, counts, labels, FACTORS, times=range(8), permutations=10, **options
    )
    # decodanda takes one bin at a time, so one is timed. Our folds have 15 pseudo-trials per cell.
    for job, size in (("decodanda", None), ("decodanda_15_trials", 15)):
        theirs, _ = timed(
            with_decodanda, [neuron[:, 3] for neuron in counts], labels, 10, ndata=size
        )
        yield job, ours / 8, theirs


def spikes():
    """An hour of 500 units at 10 Hz, into 1,000 trials × 100 bins, beside pynapple."""
    import pynapple

    rng, onsets = np.random.default_rng(0), 1 + 3.5 * np.arange(1000)
    trains = [np.sort(rng.uniform(0, 3600, 36_000)) for _ in range(500)]

    def ours(trains):
        return bin_spikes(trains, (0, 2), 0.02, events={"start_time": onsets})[0]

    def theirs(units):
        return pynapple.build_tensor(units, pynapple.IntervalSet(onsets, onsets + 2), bin_size=0.02)

    # Making its group of units is not timed.
    few, units = (
        pynapple.TsGroup({at: pynapple.Ts(t) for at, t in enumerate(trains[:n])}) for n in (2, 500)
    )
    ours(trains[:2]), theirs(few)
    (took, counts), (baseline, expected) = timed(ours, trains), timed(theirs, units)
    tracemalloc.start()
    ours(trains)
    peak = tracemalloc.get_traced_memory()[1] / 1e9
    tracemalloc.stop()
    same = np.mean(counts == expected.swapaxes(0, 1))
    note(f"spikes: {same:.4%} of the counts are the same, and ours take {peak:.2f} GB")
    yield "spikes", took, baseline


def times():
    """Per matrix of times by times, on 200 simulated trials in five folds."""
    rng = np.random.default_rng(0)
    labels = make_labels(rng, (2,), runs=5, repeats=20)

    def ours(patterns, permutations=0):
        options = {"measures": "decoding", "cross_time": True, "permutations": permutations}
        return timed(measure_geometry, patterns, labels, "a", "run", **options)[0]

    for features, bins in ((200, 10), (2000, 100)):
        patterns = np.stack(
            [plant(rng, labels, "a", features=features, effect=0.1) for _ in range(bins)], 2
        )
        ours(patterns[:, :, :2], 20)
        with_mne(patterns[:, :, :2], *labels.to_numpy().T)
        theirs, _ = timed(
            with_mne, patterns, *labels.to_numpy().T, scored=(scored := 5 if bins <= 10 else 1)
        )
        theirs *= 5 / scored  # the folds cost the same
        yield f"mne_{features}x{bins}", ours(patterns), theirs
        # MNE would fit every permutation anew.
        yield f"mne_{features}x{bins}_200_permutations", ours(patterns, 200), 201 * theirs
    for permutations in (200, 1000):
        tracemalloc.start()
        ours(patterns[:, :200, :5], permutations)
        note(
            f"times: {permutations} permutations take "
            f"{tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB"
        )
        tracemalloc.stop()
