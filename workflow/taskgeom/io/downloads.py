"""Downloads that resume. A file takes its name only once it is whole and checked."""

import hashlib
import shutil
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import TypeVar

import requests

from taskgeom.errors import InputError
from taskgeom.logs import progress

Result = TypeVar("Result")

PAUSES = (1, 2, 5, 15, 30)  # seconds between tries that get no further
MAX_WAIT = 600  # seconds that we wait for a rate limit to lift
TIMEOUT = 60  # seconds of silence
AGAIN = "What has arrived is kept: run the same command again."
MOVED = "The files may have moved: the target's page in docs/ says how to fetch them by hand."

CHUNK = 2**16  # bytes; a cut loses at most one
REPORT_EVERY = 10  # seconds

MAX_UNPACKED = 100  # megabytes


class Setback(Exception):
    """A try failed, and the next may not. One that ``advanced`` is not held against the server."""

    def __init__(self, cause: str, wait: float = 0, advanced: bool = False) -> None:
        super().__init__(cause)
        self.wait, self.advanced = wait, advanced


def persist(attempt: Callable[[], Result], label: str) -> Result:
    """Try until it works, or until PAUSES are used up."""
    failures = 0
    while True:
        try:
            return attempt()
        except Setback as setback:
            failures = 0 if setback.advanced else failures
            if setback.wait > MAX_WAIT:
                raise InputError(
                    f"{label}: {setback} for another {setback.wait / 60:.0f} minutes. {AGAIN}"
                ) from None
            if failures == len(PAUSES):
                raise InputError(f"{label}: {setback}. Check the network. {AGAIN}") from None
            pause, failures = max(PAUSES[failures], setback.wait), failures + 1
            progress.warning("%s: %s. Trying again in %.0f s.", label, setback, pause)
        time.sleep(pause)


def get(url: str, label: str, headers: Mapping[str, str] | None = None) -> requests.Response:
    """Start a GET. The status is 200, or for a range 206 or 416, and the body is still to read."""
    # A range counts the bytes as they are sent, so they must come as they are stored.
    headers = {"Accept-Encoding": "identity", **(headers or {})}
    try:
        response = requests.get(url, headers=headers, stream=True, timeout=TIMEOUT)
    except requests.RequestException as error:
        raise Setback(f"{url} cannot be reached ({type(error).__name__})") from None
    status = response.status_code
    if status == 200 or (status in (206, 416) and "Range" in headers):
        return response
    response.close()
    wait = _seconds_to_wait(response.headers)
    if status == 429 or (status == 403 and wait is not None):
        # GitHub asks for a minute where it names no time.
        raise Setback("the server limits our requests", 60 if wait is None else wait)
    if status == 401 and "Authorization" in headers:
        raise InputError(f"{label}: {url} refuses GITHUB_TOKEN. Renew it, or unset it.")
    if status >= 500 or status == 408:
        raise Setback(f"{url} answers {status} {response.reason}", wait or 0)
    raise InputError(f"{label}: {url} answers {status} {response.reason}. {MOVED}")


def _seconds_to_wait(headers: Mapping[str, str]) -> float | None:
    after = headers.get("Retry-After", "")
    if after.isdecimal():
        return float(after)
    with suppress(ValueError):
        return parsedate_to_datetime(after).timestamp() - time.time()
    reset = headers.get("X-RateLimit-Reset", "")
    if headers.get("X-RateLimit-Remaining") == "0" and reset.isdecimal():
        return float(reset) - time.time() + 1
    return None


@dataclass(frozen=True)
class Remote:
    """A file to fetch, with its size in bytes and its checksum where they are known."""

    url: str
    path: Path
    size: int | None = None
    sha256: str | None = None
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)  # may hold a token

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
        # The part on disk may be of an older version, so after a bad checksum we start afresh once.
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


def unpack(archive: Path, pattern: PurePosixPath, count: int, root: Path, source: str) -> None:
    """Write the ``count`` members whose paths end in a glob ``pattern``, each to root / that end.

    Messages name ``source``.
    """
    try:
        with zipfile.ZipFile(archive) as zipped:
            for member, ending in _find(zipped, pattern, count, source).items():
                target, data = root.joinpath(*ending), zipped.read(member)
                with writing(target):
                    target.parent.mkdir(parents=True, exist_ok=True)
                    part_of(target).write_bytes(data)
                    part_of(target).replace(target)
    except (zipfile.BadZipFile, zlib.error, EOFError):
        raise InputError(
            f"{source} is no zip archive, or arrived damaged. Run the same command again."
        ) from None


def _find(
    zipped: zipfile.ZipFile, pattern: PurePosixPath, count: int, source: str
) -> dict[zipfile.ZipInfo, tuple[str, ...]]:
    # Windows' rules take in both kinds of slash, and drives.
    paths = {member: PureWindowsPath(member.filename) for member in zipped.infolist()}
    if any(path.anchor or ".." in path.parts for path in paths.values()):
        raise InputError(
            f"{source} holds a path that leaves its folder, so nothing was unpacked. "
            "Tell the data's authors."
        )
    found = {m: p.parts[-len(pattern.parts) :] for m, p in paths.items() if p.match(str(pattern))}
    if len(found) != count or sum(member.file_size for member in found) > MAX_UNPACKED * 10**6:
        raise InputError(
            f"{source} does not hold {'one' if count == 1 else count} {pattern} of up to "
            f"{MAX_UNPACKED} MB. {MOVED}"
        )
    return found
