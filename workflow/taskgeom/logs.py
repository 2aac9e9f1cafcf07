"""A job's log file."""

import logging
import os
import sys
from pathlib import Path
from types import TracebackType

from taskgeom.errors import InputError


def log_to(path: str | Path) -> None:
    """Send this process's messages, warnings and traceback to a file."""
    with open(path, "w") as file:
        # By descriptor, so that messages from compiled libraries land there too.
        os.dup2(file.fileno(), sys.stderr.fileno())
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("taskgeom").setLevel(logging.INFO)
    sys.excepthook = _report


def _report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Bad input needs its message alone. Anything else is our fault, and needs a traceback."""
    if isinstance(error, InputError):
        print(f"taskgeom: {error}", file=sys.stderr)
    else:
        sys.__excepthook__(kind, error, trace)
