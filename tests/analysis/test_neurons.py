"""Subsets of neurons, two populations, each neuron's code, trajectories, and the methods."""

import json

import numpy as np
import pandas as pd
import pytest
from nibabel import Nifti1Image
from scipy.stats import norm

from taskgeom import InputError, compare_populations, describe, measure_geometry
from tests.plain.designs import make_labels, plant


def population(seed, effect, neurons=20, repeats=10):
    rng = np.random.default_rng(seed)
    labels = make_labels(rng, (2, 2), runs=1, repeats=repeats)
    return plant(rng, labels, "a", features=neurons, effect=effect), labels


def test_the_curve_over_sizes_is_that_of_equally_tuned_neurons():
    labels = make_labels(rng := np.random.default_rng(0), (2,), runs=4, repeats=60)
    patterns = rng.normal(size=(480, 16)) + 0.8 * labels[["a"]].to_numpy()
    options = {"measures": "decoding", "subsets": 8, "permutations": 19}
    table = measure_geometry(patterns, labels, "a", "run", sizes=[16, 1, 4], **options)
    assert table["size"].tolist() == [1, 4, 16]
    assert table["value"].tolist() == pytest.approx(norm.cdf(0.4 * np.array([1, 2, 4])), abs=0.04)
    assert (table["sd"] > 0).tolist() == [True, True, False]
    assert table["p"].tolist() == pytest.approx([0.1, 0.1, 0.05])
    assert table["value"][2] == measure_geometry(patterns, labels, "a", "run")["value"][0]
    with pytest.raises(InputError, match="sizes has 17, and 16 features"):
        measure_geometry(patterns, labels, "a", "run", sizes=17)


def test_a_subset_of_sessions_has_the_tuned_neuron_as_often_as_it_should():
    patterns, labels = zip(*(population(seed, 0, neurons=2) for seed in range(4)), strict=True)
    patterns[2][:, 1] += 20 * labels[2]["a"]
    options = {"measures": "decoding", "sizes": [2], "subsets": 60}
    (row,) = measure_geometry(patterns, labels, "a", **options).itertuples()
    assert row.value == pytest.approx(0.5 + 0.5 / 4, abs=0.08)
    assert row.sd == pytest.approx(0.5 * np.sqrt(3 / 16), abs=0.06)


def test_two_populations_differ_by_their_tuning_and_not_by_their_numbers():
    options = {"measures": "decoding", "permutations": 39, "rounds": 4}
    both = {"weak": population(0, 0.1), "strong": population(1, 0.8)}
    a, b = compare_populations(both, ["a", "b"], **options).itertuples()
    assert (a.first, a.second, a.size, a.p) == ("weak", "strong", 20, 0.025)
    assert a.mean == pytest.approx(a.first_value - a.second_value)
    assert a.mean < a.null_low < 0 < a.null_high
    assert b.p > 0.05
    differences = [
        compare_populations(
            {"few": population(seed, 0.25), "many": population(99 + seed, 0.25, 60, repeats=40)},
            "a",
            **options | {"permutations": 1},
        )["mean"][0]
        for seed in range(16)
    ]
    assert abs(np.mean(differences)) < 3 * np.std(differences) / 4
    with pytest.raises(InputError, match="Give two populations"):
        compare_populations({"weak": both["weak"]}, "a")
    with pytest.raises(InputError, match="not compared in parallelism"):
        compare_populations(both, ["a", "b"], measures="parallelism")


@pytest.mark.parametrize("apart", [False, True])
def test_the_shares_of_variance_are_the_planted_ones(apart):
    labels = make_labels(rng := np.random.default_rng(0), (2, 2), runs=4, repeats=5)
    a, b = (2 * labels[["a", "b"]].to_numpy() - 1).T[:, :, None]
    patterns = rng.normal(size=(80, 200)) + a + np.sqrt(0.5) * a * b
    given = ([patterns], [labels], ["a", "b"]) if apart else (patterns, labels, ["a", "b"], "run")
    features = measure_geometry(*given, measures="decoding", details="features")["features"]
    shares = features[["share: a", "share: b", "share: interaction"]].mean()
    assert shares.tolist() == pytest.approx([1 / 2.5, 0, 0.5 / 2.5], abs=0.012)


