import pickle

import hdf5storage
import numpy as np
import pandas as pd
import pytest
import torch
from scipy.io import savemat
from scipy.sparse import csc_matrix, csr_array

from taskgeom import InputError
from taskgeom.io.arrays import load_patterns

MATRIX = np.random.default_rng(0).integers(-999, 999, (7, 3)) / 8
TABLE = pd.DataFrame(MATRIX)
WRITERS = {
    "plain.npy": lambda path: np.save(path, MATRIX),
    "fortran.npy": lambda path: np.save(path, np.asfortranarray(MATRIX).astype(">f4")),
    "with_labels.npz": lambda path: np.savez_compressed(path, X=MATRIX, y=np.arange(7)),
    "five.mat": lambda path: savemat(path, {"betas": MATRIX, "n": 7, "note": "text"}),
    "seven.mat": lambda path: hdf5storage.savemat(str(path), {"betas": MATRIX, "note": "text"}),
    "sparse.mat": lambda path: savemat(path, {"spikes": csc_matrix(MATRIX)}),
    "r.txt": lambda path: (
        TABLE.add_prefix("V").set_axis([*"abcdefg"]).to_csv(path, sep=" ", index_label=False)
    ),
    "titled.txt": lambda path: np.savetxt(path, MATRIX, header="My study", comments=""),
    "bare.csv": lambda path: np.savetxt(path, MATRIX, delimiter=","),
    "spaces.txt": lambda path: np.savetxt(path, MATRIX),
    "pandas.csv": TABLE.to_csv,
    "unnamed.tsv": lambda path: TABLE.to_csv(path, sep="\t", index=False),
    "named.tsv": lambda path: TABLE.add_prefix("voxel ").to_csv(path, sep="\t", index=False),
    "german.csv": lambda path: TABLE.to_csv(path, sep=";", decimal=",", encoding="utf-8-sig"),
    "unicode.TXT": lambda path: TABLE.to_csv(path, sep="\t", encoding="utf-16"),
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_matrix(tmp_path, name):
    WRITERS[name](tmp_path / name)
    np.testing.assert_array_equal(load_patterns(tmp_path / name)[0], MATRIX)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_a_tensor_may_carry_gradients_and_any_precision(dtype):
    tensor = torch.arange(6, dtype=dtype, requires_grad=True).reshape(3, 2)
    assert load_patterns(tensor)[0].tolist() == [[0, 1], [2, 3], [4, 5]]


class Marker:
    """Unpickling this would create a file."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


@pytest.mark.parametrize("name", ["array.npy", "archive.npz", "pickle.npy"])
def test_nothing_is_unpickled(tmp_path, name):
    objects = np.full((2, 2), Marker(tmp_path / "marker"))
    np.save(tmp_path / "array.npy", objects)
    np.savez(tmp_path / "archive.npz", objects)
    (tmp_path / "pickle.npy").write_bytes(pickle.dumps(objects))
    with pytest.raises(InputError, match=f"{name} is damaged, or holds pickled objects"):
        load_patterns(tmp_path / name)
    assert not (tmp_path / "marker").exists()


@pytest.mark.parametrize("name", ["plain.npy", "with_labels.npz", "five.mat", "seven.mat"])
def test_a_file_that_is_cut_short_is_named(tmp_path, name):
    WRITERS[name](path := tmp_path / name)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(InputError, match=f"{name} is damaged"):
        load_patterns(path)


@pytest.mark.parametrize("save", [savemat, hdf5storage.savemat])
@pytest.mark.parametrize("shape", [(7, 1), (1, 7)])
def test_a_single_feature_or_trial_keeps_its_axis_in_a_mat_file(tmp_path, save, shape):
    save(str(path := tmp_path / "thin.mat"), {"patterns": MATRIX[:, 0].reshape(shape)})
    np.testing.assert_array_equal(load_patterns(path)[0], MATRIX[:, 0].reshape(shape), strict=True)


def test_several_matrices_need_a_choice(tmp_path):
    np.savez(path := tmp_path / "two.npz", early=MATRIX, late=-MATRIX)
    with pytest.raises(InputError, match=r"early \(7, 3\), late \(7, 3\). Choose"):
        load_patterns(path)
    with pytest.raises(InputError, match="The nearest is late"):
        load_patterns(path, "lat")
    np.testing.assert_array_equal(load_patterns(path, "late")[0], -MATRIX)


def test_what_cannot_be_read_in_pieces_is_refused_before_it_is_loaded():
    with pytest.raises(InputError, match=r"1,000,000,000 values\. Save it with numpy"):
        load_patterns(csr_array((100_000, 20_000)))
    with pytest.raises(InputError, match="flatten any other axes"):
        load_patterns(np.broadcast_to(np.float32(0), (20, 10, 8, 2)))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,5\n3,x\n", "line 2: a value is 'x'"),
        ("1,5\n3,4,5\n", "line 2: 3 values"),
        ("0.5\t7\n1,234\t8\n", "line 2: a value is '1,234'.* thousands"),
        ("999\t7\n1,234\t8\n", "line 2: a value is '1,234'.* thousands"),
        ("", "empty"),
    ],
)
def test_bad_text_names_its_line(tmp_path, text, message):
    (tmp_path / "bad.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        load_patterns(tmp_path / "bad.csv")


@pytest.mark.parametrize(
    "text", ["101,234;99,125\n102,500;98,750\n", "101,234;99,125\n102,5;98,75\n"]
)
def test_decimal_commas_stay_decimals_where_nothing_speaks_against_it(tmp_path, text):
    (tmp_path / "bold.csv").write_text(text)
    assert load_patterns(tmp_path / "bold.csv")[0].tolist() == [[101.234, 99.125], [102.5, 98.75]]


@pytest.mark.parametrize("heading", ["trial", "sample"])
def test_trial_numbers_with_gaps_are_no_feature(tmp_path, heading):
    table = pd.concat([TABLE, TABLE]).set_axis(np.arange(14) ** 2).add_prefix("V")
    table.to_csv(tmp_path / "kept.csv", index_label=heading)
    np.testing.assert_array_equal(load_patterns(tmp_path / "kept.csv")[0], table)


@pytest.mark.parametrize("first", [np.arange(4), np.arange(12) ** 2])
def test_rising_numbers_that_may_be_a_feature_are_refused(tmp_path, first):
    np.savetxt(tmp_path / "x.csv", np.c_[first, first % 3], delimiter=",", fmt="%d")
    with pytest.raises(InputError, match="may number the rows, or be a feature"):
        load_patterns(tmp_path / "x.csv")


def test_the_number_of_labels_tells_counts_of_0_1_2_from_a_heading(tmp_path):
    (path := tmp_path / "counts.csv").write_text("0,1,2\n5,0,1\n2,2,0\n")
    assert load_patterns(path, trials=3).values.tolist() == [[0, 1, 2], [5, 0, 1], [2, 2, 0]]
    assert load_patterns(path, trials=2).values.tolist() == [[5, 0, 1], [2, 2, 0]]


@pytest.mark.parametrize("save", [savemat, hdf5storage.savemat])
def test_a_matrix_beside_a_struct_is_taken_only_by_name(tmp_path, save):
    save(str(path := tmp_path / "trip.mat"), {"ds": {"trial": MATRIX}, "trialinfo": MATRIX[:, :2]})
    with pytest.raises(InputError, match=r"the struct ds, trialinfo \(7, 2\).* activity is in ds"):
        load_patterns(path)
    assert load_patterns(path, "trialinfo").values.shape == (7, 2)


def test_a_matrix_beside_ragged_trials_is_not_taken_for_them(tmp_path):
    np.savez(tmp_path / "x.npz", trials=np.array([[1], [1, 2]], object), info=MATRIX)
    with pytest.raises(InputError, match="the object array trials, info"):
        load_patterns(tmp_path / "x.npz")


@pytest.mark.filterwarnings("ignore:the matrix subclass")
def test_scipys_matrices_become_plain_arrays():
    for given in (csc_matrix(MATRIX), csc_matrix(MATRIX).todense()):
        found = load_patterns(given).values
        assert type(found) is np.ndarray
        np.testing.assert_array_equal(found, MATRIX)
