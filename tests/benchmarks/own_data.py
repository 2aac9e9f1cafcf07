"""The tools for users' own data beside scikit-learn, decodanda and nilearn, on simulated data."""

import os
import tempfile
import tracemalloc
import warnings
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from nibabel import Nifti1Image
from nilearn.glm.first_level import FirstLevelModel
from nilearn.maskers import NiftiMasker
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from taskgeom import measure_geometry
from taskgeom.geometry.regression import PENALTIES
from taskgeom.imaging.patterns import Request, extract_patterns
from tests.benchmarks.timing import note, timed
from tests.imaging.datasets import AFFINE, write_image, write_json, write_tsv
from tests.plain.designs import by_name, make_labels, plant
from tests.plain.neurons import FACTORS, monkey


def measure(patterns, labels, **options):
    return by_name(measure_geometry(patterns, labels, ["a", "b"], "run", **options))


def with_scikit_learn(patterns, labels, rounds):
    """Decoding and CCGP of a balanced 3 × 2 design, and its 31 dichotomies."""
    cell, rng = (2 * labels["a"] + labels["b"]).to_numpy(), np.random.default_rng(0)

    def score(y, train=True, test=True):
        accuracies = []
        for run, _ in product(labels["run"].unique(), range(rounds)):
            classes = [np.flatnonzero(train & (labels["run"] != run) & (y == k)) for k in set(y)]
            rows = np.hstack(
                [rng.permutation(members)[: min(map(len, classes))] for members in classes]
            )
            model = make_pipeline(StandardScaler(), OneVsRestClassifier(SVC(kernel="linear")))
            held = test & (labels["run"] == run)
            right = model.fit(patterns[rows], y[rows]).predict(patterns[held]) == y[held]
            accuracies.append(right.groupby(y[held]).mean().mean())
        return np.mean(accuracies)

    a, b = labels["a"], labels["b"]
    sides = [np.array([0, *rest]) for rest in product([0, 1], repeat=5)][1:]
    split = {tuple(side): score(pd.Series(side[cell])) for side in sides}
    return {
        ("decoding", "a"): score(a),
        ("decoding", "b"): score(b),
        ("ccgp", "a"): np.mean([score(a == k, b != c, b == c) for k in range(3) for c in (0, 1)]),
        ("ccgp", "b"): np.mean([score(b, a != c, a == c) for c in range(3)]),
        ("shattering", "a"): np.mean([v for s, v in split.items() if s[::2] == s[1::2]]),
    }


def with_decodanda(patterns, labels, shuffles):
    from decodanda import Decodanda

    np.random.seed(0)  # noqa: NPY002, as it takes no seed
    data = {"raster": patterns, "trial": labels.index.to_numpy()}
    data |= {name: labels[name].to_numpy() for name in "ab"}
    tool = Decodanda(data, {"a": [0, 1], "b": [0, 1]}, zscore=True)
    found = {
        "decoding": tool.decode(0.8, cross_validations=5, nshuffles=shuffles)[0],
        "ccgp": tool.CCGP(nshuffles=shuffles)[0],
        "parallelism": tool.PS(nshuffles=shuffles)[0],
    }
    return {(name, factor): found[name][factor] for name in found for factor in "ab"}


def compare(job, ours, theirs):
    for key, value in theirs[1].items():
        note(f"{job}: {' '.join(key)} is {ours[1][key]:.3f}, and {value:.3f} by the baseline")
    return job, ours[0], theirs[0]


def geometry():
    """Per table. Ours has every measure, and a baseline only those that it is compared on."""
    rng = np.random.default_rng(0)

    def data(shape, repeats, features=1000, effect=0.07):
        labels = make_labels(rng, shape, runs=5, repeats=repeats)
        return plant(rng, labels, "a", "b", features=features, effect=effect), labels

    measure(*data((2, 2), 2, features=5))
    six = data((3, 2), 7)
    both = timed(measure, *six, rounds=3), timed(with_scikit_learn, *six, rounds=3)
    yield compare("geometry_sklearn", *both)
    four = data((2, 2), 10)
    both = timed(measure, *four, permutations=25), timed(with_decodanda, *four, shuffles=25)
    yield compare("geometry_decodanda", *both)

    for permutations in (0, 1000):
        took, _ = timed(measure, six[0][:200], six[1][:200], permutations=permutations)
        note(f"geometry: 3 × 2, 200 × 1,000, {permutations} permutations: {took / 1000:.1f} s")
    tracemalloc.start()
    took, _ = timed(measure, *data((3, 2), 667, features=128))
    peak = tracemalloc.get_traced_memory()[1] / 1e9
    tracemalloc.stop()
    note(f"geometry: 3 × 2, 20,010 × 128: {took / 1000:.0f} s, {peak:.2f} GB of arrays at most")


