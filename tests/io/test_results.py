import pandas as pd
import pytest

from taskgeom.errors import InputError
from taskgeom.io.results import write_table
from taskgeom.pfc.bold.participants import read_included


@pytest.mark.parametrize(("column", "part"), [("behaviour", "participants"), ("bold", "BOLD")])
def test_real_and_simulated_participants_make_no_group(tmp_path, column, part):
    files = [str(tmp_path / f"sub-{number}.tsv") for number in range(4)]
    for file, mark in zip(files, ["real", "real", "real", "simulated"], strict=True):
        write_table(pd.DataFrame({"value": [1.0], column: mark}), file)
    assert len(read_included(files[:3])) == 3
    with pytest.raises(InputError, match=f"sub-3.tsv comes from simulated {part}, and .*sub-0"):
        read_included(files)
