"""Folds, and the random choice of trials by class that they and the balancing share."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from taskgeom.geometry.balance import random_order, sample_quotas
from taskgeom.geometry.folds import draw_from_folds, grouped_folds


@given(
    labels=st.lists(st.integers(-1, 3), min_size=1, max_size=20).map(np.array),
    quotas=st.lists(st.integers(0, 6), min_size=4, max_size=4).map(np.array),
)
def test_each_class_gives_its_quota_or_all_that_it_has(labels, quotas):
    (chosen,) = sample_quotas(labels[None], quotas[None], 600, np.random.default_rng(0))
    for label, quota in enumerate(quotas):
        members = chosen[:, labels == label]
        assert (members.sum(axis=1) == min(quota, members.shape[1])).all()
        assert (members.any(axis=0) == (quota > 0)).all()
    assert not chosen[:, labels < 0].any()


def test_a_group_stays_in_one_fold_and_the_folds_have_equally_many():
    rng = np.random.default_rng(0)
    groups = rng.permutation(np.arange(100) % 12)
    occurs = pd.crosstab(groups, grouped_folds(groups, 4, rng)) > 0
    assert occurs.sum(axis=1).tolist() == [1] * 12
    assert occurs.sum(axis=0).tolist() == [3] * 4


def test_drawing_from_folds_reaches_each_trial_in_its_class_and_in_one_fold():
    rng = np.random.default_rng(0)
    labels = rng.permutation(np.repeat([0, 1, 2], [3, 7, 11]))
    label, fold, place = np.indices((3, 3, 5)).reshape(3, -1)
    trials = draw_from_folds(labels, 3, rng, label=label, fold=fold, place=place)
    assert (labels[trials] == label).all()
    assert pd.Series(fold).groupby(trials).nunique().tolist() == [1] * len(labels)


@pytest.mark.parametrize("shape", [(40,), (1, 40), (3, 40)])
def test_a_random_order_lists_each_rows_trials_once_and_class_by_class(shape):
    rng = np.random.default_rng(0)
    labels = rng.integers(4, size=shape)
    order = random_order(labels, 5, rng)
    assert order.shape == (*shape[:-1], 5, 40)
    assert (np.sort(order) == np.arange(40)).all()
    assert (np.diff(np.take_along_axis(labels[..., None, :], order, axis=-1)) >= 0).all()
