import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from taskgeom.geometry.shuffling import plan_exchanges, shuffle, smallest_p
from taskgeom.inputs.labels import make_design
from tests.plain.designs import make_labels


def blocked_design(rng, blocks):
    """The factor a is constant for six trials at a time, and b varies within them."""
    labels = make_labels(rng, (2,), runs=3, repeats=4)
    labels = labels.loc[labels.index.repeat(6)].reset_index(names="block")
    labels["b"] = np.hstack([rng.permutation(6) % 3 for _ in range(24)])
    return make_design(labels.astype(str), ["a", "b"], "run", blocks, "labels")


@given(st.integers(0, 1000), st.sampled_from([None, "block"]))
def test_labels_keep_to_their_run_and_blocks_move_whole(seed, blocks):
    rng = np.random.default_rng(seed)
    design = blocked_design(rng, blocks)
    exchanges = plan_exchanges(design)
    a, b = shuffle(design.codes, exchanges, 20, rng).reshape(2, 20, 3, 8, 6)
    assert [exchange.blocked for exchange in exchanges] == [True, False]
    assert (a == a[..., :1]).all()
    assert len(np.unique(a, axis=0)) > 10
    assert (b.sum(axis=(2, 3)) == 48).all()
    if blocks:
        assert (a.sum(axis=(2, 3)) == 24).all()
        assert (np.sort(b) == [0, 0, 1, 1, 2, 2]).all()


def test_the_smallest_p_counts_the_orders_of_the_blocks():
    design = blocked_design(np.random.default_rng(0), "block")
    floor = smallest_p(design.codes[0], plan_exchanges(design)[0])
    np.testing.assert_allclose(floor, 2 / 70**3)  # 8 choose 4 in each run, and the names swapped
