import io
import logging
import os
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import settings

from taskgeom.cli import main
from tests.imaging.datasets import write_haxby
from tests.io.server import Server

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)  # before -m chooses among the tests
def pytest_collection_modifyitems(items):
    """Start with the workflow's runs. At the end, one worker would only wait for the other's."""
    for item in items:
        if "finished" in item.fixturenames:  # a run of the whole DAG
            item.add_marker("slow")
    items.sort(key=lambda item: item.path.parent.name not in ("deployment", "workflow"))


@pytest.fixture(scope="session")
def real_data():
    """The folder of real test data. A wrong path fails; only an unset one skips."""
    folder = os.environ.get("TASKGEOM_TEST_DATA")
    if not folder:
        pytest.skip("TASKGEOM_TEST_DATA is unset, so there is no real data to test on")
    return Path(folder).resolve(strict=True)


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Server() as running:
        yield running
        running.shutdown()


@pytest.fixture
def pauses(monkeypatch, caplog):
    """The seconds that a download would have slept."""
    caplog.set_level(logging.INFO, "taskgeom")
    asked = []
    monkeypatch.setattr("time.sleep", asked.append)
    return asked


@pytest.fixture
def haxby(real_data, tmp_path):
    return write_haxby(real_data / "haxby", tmp_path / "haxby")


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
