"""The calibration, small: six short schedules and a mask of 216 voxels."""

import numpy as np
import pandas as pd
import pytest

from taskgeom.calibration import bold as calibration
from taskgeom.calibration.bold import calibrate, read_profiles, simulate_pool
from taskgeom.pfc.behaviour.simulated import simulate_participant

SETTINGS = {
    "effects": [0.1, 5.0],
    "regime_effects": [5.0],
    "pool": 2,
    "regime_pool": 2,
    "null_pool": 6,
    "groups": 200,
    "rounds": 1,
}


@pytest.fixture(scope="module")
def rates():
    pools = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(calibration, "MASK", np.ones((6, 6, 6), bool))
        for n in range(6):
            trials = simulate_participant(np.random.default_rng(n)).query("session < 3")
            trials = trials.assign(subject=f"{n:02d}", behaviour="simulated")
            pools.append(simulate_pool(trials, SETTINGS, 2.78, 6.1, 1.0, seed=0))
    return calibrate(pd.concat(pools), SETTINGS, seed=0)


@pytest.mark.slow
def test_with_nothing_planted_no_test_is_clearly_biased(rates):
    null = rates.query("part == 'false positives' and analysis != 'rank, per_goal_type'")
    # With 36 in the pool, an interval may just miss 5%. A biased test is far above.
    assert null["low"].max() < 0.1
    assert null["high"].min() > 0.02
    assert null[["groups", "n", "pool"]].drop_duplicates().to_numpy().tolist() == [[200, 6, 36]]


@pytest.mark.slow
def test_it_catches_a_test_that_is_biased(rates):
    # The first session opens with two non-specific blocks of one kind, and leaves few of the other.
    unequal = rates.query("analysis == 'rank, per_goal_type' and target == 'goal_type'")
    assert unequal["low"].item() > 0.2


@pytest.mark.slow
def test_power_grows_with_the_effect(rates):
    power = rates.query("part == 'power' and analysis == 'decoding'").set_index(
        ["target", "effect"]
    )
    for target in ("goal", "uncertainty_specific"):
        assert power["rate"][target, 0.1] < 0.4 < 0.95 < power["rate"][target, 5.0]
    assert power["rate"]["uncertainty_nonspecific", 5.0] < 0.4  # which is never planted


@pytest.mark.slow
def test_each_regime_is_mostly_read_as_itself(rates):
    readings = rates.query("part == 'regimes'").pivot(index="geometry", columns="target")["rate"]
    assert readings.idxmax(axis=1).tolist() == readings.index.tolist()
    assert readings.sum(axis=1).tolist() == pytest.approx([1] * 4)


def test_accuracy_below_chance_is_no_code():
    signs = np.array([[-1, -1, 1], [0, 1, 1], [1, 1, 1], [1, 1, -1]])
    assert (read_profiles(signs) == np.eye(4, dtype=bool)).all()
