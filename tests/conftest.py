import os
from pathlib import Path

import pytest
from hypothesis import settings

from tests.bids.datasets import write_haxby
from tests.download.server import Server

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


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
def haxby(real_data, tmp_path):
    return write_haxby(real_data / "haxby", tmp_path / "haxby")
