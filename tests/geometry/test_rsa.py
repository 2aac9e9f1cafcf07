import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform

from taskgeom.geometry.rsa import Models, cosines
from tests.plain.designs import dataset


@pytest.mark.filterwarnings("ignore:The design matrix is rank")
@given(conditions=st.integers(5, 20), seed=st.integers(0, 99), dependent=st.booleans())
def test_matches_statsmodels(conditions, seed, dependent):
    rng = np.random.default_rng(seed)
    patterns = rng.normal(1, 1, (conditions, 6))
    a, b = rng.random((2, conditions * (conditions - 1) // 2))
    models = {"a": a, "b": b} | ({"sum": a + b, "never": 0 * a} if dependent else {})
    design = sm.add_constant(np.column_stack(list(models.values())))
    expected = sm.OLS(1 - pdist(patterns, "cosine"), design).fit()
    regression = Models({name: squareform(m) for name, m in models.items()})
    fit = regression.regress(cosines(dataset(patterns)))
    assert list(fit.values()) == pytest.approx([*expected.params[1:], expected.rsquared], abs=1e-9)


def test_identical_patterns_leave_nothing_to_explain():
    fit = Models({"a": squareform([0.0, 1, 2])}).regress(cosines(dataset(np.ones((3, 4)))))
    assert fit["a"] == 0
    assert np.isnan(fit["r_squared"])
