import hashlib
import os
import resource
import shutil
import subprocess
import sys
import threading
import time
from dataclasses import replace
from email.utils import formatdate
from types import SimpleNamespace

import numpy as np
import pytest

from taskgeom.errors import InputError
from taskgeom.io import downloads
from taskgeom.io.downloads import CHUNK, Remote, fetch, fetch_all, remove_parts

pytestmark = pytest.mark.usefixtures("pauses")

BODY = np.random.default_rng(0).bytes(10 * CHUNK + 5)


@pytest.fixture
def remote(server, tmp_path):
    server.files["/a"] = BODY
    return Remote(f"{server.url}/a", tmp_path / "a", len(BODY), hashlib.sha256(BODY).hexdigest())


def is_whole(remote):
    return [*remote.path.parent.iterdir()] == [remote.path] and remote.path.read_bytes() == BODY


def test_the_size_comes_first_and_then_progress(remote, caplog, monkeypatch):
    monkeypatch.setattr(downloads, "REPORT_EVERY", -1)
    fetch_all([remote], "the data", remote.path.parent)
    assert is_whole(remote)
    assert caplog.messages[0].startswith("Downloading the data, 1 files: 0.7 MB into")
    assert {"  a: 0.3 MB of 0.7 MB", "  1 of 1: a"} <= set(caplog.messages)


def test_too_little_room_is_refused_before_any_request(server, remote, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**9))
    with pytest.raises(InputError, match=r"has 1\.0 GB free, and 43\.0 GB are needed"):
        fetch_all([replace(remote, size=43 * 10**9)], "the data", remote.path.parent)
    assert server.requests == []


def test_a_disk_that_fills_up_is_named_and_freed(remote):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (3 * CHUNK, limits[1]))
    try:
        with pytest.raises(InputError, match=r"a cannot be written: File too large\. Make room"):
            fetch(remote)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [*remote.path.parent.iterdir()] == []


def test_a_file_is_as_readable_as_any_other_of_its_owner(remote):
    umask = os.umask(0o027)
    try:
        fetch(remote)
    finally:
        os.umask(umask)
    assert remote.path.stat().st_mode & 0o777 == 0o640


def test_a_kill_gives_no_file_its_name_and_the_next_run_clears_up(server, remote):
    folder, stall = remote.path.parent, threading.Event()
    server.faults["/a"] = [{"cut": 3 * CHUNK, "stall": stall}]
    program = (
        "from pathlib import Path; from taskgeom.io.downloads import Remote, fetch; "
        f"fetch(Remote({remote.url!r}, Path({str(remote.path)!r})))"
    )
    with subprocess.Popen([sys.executable, "-c", program]) as process:
        while process.poll() is None and not server.requests:
            stall.wait(0.01)
        process.kill()
    stall.set()
    assert [path.name for path in folder.iterdir()] == [".a.part"]
    remove_parts(folder)
    assert [*folder.iterdir()] == []


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"cut": CHUNK}, "connection was cut"),
        ({"cut": CHUNK, "no_length": True}, "wrong checksum"),
        ({"body": BODY[::-1]}, "wrong checksum"),
        ({"body": b"<html>Sign in</html>"}, "wrong checksum"),
        ({"status": 503}, "answers 503 Service Unavailable"),
        ({"status": 429}, "answers 429 Too Many Requests"),
        ({"status": 403, "headers": {"Retry-After": 10}}, "answers 403 Forbidden"),
    ],
)
def test_a_setback_is_tried_again_and_named_if_it_lasts(server, remote, pauses, fault, cause):
    server.faults["/a"] = [fault] * 11  # six tries in the first run, and five in the second
    with pytest.raises(InputError, match=f"{cause}.*the same command again"):
        fetch(remote)
    assert [*remote.path.parent.iterdir()] == []
    assert sum(pauses) >= downloads.BRIEF_LIMIT
    fetch(remote)
    assert is_whole(remote)


def test_without_a_checksum_the_size_shows_a_cut(server, remote):
    server.faults["/a"] = [{"cut": CHUNK, "no_length": True}]
    with pytest.raises(InputError, match="wrong checksum or size"):
        fetch(replace(remote, sha256=None))
    assert [*remote.path.parent.iterdir()] == []


@pytest.mark.parametrize(
    ("status", "headers", "cause"),
    [
        (429, lambda _: {"Retry-After": 40}, "for another 40 seconds"),
        (429, lambda now: {"Retry-After": formatdate(now + 3020, usegmt=True)}, "50 minutes"),
        (
            403,
            lambda now: {"x-ratelimit-remaining": 0, "x-ratelimit-reset": now + 3020},
            "50 minutes. Wait, or set GITHUB_TOKEN",
        ),
        (403, lambda _: {}, "answers 403 Forbidden"),
        (404, lambda _: {}, "answers 404 Not Found"),
    ],
)
def test_what_no_retry_would_mend_fails_at_once_and_leaves_nothing(
    server, remote, status, headers, cause
):
    server.faults["/a"] = [{"status": status, "headers": headers(int(time.time()))}]
    with pytest.raises(InputError, match=cause):
        fetch(remote)
    assert (len(server.requests), [*remote.path.parent.iterdir()]) == (1, [])


def test_a_server_that_is_gone_is_named(server, remote):
    server.shutdown()
    server.server_close()
    with pytest.raises(InputError, match=f"{remote.url} cannot be reached"):
        fetch(remote)
