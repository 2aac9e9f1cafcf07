"""A job's log file."""

import gc
import logging
import os
import sys
from pathlib import Path
from types import TracebackType

from taskgeom.errors import InputError

progress = logging.getLogger("taskgeom.progress")  # goes to the terminal as well as to the log
_said: set[str] = set()


def log_to(path: str | Path) -> None:
    """Send this process's messages, warnings and traceback to a file."""
    progress.addHandler(logging.StreamHandler(os.fdopen(os.dup(sys.stderr.fileno()), "w")))
    with open(path, "w") as file:
        # By descriptor, so that messages from compiled libraries land there too.
        os.dup2(file.fileno(), sys.stderr.fileno())
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger().handlers[0].addFilter(_is_news)
    logging.getLogger("taskgeom").setLevel(logging.INFO)
    sys.excepthook = _report
    gc.freeze()  # or the collector keeps searching all that was imported, and again at exit


def _is_news(record: logging.LogRecord) -> bool:
    """A gap in the data is met in every mask and event, and is worth one line."""
    message = record.getMessage()
    repeated = record.levelno >= logging.WARNING and message in _said
    _said.add(message)
    return not repeated


def _report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Bad input needs its message alone. Anything else is our fault, and needs a traceback."""
    if isinstance(error, InputError):
        print(f"taskgeom: {error}", file=sys.stderr)
    else:
        sys.__excepthook__(kind, error, trace)