def test_a_neuron_that_only_cancels_noise_has_no_activation_pattern():
    """Haufe et al.'s example, in which both neurons get a large weight."""
    rng, labels = np.random.default_rng(0), {"side": ["left", "right"] * 200}
    noise, signal = 3 * rng.normal(size=400), np.resize([-1, 1], 400)
    patterns = np.column_stack([signal + noise, noise, np.ones(400)]) + [0.1, 0.1, 0] * rng.normal(
        size=(400, 3)
    )
    features = measure_geometry(patterns, labels, "side", details="features")["features"]
    assert features["pattern: side = right"].tolist() == pytest.approx(
        [1, 0, np.nan], abs=0.35, nan_ok=True
    )
    assert features["reason"].fillna("").tolist() == ["", "", "constant"]


def test_sessions_say_which_neurons_were_dropped_and_the_methods_count_them():
    (first, labels), (second, _), few = (
        population(0, 1, 3),
        population(1, 1, 2),
        population(2, 1, 4, repeats=2),
    )
    first[3, 0] = np.nan
    given = [first, few[0], second], [labels, few[1], labels], ["a", "b"]
    found = measure_geometry(*given, measures="ccgp", details="features", permutations=19, seed=7)
    features = found["features"]
    assert features["session"].tolist() == [0] * 3 + [1] * 4 + [2] * 2
    assert features["reason"].dropna().tolist() == ["missing values", *["too few trials"] * 4]
    assert features["share: a"].notna().equals(features["kept"])
    for words in (
        "80 trials of 4 features from 2 sessions",
        "4 features (too few trials) and 1 feature (missing values)",
        "split into 5 folds",
        "up to 19 permutations of the labels within each session",
        "moved to a random place (Bernardi et al., 2020)",
        "with the seed 7",
    ):
        assert words in describe(found)
    assert "Decoding is" not in describe(found)
    assert json.loads(json.dumps(record := found["geometry"].attrs["methods"])) == record
    with pytest.raises(InputError, match="no record of its methods"):
        describe(pd.DataFrame(found["geometry"].to_dict()))


def test_trajectories_part_where_the_code_begins_and_not_in_noise():
    labels = make_labels(rng := np.random.default_rng(0), (2,), runs=4, repeats=5)
    noise = rng.normal(size=(40, 400, 4)) + np.arange(4)
    code = (2 * labels["a"].to_numpy() - 1)[:, None, None] * np.array([0, 0, 0.2, 0.4])

    def distances(patterns):
        options = {"measures": "decoding", "details": "trajectories", "standardise": False}
        rows = measure_geometry(patterns, labels, "a", "run", **options)["trajectories"]
        paths = rows.query("axis == 1").pivot(index="time", columns="cell", values="value")
        return (paths["0"] - paths["1"]).abs().to_numpy()

    assert distances(noise).max() < 1.5  # on axes of the same trials, it would be about 9
    found = distances(noise + code)
    assert found[:2].max() < 1.5
    assert found[2:] == pytest.approx(0.9 * 2 * 20 * np.array([0.2, 0.4]), rel=0.2)


def test_voxels_have_their_indices_although_some_of_the_mask_are_nan():
    values = np.random.default_rng(0).normal(size=(2, 2, 2, 40))
    values[1, 0, 0] = np.nan
    values[1, 1, 0, ::2] += 9
    atlas = np.indices((2, 2, 2))[0] + 3.0
    image, mask = (Nifti1Image(array, np.eye(4)) for array in (values, atlas))
    options = {"mask": mask, "regions": np.unique(atlas)[1:], "details": "features"}
    table = measure_geometry(image, {"a": [0, 1] * 20}, "a", measures="decoding", **options)
    shares = table["features"].set_index([*"ijk"])["share: a"]
    assert [*shares.index] == [(1, 0, 1), (1, 1, 0), (1, 1, 1)]
    assert shares.idxmax() == (1, 1, 0)
