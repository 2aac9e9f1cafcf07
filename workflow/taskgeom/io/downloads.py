"""Downloads through pooch. A file takes its name only once it is whole and checked.

Pooch fetches, tries again and verifies. This module adds the check of free disk, a message for each
failure, and a hidden folder for the file in flight, so that `remove_parts` finds what a kill left.
"""

import shutil
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from functools import partial
from pathlib import Path

import pooch
import requests

from taskgeom.errors import InputError
from taskgeom.logs import progress

RETRIES = 5  # pooch pauses for 1, 2, 3, 4 and 5 s before them
BRIEF_LIMIT = 15  # seconds; those pauses outlast such a rate limit
TIMEOUT = (10, 60)  # seconds to connect, and of silence
CHUNK = 2**16  # bytes
REPORT_EVERY = 10  # seconds
AGAIN = "Whole files are kept: run the same command again."
MOVED = (
    "The files may have moved: the target's page in docs/findings/ says how to fetch them by hand."
)

pooch.get_logger().setLevel("WARNING")  # it would repeat our progress, with every URL


@dataclass(frozen=True)
class Remote:
    """A file to fetch, with its size in bytes and its checksum where they are known."""

    url: str
    path: Path
    size: int | None = None
    sha256: str | None = None
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)  # may hold a token


def checksum(path: Path) -> str:
    """Return a file's SHA-256."""
    return str(pooch.file_hash(str(path)))


def fetch_all(remotes: Sequence[Remote], what: str, folder: Path) -> None:
    """Check that the disk of ``folder`` has the room, state the size, and fetch one by one."""
    size = require_room(remotes, what, folder)
    progress.info("Downloading %s, %d files: %s into %s.", what, len(remotes), _text(size), folder)
    for number, remote in enumerate(remotes, start=1):
        fetch(remote)
        progress.info("  %d of %d: %s", number, len(remotes), remote.path.name)


def require_room(remotes: Sequence[Remote], what: str, folder: Path) -> int:
    """Return the bytes that some files take, and refuse them if they do not fit in ``folder``."""
    size = sum(remote.size or 0 for remote in remotes)
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        if shortage := _shortage(size, what, folder):
            raise InputError(shortage)
    return size


def _shortage(size: int, what: str, folder: Path) -> str | None:
    free = shutil.disk_usage(folder).free
    if size <= free:
        return None
    return (
        f"{folder} has {_text(free)} free, and {_text(size)} are needed for {what}. "
        "Make room, or set downloads to a folder on another disk."
    )


def fetch(remote: Remote, retries: int = RETRIES) -> None:
    """Fetch one file to its path."""
    with fetched(remote, retries) as file:
        file.replace(remote.path)


@contextmanager
def fetched(remote: Remote, retries: int = RETRIES) -> Iterator[Path]:
    """Yield the whole, checked file in a hidden folder beside its path, and then delete it."""
    name = remote.path.name
    downloader = pooch.HTTPDownloader(
        progressbar=_Progress(name),
        chunk_size=CHUNK,
        headers=remote.headers,
        timeout=TIMEOUT,
        hooks={"response": partial(_stop_if_refused, remote)},
    )
    wrong = InputError(
        f"{name}: what {remote.url} sent has the wrong checksum or size, and is deleted. Run the "
        "same command again. If it recurs, a proxy or the source has changed it."
    )
    with _part_folder(remote.path) as folder:
        store = pooch.create(
            path=folder.resolve(),
            base_url=remote.url,
            registry={name: remote.sha256},
            urls={name: remote.url},
            retry_if_failed=retries,
        )
        try:
            file = Path(store.fetch(name, downloader=downloader))
        except _Refusal as refusal:
            raise InputError(str(refusal)) from None
        except requests.RequestException as error:
            raise InputError(f"{name}: {remote.url} {_setback(error)} {AGAIN}") from None
        except ValueError:
            raise wrong from None
        if remote.size not in (None, file.stat().st_size):
            raise wrong
        # Pooch's files are for their owner alone, and a lab may share its downloads.
        file.chmod(folder.stat().st_mode & 0o666)
        yield file


