"""The file names of a real fMRIPrep output."""

import pytest

from taskgeom import InputError
from taskgeom.imaging.runs import find_runs

TASK = "task-balloonanalogrisktask"


@pytest.fixture
def folders(real_data, tmp_path):
    raw, derivatives = tmp_path / "run-9/raw", tmp_path / "run-9/fmriprep"
    names = (real_data / "fmriprep-layout/files.txt").read_text().split()
    stems = [f"sub-10/func/sub-10_{TASK}_run-0{run}" for run in range(1, 5)]
    paths = [raw / f"{stem}_{kind}" for stem in stems for kind in ("bold.nii.gz", "events.tsv")]
    for path in [*paths, raw / f"{TASK}_bold.json", *(derivatives / name for name in names)]:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    return raw, derivatives


def test_a_run_gets_its_own_events_sidecars_and_confounds(folders, caplog):
    runs = find_runs(*folders, "10", {"space": "MNI152NLin2009cAsym"})
    assert [run.name for run in runs] == ["1", "2", "3"]
    assert "run-04_bold.nii.gz has no derivative" in caplog.text
    stem, version = f"sub-10_{TASK}_run-2", "space-MNI152NLin2009cAsym_res-2_desc-preproc_bold"
    assert runs[1].bold.name == f"{stem}_{version}.nii.gz"
    assert runs[1].events.name == f"sub-10_{TASK}_run-02_events.tsv"
    assert runs[1].confounds.name == f"{stem}_desc-confounds_timeseries.tsv"
    assert [p.name for p in runs[1].sidecars] == [f"{TASK}_bold.json", f"{stem}_{version}.json"]


def test_without_a_space_the_versions_are_listed(folders):
    with pytest.raises(InputError, match=r"2 versions.*desc-preproc, .*desc-smoothAROMAnonaggr"):
        find_runs(*folders, "10", {})
