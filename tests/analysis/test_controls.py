import numpy as np
import pytest

from taskgeom import measure_geometry
from taskgeom.errors import InputError
from tests.plain.designs import by_name, make_labels, plant


def measured(patterns, labels, **options):
    return measure_geometry(patterns, labels, ["a", "b"], group="run", rounds=3, **options)


@pytest.mark.parametrize(("terms", "mixed"), [(("a", "b"), False), (("ab",), True)])
def test_only_a_mixed_code_beats_its_additive_surrogate(terms, mixed):
    rng = np.random.default_rng(0)
    labels = make_labels(rng, repeats=10)
    table = measured(plant(rng, labels, *terms), labels, surrogates=True)
    value, expected = (
        by_name(table, c)["surrogate", "nonlinear | additive"] for c in ("value", "chance")
    )
    assert value > 0.55
    assert (value - expected > 0.1) == mixed


@pytest.mark.parametrize(("coded", "balanced"), [("h", 0.5), ("b", 1)])
def test_the_audit_removes_a_code_for_the_confound_only(coded, balanced):
    rng = np.random.default_rng(0)
    labels = make_labels(rng, repeats=20)
    labels["h"] = labels["b"] ^ (rng.random(len(labels)) < 0.2)
    scores = by_name(measured(plant(rng, labels, coded), labels, audit="h"))
    assert scores["confound", "b | h"] == pytest.approx(0.8, abs=0.05)
    assert scores["thinned", "b | h"] > 0.65
    assert scores["balanced", "b | h"] == pytest.approx(balanced, abs=0.07)


def test_a_confounds_stray_spelling_is_named(caplog):
    rng = np.random.default_rng(0)
    labels = make_labels(rng)
    labels["hand"] = ["right.", *rng.choice(["left", "right"], len(labels) - 1)]
    measured(plant(rng, labels), labels, audit="hand")
    assert "only one trial has hand = right." in caplog.text


def test_the_controls_leave_the_other_rows_as_they_are():
    rng = np.random.default_rng(0)
    labels = make_labels(rng).assign(hand=lambda table: rng.integers(2, size=len(table)))
    patterns = plant(rng, labels, "a", effect=0.3)
    plain = measured(patterns, labels, permutations=9)
    more = measured(
        patterns, labels, permutations=9, both_nulls=True, surrogates=True, audit="hand"
    )
    assert more.loc[plain.index, plain.columns].equals(plain)
    assert "p_trials" in more


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"both_nulls": True}, "needs permutations"),
        ({"audit": "hnad"}, "hnad"),
        ({"audit": "a"}, "balanced already"),
    ],
)
def test_a_control_that_cannot_run_is_refused(options, message):
    rng = np.random.default_rng(0)
    labels = make_labels(rng)
    with pytest.raises(InputError, match=message):
        measured(plant(rng, labels), labels, **options)
