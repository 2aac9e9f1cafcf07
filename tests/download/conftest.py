import logging
import time
from types import SimpleNamespace

import pytest

from taskgeom.download import http


@pytest.fixture(autouse=True)
def pauses(monkeypatch, caplog):
    """The seconds that the client would have slept."""
    caplog.set_level(logging.INFO, "taskgeom")
    asked = []
    monkeypatch.setattr(http, "time", SimpleNamespace(sleep=asked.append, time=time.time))
    return asked
