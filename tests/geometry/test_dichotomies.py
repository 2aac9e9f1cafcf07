from collections import Counter

import pytest

from taskgeom.geometry.dichotomies import list_dichotomies


def test_the_papers_design_has_the_published_counts():
    sides, types = list_dichotomies({"goal": 3, "uncertainty": 2})
    assert Counter(types) == {"goal": 3, "uncertainty": 1, "linear": 18, "nonlinear": 9}
    assert len({tuple(side) for side in sides} | {tuple(1 - side) for side in sides}) == 62
    # An additive code fails exactly where two goals order the uncertainty levels oppositely.
    for side, kind in zip(sides, types, strict=True):
        assert (kind == "nonlinear") == ({-1, 1} <= set(side[::2] - side[1::2]))


@pytest.mark.parametrize(("factors", "threshold_functions"), [("ab", 14), ("abc", 104)])
def test_binary_factors_give_the_known_number_of_threshold_functions(factors, threshold_functions):
    types = list_dichotomies(dict.fromkeys(factors, 2)).types
    assert len(types) - types.count("nonlinear") == (threshold_functions - 2) / 2


def test_a_design_past_the_limit_is_refused():
    with pytest.raises(ValueError, match="16 cells"):
        list_dichotomies({"a": 4, "b": 4})
