import io

import pandas as pd
import pytest

from taskgeom.cli import main


@pytest.fixture
def taskgeom(capsys, tmp_path, monkeypatch):
    """Run the command in an empty folder. Returns its table, if it prints one, and its stderr."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        code = main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        assert code == status, err
        return pd.read_csv(io.StringIO(out), sep="\t") if out else None, err

    return run