def nulls():
    """Not a ratio: p-values from 1,000 permutations. The monkeys need TASKGEOM_TEST_DATA."""
    rng, trial = np.random.default_rng(0), np.arange(120)
    labels = {"a": trial % 2, "b": trial // 2 % 2, "run": trial // 24}
    patterns = rng.normal(size=(120, 30))
    patterns[:, :5] += 1.5 * labels["a"][:, None]
    jobs = {"the README's example": partial(measure, patterns, labels, intervals=True)}
    for shape, repeats in (((2, 2), 12), ((3, 2), 8)):
        labels = make_labels(rng, shape, runs=5, repeats=repeats)
        voxels = plant(rng, labels, "a", "b", features=1000, effect=0.1)
        jobs[f"CCGP of {shape}, 240 × 1,000"] = partial(measure, voxels, labels, measures="ccgp")
    if folder := os.environ.get("TASKGEOM_TEST_DATA"):
        neurons = monkey(Path(folder), 1, bins=3)
        jobs["CCGP of monkey 1"] = partial(measure_geometry, *neurons, FACTORS, measures="ccgp")
    for name, job in jobs.items():
        job(permutations=20)
        note(f"nulls: {name}: {timed(job, permutations=1000)[0] / 1000:.1f} s")
    yield from ()


def regression():
    """Per value with 1,000 permutations, in five folds. RidgeCV's loop is timed for ten of them."""
    rng = np.random.default_rng(0)
    for trials, features in ((200, 100), (200, 2000), (2000, 300)):
        patterns, run = rng.normal(size=(trials, features)), np.arange(trials) * 5 // trials
        labels = {"value": patterns[:, :20].sum(axis=1) + rng.normal(size=trials), "run": run}
        options = {"continuous": "value", "measures": "regression", "permutations": 1000}
        ours, table = timed(measure_geometry, patterns, labels, None, "run", **options)
        assert table["p"][0] < 0.1  # so that no permutation was spared
        model, folds = RidgeCV(features * PENALTIES), PredefinedSplit(run)
        shuffled = [rng.permutation(labels["value"]) for _ in range(10)]
        theirs = sum(timed(cross_val_predict, model, patterns, y, cv=folds)[0] for y in shuffled)
        yield f"regression_{trials}x{features}", ours, theirs * 100.1


def with_nilearn(bold, mask, events, method):
    masker = NiftiMasker(mask).fit()
    options = {"hrf_model": "spm", "noise_model": "ols", "high_pass": 1 / 128, "mask_img": masker}
    rows, model = [], None
    for name in events["trial_type"]:
        if method == "lss":
            names = events["trial_type"].where(events["trial_type"] == name, "rest")
            model = FirstLevelModel(2.0, **options).fit(bold, events.assign(trial_type=names))
        elif model is None:
            model = FirstLevelModel(2.0, **options).fit(bold, events)
        rows.append(masker.transform(model.compute_contrast(name, output_type="effect_size")))
    return np.vstack(rows)


def patterns():
    """Per run of 60 events, 250 volumes and 8,000 voxels, read from a compressed image."""
    rng, mask = np.random.default_rng(0), Nifti1Image(np.ones((20, 20, 20), np.int8), AFFINE)
    onsets = 8.0 * np.arange(60) + rng.uniform(0, 3, 60)
    events = pd.DataFrame(
        {"onset": onsets, "duration": 2, "trial_type": map("e{}".format, range(60))}
    )
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        root, stem = Path(folder), f"{folder}/sub-1/func/sub-1_task-a"
        bold = write_image(Path(f"{stem}_bold.nii.gz"), rng.normal(100, 1, (*mask.shape, 250)))
        write_tsv(f"{stem}_events.tsv", events)
        write_json(root / "task-a_bold.json", RepetitionTime=2)
        mask.to_filename(root / "mask.nii")
        rois = {"all": {"mask": root / "mask.nii", "bilateral": True}}
        extract_patterns(root, None, rois, Request())
        for method in ("lsa", "lss"):
            ours, found = timed(extract_patterns, root, None, rois, Request(method=method))
            baseline, expected = timed(with_nilearn, bold, mask, events, method)
            error = np.abs(found.patterns["all_LR"] - expected).max() / expected.std()
            note(f"patterns_{method}: the largest difference is {error:.1e} of the estimates' SD")
            yield f"patterns_{method}", ours, baseline
