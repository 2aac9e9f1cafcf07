import hashlib
import shutil
import time
from dataclasses import replace
from email.utils import formatdate
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from taskgeom.errors import InputError
from taskgeom.io import downloads
from taskgeom.io.downloads import CHUNK, Remote, fetch, fetch_all

pytestmark = pytest.mark.usefixtures("pauses")

BODY = np.random.default_rng(0).bytes(10 * CHUNK + 5)


@pytest.fixture
def remote(server, tmp_path):
    server.files["/a"] = BODY
    return Remote(f"{server.url}/a", tmp_path / "a", len(BODY), hashlib.sha256(BODY).hexdigest())


def ranges(server):
    return [headers["Range"] for _, headers in server.requests]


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


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="only Linux has a disk that is full")
def test_a_disk_that_fills_up_is_named(remote):
    remote.part.symlink_to("/dev/full")
    with pytest.raises(InputError, match="a cannot be written: No space left"):
        fetch(remote)
    assert not remote.path.exists()


@pytest.mark.parametrize("no_length", [False, True])
def test_cuts_resume_for_as_long_as_they_make_headway(server, remote, no_length):
    server.faults["/a"] = [{"cut": CHUNK, "no_length": no_length}] * 9
    fetch(remote)
    assert is_whole(remote)
    assert ranges(server) == [None, *(f"bytes={n * CHUNK}-" for n in range(1, 10))]


def test_a_run_that_gives_up_leaves_no_file_and_the_next_goes_on(server, remote, pauses):
    server.faults["/a"] = [{"cut": 3 * CHUNK}, *[{"status": 503}] * 5]
    with pytest.raises(InputError, match=r"answers 503.*run the same command again"):
        fetch(remote)
    assert not remote.path.exists()
    assert pauses == [1, 2, 5, 15, 30]
    fetch(remote)
    assert is_whole(remote)
    assert ranges(server)[-1] == f"bytes={3 * CHUNK}-"


def test_a_server_without_ranges_starts_over_but_not_for_ever(server, remote):
    server.takes_ranges = False
    server.faults["/a"] = [{"cut": n * CHUNK} for n in (1, 2, 1, 2, 1, 2, 1)]
    with pytest.raises(InputError, match="connection was cut"):
        fetch(remote)
    fetch(remote)
    assert is_whole(remote)


@pytest.mark.parametrize("left", [BODY, BODY + b"more", b"of an older version"], ids=len)
def test_whatever_was_left_ends_in_the_right_file(remote, left):
    remote.part.write_bytes(left)
    fetch(remote)
    assert is_whole(remote)


def test_a_resume_in_the_wrong_place_is_noticed_without_a_checksum(server, remote):
    server.faults["/a"] = [{"cut": CHUNK}, {"start": 7}]
    fetch(Remote(remote.url, remote.path))
    assert is_whole(remote)


@pytest.mark.parametrize(
    ("status", "headers", "seconds"),
    [
        (429, lambda _: {"Retry-After": 40}, 40),
        (429, lambda now: {"Retry-After": formatdate(now + 200, usegmt=True)}, 200),
        (429, lambda _: {}, 60),
        (403, lambda now: {"x-ratelimit-remaining": 0, "x-ratelimit-reset": now + 300}, 300),
    ],
)
def test_a_rate_limit_is_waited_out(server, remote, pauses, status, headers, seconds):
    server.faults["/a"] = [{"status": status, "headers": headers(int(time.time()))}]
    fetch(remote)
    assert is_whole(remote)
    assert pauses == [pytest.approx(seconds, rel=0.1)]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"status": 429, "headers": {"Retry-After": 3000}}, "for another 50 minutes"),
        ({"status": 403}, "answers 403 Forbidden"),
        ({"status": 404}, "answers 404 Not Found"),
        ({"body": BODY[::-1]}, "wrong checksum"),
        ({"body": BODY * 2}, "wrong checksum"),
        ({"body": b"<html>Sign in</html>"}, "wrong checksum"),
    ],
)
def test_what_no_retry_would_mend_fails_at_once_and_leaves_nothing(server, remote, fault, cause):
    server.faults["/a"] = [fault]
    with pytest.raises(InputError, match=cause):
        fetch(remote)
    assert (len(server.requests), [*remote.path.parent.iterdir()]) == (1, [])


def test_a_server_that_is_gone_is_named(server, remote):
    server.shutdown()
    server.server_close()
    with pytest.raises(InputError, match=f"{remote.url} cannot be reached"):
        fetch(remote)
