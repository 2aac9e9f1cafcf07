"""Downloads that resume. A file takes its name only once it is whole and checked."""

import hashlib
import shutil
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import requests

from taskgeom.download.http import AGAIN, Setback, get, persist
from taskgeom.errors import InputError
from taskgeom.logs import progress

CHUNK = 2**16  # bytes; a cut loses at most one
REPORT_EVERY = 10  # seconds


@dataclass(frozen=True)
class Remote:
    """A file to fetch, with its size in bytes and its checksum where they are known."""

    url: str
    path: Path
    size: int | None = None
    sha256: str | None = None
    headers: Mapping[str, str] = field(default_factory=dict)

    @property
    def part(self) -> Path:
        return part_of(self.path)

    def received(self) -> int:
        """Return the bytes that an earlier try has left."""
        return self.part.stat().st_size if self.part.exists() else 0


def part_of(path: Path) -> Path:
    """Return the hidden name that a file has while it is written."""
    return path.with_name(f".{path.name}.part")


def fetch_all(remotes: Sequence[Remote], what: str, folder: Path) -> None:
    """State the size, check that the disk of ``folder`` has the room, and fetch one by one."""
    left = sum(max(0, (remote.size or 0) - remote.received()) for remote in remotes)
    announce(f"{what}, {len(remotes)} files", left, folder)
    for number, remote in enumerate(remotes, start=1):
        fetch(remote)
        progress.info("  %d of %d: %s", number, len(remotes), remote.path.name)


def announce(what: str, size: int, folder: Path) -> None:
    """Say how many bytes are about to be written, and refuse if they do not fit."""
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        free = shutil.disk_usage(folder).free
    progress.info(
        "Downloading %s: %s into %s, with %s free.", what, _text(size), folder, _text(free)
    )
    if size > free:
        raise InputError(
            f"{folder} has {_text(free)} free, and {_text(size)} are needed for {what}. "
            "Make room, or set downloads to a folder on another disk."
        )


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a full or read-only disk into a message."""
    try:
        yield
    except OSError as error:
        raise InputError(
            f"{path} cannot be written: {error.strerror}. Make room, or set downloads to another "
            f"folder. {AGAIN}"
        ) from None


def fetch(remote: Remote) -> None:
    """Fetch one file, going on from what an earlier try has left."""
    with writing(remote.path):
        remote.path.parent.mkdir(parents=True, exist_ok=True)
        # What was left may be of an older version, so a bad checksum earns it one fresh start.
        for _ in range(2 if remote.received() else 1):
            persist(lambda: _transfer(remote), remote.path.name)
            if remote.sha256 in (None, checksum(remote.part)) and remote.size in (
                None,
                remote.received(),
            ):
                remote.part.replace(remote.path)
                return
            remote.part.unlink()
    raise InputError(
        f"{remote.path.name}: what {remote.url} sent has the wrong checksum or size, and is "
        "deleted. Run the same command again. If it recurs, a proxy or the source has changed it."
    )


def checksum(path: Path) -> str:
    """Return a file's SHA-256."""
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _transfer(remote: Remote) -> None:
    before = remote.received()
    headers = {**remote.headers, **({"Range": f"bytes={before}-"} if before else {})}
    with get(remote.url, remote.path.name, headers) as response:
        if response.status_code == 416:  # nothing lies beyond what we have
            return
        resumed = response.status_code == 206
        if resumed and not response.headers.get("Content-Range", "").startswith(f"bytes {before}-"):
            remote.part.unlink()
            raise Setback("the server resumed in the wrong place")
        if remote.size is None:
            length = response.headers.get("Content-Length", "")
            if length.isdecimal():
                announce(remote.path.name, int(length), remote.path.parent)
            else:
                progress.info("Downloading %s, whose size is not stated.", remote.path.name)
        try:
            _save(response, remote, "ab" if resumed else "wb")
            # Where the server states no length, an early end looks like a clean one.
            cut = "Content-Length" not in response.headers and remote.received() < (
                remote.size or 0
            )
        except requests.RequestException:
            cut = True
    if cut:
        # A server that ignores ranges starts over, which would never end if it counted as headway.
        advanced = (resumed or not before) and remote.received() > before
        raise Setback(f"the connection was cut at {_text(remote.received())}", advanced=advanced)


def _save(response: requests.Response, remote: Remote, mode: str) -> None:
    reported = time.monotonic()
    with open(remote.part, mode) as file:
        for chunk in response.iter_content(CHUNK):
            file.write(chunk)
            if remote.size is not None and file.tell() > remote.size:
                return  # too long to be the right file
            if time.monotonic() > reported + REPORT_EVERY:
                reported = time.monotonic()
                whole = f" of {_text(remote.size)}" if remote.size else ""
                progress.info("  %s: %s%s", remote.path.name, _text(file.tell()), whole)


def _text(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.1f} MB"
