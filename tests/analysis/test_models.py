"""Models of the distances, beside rsatoolbox."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
import rsatoolbox
from scipy.spatial.distance import pdist, squareform
from sklearn.covariance import LedoitWolf

from taskgeom import InputError, compare, measure_geometry
from taskgeom.analysis.ceiling import CEILINGS
from tests.plain.designs import by_name, make_labels, plant

pytestmark = pytest.mark.filterwarnings("ignore:invalid value encountered in cast")  # rsatoolbox's

CELLS = pd.MultiIndex.from_tuples(product(range(3), range(2)), names=["a", "b"])
MODEL = pd.DataFrame(squareform(np.random.default_rng(0).random(15)), CELLS, CELLS)
ALONG = pd.DataFrame(squareform(pdist([[0], [1], [2]], "sqeuclidean")))


def recording(seed=0, terms="a", features=20, repeats=4):
    rng = np.random.default_rng(seed)
    labels = make_labels(rng, (3, 2), runs=4, repeats=repeats)
    patterns = plant(rng, labels, terms, features=features, effect=0.4)
    return patterns @ (np.eye(features) + rng.normal(size=(features, features)) / features), labels


def fit(models, data=None, **options):
    return measure_geometry(
        *(data or recording()), ["a", "b"], "run", models=models, measures="rsa", **options
    )


def rdm_of_rsatoolbox(patterns, labels):
    """The noise is whitened by scikit-learn's estimate, from the residuals within each run."""
    noise = patterns - pd.DataFrame(patterns).groupby([*labels.to_numpy().T]).transform("mean")
    freedom, sd = len(labels) - 24, noise.std(ddof=24).to_numpy()
    shrinkage = LedoitWolf(assume_centered=True).fit(noise / sd).shrinkage_
    scaled = (noise / sd).to_numpy()
    covariance = (1 - shrinkage) * scaled.T @ scaled / freedom + shrinkage * np.eye(len(sd))
    descriptors = {
        "cell": (2 * labels["a"] + labels["b"]).to_numpy(),
        "run": labels["run"].to_numpy(),
    }
    data = rsatoolbox.data.Dataset(patterns / sd, obs_descriptors=descriptors)
    return rsatoolbox.rdm.calc_rdm(data, "crossnobis", "cell", np.linalg.inv(covariance), "run")


@pytest.mark.parametrize("features", [20, 150])
def test_a_models_fit_is_rsatoolboxs(features):
    data = recording(features=features)
    model = rsatoolbox.rdm.RDMs(MODEL.to_numpy()[None])
    expected = rsatoolbox.rdm.compare(model, rdm_of_rsatoolbox(*data), "corr").item()
    assert fit({"mine": MODEL}, data)["value"][0] == pytest.approx(expected)


def test_the_noise_ceiling_is_rsatoolboxs_and_the_true_model_wins():
    group = [recording(seed) for seed in range(8)]
    results = {s: fit("design", data, details="distances") for s, data in enumerate(group)}
    rdms = rsatoolbox.rdm.concat([rdm_of_rsatoolbox(*data) for data in group])
    rdms.rdm_descriptors["index"] = [*range(8)]
    expected = rsatoolbox.inference.boot_noise_ceiling(rdms, "corr")
    tests = compare(results).set_index("target")
    assert tests["mean"][[*CEILINGS]].tolist() == pytest.approx(expected)
    assert tests["p"][[*CEILINGS]].isna().all()
    pairs = compare(results, between="target").set_index(["first", "second"])
    assert (pairs.loc["a", "low"][["b", "interaction"]] > 0).all()
    assert pairs.loc[("b", CEILINGS[0]), "high"] < 0


def test_each_of_the_designs_models_finds_its_own_code():
    patterns, labels = recording(features=100)
    noise = np.random.default_rng(1).normal(size=patterns.shape)
    mixed = np.outer((labels["a"] - 1) * (2 * labels["b"] - 1), np.ones(100))
    codes = {"a": np.eye(100)[labels["a"]], "b": np.eye(100)[labels["b"]], "interaction": mixed / 9}
    for name, code in codes.items():
        table = fit("design", (noise + 4 * code, labels), permutations=39, intervals=True)
        best = table.loc[table["value"].idxmax()]
        assert best["target"] == name
        assert best["low"] < best["value"] < best["high"]
        assert table["target"][table["p"] <= 0.05].tolist() in ([name], [])
        assert name == "interaction" or best["p"] <= 0.05


def test_every_way_to_write_a_model_gives_the_same(tmp_path):
    order = [3, 0, 5, 1, 4, 2]
    names = [f"{a} × {b}.0" for a, b in CELLS]
    MODEL.set_axis(range(6), axis=1).to_csv(tmp_path / "file.tsv", sep="\t")
    MODEL.set_axis(names).set_axis(names, axis=1).iloc[order].to_csv(tmp_path / "named.csv")
    models = {
        "shuffled": MODEL.iloc[order, ::-1],
        "swapped": MODEL.swaplevel(axis=0).swaplevel(axis=1),
        "texts": MODEL.set_axis(names).set_axis(names, axis=1),
        "file": tmp_path / "file.tsv",
        "named": tmp_path / "named.csv",
    }
    assert fit(models)["value"].tolist() == pytest.approx([fit({"m": MODEL})["value"][0]] * 5)
    whole = pd.DataFrame(np.kron(ALONG, np.ones((2, 2))), CELLS, CELLS)
    assert np.ptp(fit({"one factor": ALONG, "all cells": whole})["value"]) < 1e-12


def test_layers_of_a_stack_and_a_missing_cell_are_measured_as_they_are_alone():
    (first, labels), (second, _) = recording(), recording(features=20, terms="b")
    kept = labels.eval("not (a == 2 and b == 1) and not (a == 0 and b == 0 and run == 1)")
    over_time = fit({"m": MODEL}, (np.stack([first, second], axis=2)[kept], labels[kept]))
    alone = [
        by_name(fit({"m": MODEL}, (x[kept], labels[kept])))["rsa", "m"] for x in (first, second)
    ]
    assert over_time["value"].tolist() == pytest.approx(alone)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (MODEL.to_numpy(), "must be a square DataFrame"),
        (1 - MODEL, "as similarities are"),
        (MODEL * np.tri(6), "is not symmetric"),
        (MODEL.iloc[1:, 1:], "lacks 0 × 0"),
        (MODEL * 0 + 1 - np.eye(6), "equally far apart"),
        (pd.DataFrame(1 - np.eye(2), ["x", "y"], ["x", "y"]), "not clear whose levels x, y are"),
        ("interactoin", "The nearest is interaction"),
    ],
)
def test_a_model_that_does_not_fit_is_refused(model, message):
    with pytest.raises(InputError, match=message):
        fit({"m": model})
