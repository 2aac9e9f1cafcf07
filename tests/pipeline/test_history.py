from pathlib import Path

import pytest

from taskgeom.errors import InputError
from taskgeom.pipeline.history import check_history, record_history

SIMULATED = {"results": "results", "behaviour": "simulated", "bold": "simulated"}
REAL = SIMULATED | {"behaviour": "records"}


def test_a_folder_that_comes_back_is_not_the_one_in_the_history(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    record_history(SIMULATED)
    check_history(REAL | {"results": "./results/"})
    Path("results").rename("old")
    record_history(REAL)
    Path("results").rename("new")
    Path("old").rename("results")
    with pytest.raises(InputError, match="has results from behaviour=simulated"):
        check_history(REAL)
    check_history(SIMULATED)
