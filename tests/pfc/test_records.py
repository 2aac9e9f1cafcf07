import shutil

import numpy as np
import pandas as pd
import pytest
from scipy.io import loadmat, savemat

from taskgeom.cli import main
from taskgeom.errors import InputError
from taskgeom.pfc.behaviour.cohort import select_cohort
from taskgeom.pfc.behaviour.records import (
    CHOICES,
    EVENT_LOG,
    SIMULATED,
    read_record,
    write_simulated_record,
)
from taskgeom.pfc.behaviour.simulated import simulate_participant
from taskgeom.pfc.sources import find_records


@pytest.fixture(scope="module")
def trials():
    return simulate_participant(np.random.default_rng(0))


@pytest.fixture
def path(tmp_path, trials):
    write_simulated_record(trials, tmp_path / "sub-05_fmri_info.mat")
    return tmp_path / "sub-05_fmri_info.mat"


def read(path):
    (record,) = find_records(path.parent)
    return read_record(record)


def load(path):
    return {name: value for name, value in loadmat(path).items() if not name.startswith("_")}


def test_a_simulated_record_reads_back_whole_and_marked(path, trials, capsys):
    table = read(path)
    pd.testing.assert_frame_equal(table[list(trials)], trials, check_dtype=False)
    assert set(table["behaviour"]) == {"simulated"}
    assert main(["behaviour", str(path.parent)]) == 0
    assert "simulated: 05" in capsys.readouterr().err


def test_a_folder_as_people_keep_it_gives_the_same_table(path):
    expected, contents = read(path), load(path)
    for name in (CHOICES, EVENT_LOG):  # a column of cells, the last one never filled
        contents[name] = np.vstack([contents[name].T, [[None]]])
        contents[name][-1, 0] = np.empty((0, 0))
    path.unlink()
    savemat(path.parent / "Sub-5 final.MAT", contents, appendmat=False, do_compression=True)
    shutil.copy(path.parent / "Sub-5 final.MAT", path.parent / "Sub-5 final copy.MAT")
    for litter in ("._Sub-5 final.MAT", "notes.txt", "sub-05_pre_info.mat"):
        (path.parent / litter).write_text("not a record")
    pd.testing.assert_frame_equal(read(path), expected)


@pytest.mark.parametrize(
    ("matrix", "place", "value", "cause"),
    [
        (CHOICES, (3, 6), 0, "an action is not 1 or 2 in 1 of .* from trial 4"),
        (CHOICES, (3, 6), np.nan, "a code is missing"),
        (CHOICES, (3, 2), 5, "condition is not 1-4"),
        (CHOICES, (3, 3), 2, "first state"),
        (CHOICES, (3, 4), 77, "transition is impossible"),
        (CHOICES, (3, 5), 1, "transition is impossible"),
        (CHOICES, (3, 17), 9, "goal contradicts"),
        (EVENT_LOG, (3, 20), 1.0, "out of order in 1 of .* from trial 3"),
        (EVENT_LOG, (3, 20), np.nan, "onset is missing"),
    ],
)
def test_a_record_that_contradicts_the_task_is_refused(path, matrix, place, value, cause):
    contents = load(path)
    contents[matrix][0, 1][place] = value
    savemat(path, contents)
    with pytest.raises(InputError, match=f"sub-05.*session 2.*{cause}"):
        read(path)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda p: p.write_bytes(p.read_bytes()[:5000]), "damaged"),
        (lambda p: p.write_bytes(b""), "damaged"),
        (lambda p: p.write_text("<html>Not found</html>" * 20), "damaged"),
        (lambda p: p.write_bytes(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM"), "save -v7"),
        (lambda p: savemat(p, {"x": 1}), f"no cell array {CHOICES}"),
        (lambda p: savemat(p, load(p) | {EVENT_LOG: load(p)[EVENT_LOG][:, :4]}), "5 sessions"),
        (lambda p: p.write_bytes(bytes(21 * 2**20)), "limit of 20 MB"),
        (lambda p: (p.unlink(), p.symlink_to("gone")), "sub-05 cannot be read"),
        (lambda p: p.unlink(), "no scanning records"),
        (lambda p: p.rename(p.with_name("Secretname.mat")), "no sub-NN"),
        (lambda p: savemat(p.with_name("sub-5.mat"), {"x": 1}), "two different files"),
    ],
)
def test_a_bad_folder_exits_2_with_the_cause(path, capsys, damage, cause):
    damage(path)
    assert main(["behaviour", str(path.parent)]) == 2
    out, err = capsys.readouterr()
    assert out == ""
    assert cause in err
    assert str(path.parent) in err
    assert "Secretname" not in err


def test_the_cohort_never_shrinks_or_mixes_silently(path):
    with pytest.raises(InputError, match="1 of 1 participants pass"):
        select_cohort(path.parent, 0.95, 0.5)
    unmarked = {name: value for name, value in load(path).items() if name != SIMULATED}
    savemat(path.with_name("sub-06.mat"), unmarked)
    with pytest.raises(InputError, match="mixes real and simulated"):
        select_cohort(path.parent, 0.95, 0.5)
    path.write_bytes(b"")
    with pytest.raises(InputError, match=r"sub-05.*damaged"):
        select_cohort(path.parent, 0.95, 0.5)
