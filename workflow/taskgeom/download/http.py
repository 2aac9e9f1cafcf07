"""HTTP requests that outlast a cut connection and a short rate limit."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import TypeVar

import requests

from taskgeom.errors import InputError
from taskgeom.logs import progress

Result = TypeVar("Result")

PAUSES = (1, 2, 5, 15, 30)  # seconds between tries that get no further
MAX_WAIT = 600  # seconds that we wait for a rate limit to lift
TIMEOUT = 60  # seconds of silence
AGAIN = "What has arrived is kept: run the same command again."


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
    if status >= 500 or status == 408:
        raise Setback(f"{url} answers {status} {response.reason}", wait or 0)
    raise InputError(
        f"{label}: {url} answers {status} {response.reason}. The files may have moved: "
        "docs/study2.md says how to fetch them by hand."
    )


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
