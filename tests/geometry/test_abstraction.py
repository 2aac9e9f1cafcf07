from dataclasses import replace

import numpy as np
import pytest

from taskgeom.geometry.decoding import ccgp
from taskgeom.geometry.parallelism import parallelism
from taskgeom.geometry.svm.classifier import LinearSVM
from tests.plain.designs import dataset, make_labels, plant

TRIAL = np.arange(180)
FACTOR, CONTEXT, GROUPS = TRIAL % 3, TRIAL // 3 % 2, TRIAL // 60


def turned_code(degrees):
    """Three levels on a circle, which the second context turns and shifts."""
    angle = np.radians(120 * FACTOR + degrees * CONTEXT)
    return 5 * np.column_stack([np.cos(angle), np.sin(angle), CONTEXT])


def data_of(patterns, weights=None):
    return dataset(patterns, GROUPS, weights, factor=FACTOR, context=CONTEXT)


def within_folds(data):
    rounds = (3, np.random.default_rng(0))
    return parallelism(data, "factor", vectors="within_folds", undersampling=rounds).score.item()


@pytest.mark.parametrize("degrees", [0, 35, 90, 180])
def test_parallelism_is_the_cosine_of_the_turn(degrees):
    score = within_folds(data_of(turned_code(degrees)))
    assert score == pytest.approx(np.cos(np.radians(degrees)))


def test_parallelism_leaves_out_a_group_that_lacks_a_cell(caplog):
    patterns = np.where(GROUPS[:, None] == 2, turned_code(180), turned_code(0))
    kept = ~((GROUPS == 2) & (FACTOR == 1) & (CONTEXT == 0))
    assert within_folds(data_of(patterns).where(kept)) == pytest.approx(1)
    assert "Group 2 lacks a cell" in caplog.text


def test_parallelism_weights_the_groups():
    patterns = np.where(GROUPS[:, None] == 2, turned_code(180), turned_code(0))
    assert within_folds(data_of(patterns, {0: 1, 1: 1, 2: 8})) == pytest.approx(-0.6)


# A third of a turn swaps the levels: no positive is found, and half the negatives are mistaken.
@pytest.mark.parametrize(("degrees", "expected"), [(0, 1.0), (120, 0.25)])
def test_ccgp_follows_the_turn_and_within_does_not(degrees, expected):
    svm = LinearSVM(50, np.random.default_rng(0))
    scores = ccgp(data_of(turned_code(degrees)), "factor", svm, balance_cells=False)
    assert np.append(*scores) == pytest.approx([expected, 1, 1], abs=0.02)


def test_ccgp_holds_out_the_group_as_well():
    rng = np.random.default_rng(0)
    patterns = rng.normal(size=(180, 9)) + 10 * np.eye(9)[3 * GROUPS + FACTOR]
    assert ccgp(data_of(patterns), "factor", LinearSVM(5, rng), balance_cells=False).ccgp < 0.6


def test_a_labelling_scores_the_same_alone_and_among_others():
    rng = np.random.default_rng(0)
    labels = make_labels(rng, (2, 2), repeats=10)
    patterns = plant(rng, labels, "a", effect=0.3) + 3 * labels[["b"]].to_numpy() * rng.random(30)
    data = dataset(patterns, labels["run"].to_numpy(), factor=labels["a"], context=labels["b"])
    codes = data.design.codes
    batch = replace(data, labellings=np.stack([codes, codes[::-1]], axis=1))
    alone, among = (
        ccgp(given, "factor", LinearSVM(1, rng, standardise=True)).ccgp[0]
        for given in (data, batch)
    )
    assert 0.5 < alone == among < 1
