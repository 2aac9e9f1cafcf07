import numpy as np
import pytest

from taskgeom.geometry.abstraction import cross_condition_generalisation
from taskgeom.geometry.decoding import Decoder
from taskgeom.geometry.parallelism import parallelism_within_groups as parallelism

TRIAL = np.arange(180)
FACTOR, CONTEXT, GROUPS = TRIAL % 3, TRIAL // 3 % 2, TRIAL // 60


def turned_code(degrees):
    """Three levels on a circle, which the second context turns and shifts."""
    angle = np.radians(120 * FACTOR + degrees * CONTEXT)
    return 5 * np.column_stack([np.cos(angle), np.sin(angle), CONTEXT])


@pytest.mark.parametrize("degrees", [0, 35, 90, 180])
def test_parallelism_is_the_cosine_of_the_turn(degrees):
    score = parallelism(turned_code(degrees), FACTOR, CONTEXT, GROUPS, 3, np.random.default_rng(0))
    assert score == pytest.approx(np.cos(np.radians(degrees)))


def test_parallelism_leaves_out_a_group_that_lacks_a_cell(caplog):
    patterns = np.where(GROUPS[:, None] == 2, turned_code(180), turned_code(0))
    kept = ~((GROUPS == 2) & (FACTOR == 1) & (CONTEXT == 0))
    design = (array[kept] for array in (patterns, FACTOR, CONTEXT, GROUPS))
    assert parallelism(*design, 3, np.random.default_rng(0)) == pytest.approx(1)
    assert "Group 2 lacks a cell" in caplog.text


def test_parallelism_weights_the_groups():
    patterns = np.where(GROUPS[:, None] == 2, turned_code(180), turned_code(0))
    design = (patterns, FACTOR, CONTEXT, GROUPS, 3, np.random.default_rng(0))
    assert parallelism(*design, {0: 1, 1: 1, 2: 8}) == pytest.approx(-0.6)


# A third of a turn swaps the levels: no positive is found, and half the negatives are mistaken.
@pytest.mark.parametrize(("degrees", "ccgp"), [(0, 1.0), (120, 0.25)])
def test_ccgp_follows_the_turn_and_within_does_not(degrees, ccgp):
    decoder = Decoder(50, np.random.default_rng(0))
    scores = cross_condition_generalisation(decoder, turned_code(degrees), FACTOR, CONTEXT, GROUPS)
    assert [scores.ccgp, *scores.within] == pytest.approx([ccgp, 1, 1], abs=0.02)


def test_ccgp_holds_out_the_group_as_well():
    rng = np.random.default_rng(0)
    patterns = rng.normal(size=(180, 9)) + 10 * np.eye(9)[3 * GROUPS + FACTOR]
    assert (
        cross_condition_generalisation(Decoder(5, rng), patterns, FACTOR, CONTEXT, GROUPS).ccgp
        < 0.6
    )