def save(contents: bytes, path: Path) -> None:
    """Write a file that takes its name only once it is whole."""
    with _part_folder(path) as folder:
        (folder / path.name).write_bytes(contents)
        (folder / path.name).replace(path)


def remove_parts(folder: Path) -> None:
    """Delete what killed downloads have left below a folder. Call it before the first fetch."""
    with _writing(folder):
        for part in list(folder.rglob(".*.part")):
            if part.is_dir():
                shutil.rmtree(part)
            else:
                part.unlink()


@contextmanager
def _part_folder(path: Path) -> Iterator[Path]:
    folder = path.with_name(f".{path.name}.part")
    try:
        with _writing(path):
            folder.mkdir(parents=True, exist_ok=True)
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    """Turn a full or read-only disk into a message."""
    try:
        yield
    except OSError as error:
        raise InputError(
            f"{path} cannot be written: {error.strerror}. Make room, or set downloads to another "
            f"folder. {AGAIN}"
        ) from None


class _Refusal(Exception):
    """Ends pooch's tries at once. It would try again after an InputError, as a ValueError."""


def _stop_if_refused(remote: Remote, response: requests.Response, **_: object) -> None:
    if message := _refusal(remote, response):
        response.close()
        raise _Refusal(message)


def _refusal(remote: Remote, response: requests.Response) -> str | None:
    """Return the message for an answer that another try would not change."""
    status, server = response.status_code, f"{remote.path.name}: {remote.url}"
    length, wait = response.headers.get("Content-Length", ""), _seconds_to_wait(response.headers)
    if status == 200 and length.isdecimal():  # an archive's size is not known before this
        return _shortage(int(length), remote.path.name, remote.path.parent)
    if status in (403, 429) and wait is not None:
        if wait <= BRIEF_LIMIT:
            return None
        span = f"{wait:.0f} seconds" if wait < 120 else f"{wait / 60:.0f} minutes"
        fix = "Wait, or set GITHUB_TOKEN." if "X-RateLimit-Reset" in response.headers else "Wait."
        return f"{server} limits our requests for another {span}. {fix} {AGAIN}"
    if status == 401 and "Authorization" in remote.headers:
        return f"{server} refuses GITHUB_TOKEN. Renew it, or unset it."
    if 400 <= status < 500 and status not in (408, 429):
        return f"{server} answers {status} {response.reason}. {MOVED}"
    return None


def _seconds_to_wait(headers: Mapping[str, str]) -> float | None:
    after = headers.get("Retry-After", "")
    if after.isdecimal():
        return float(after)
    with suppress(ValueError):
        return parsedate_to_datetime(after).timestamp() - time.time()
    reset = headers.get("X-RateLimit-Reset", "")
    if headers.get("X-RateLimit-Remaining") == "0" and reset.isdecimal():
        return float(reset) - time.time()
    return None


def _setback(error: requests.RequestException) -> str:
    """Say why the last try failed. The error's text is left out, as it may quote a header."""
    if error.response is not None and not error.response.ok:
        return f"answers {error.response.status_code} {error.response.reason}. Wait a while."
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "began to send, but the connection was cut. Check the network."
    return f"cannot be reached ({type(error).__name__}). Check the network."


class _Progress:
    """A progress bar as pooch expects one, which logs a line now and then."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.reported = time.monotonic()
        self.received = self.expected = 0

    @property
    def total(self) -> int:
        return self.expected

    @total.setter
    def total(self, size: int) -> None:  # pooch sets it at the start of each try
        self.received, self.expected = 0, size

    def update(self, size: int) -> None:
        self.received += size
        if time.monotonic() > self.reported + REPORT_EVERY:
            self.reported = time.monotonic()
            whole = f" of {_text(self.total)}" if self.total else ""
            progress.info("  %s: %s%s", self.name, _text(self.received), whole)

    def reset(self) -> None:
        self.received = 0

    def close(self) -> None:
        pass


def _text(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.1f} MB"
