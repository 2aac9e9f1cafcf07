"""Where messages go: a job's log file, or a command's stderr."""

import gc
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import TracebackType
from typing import TextIO

from taskgeom.errors import InputError

library = logging.getLogger("taskgeom")
progress = logging.getLogger("taskgeom.progress")  # goes to the terminal as well as to the log


class OncePerWarning(logging.Filter):
    """A gap in the data is met in every mask and event, and is worth one line."""

    def __init__(self) -> None:
        super().__init__()
        self.said: set[str] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        repeated = record.levelno >= logging.WARNING and record.getMessage() in self.said
        self.said.add(record.getMessage())
        return not repeated


def _handler(stream: TextIO, prefix: str) -> logging.Handler:
    handler = logging.StreamHandler(stream)
    handler.setFormatter(logging.Formatter(f"{prefix}: %(message)s"))
    handler.addFilter(OncePerWarning())
    return handler


@contextmanager
def messages_to(stream: TextIO) -> Iterator[None]:
    """Show the library's progress and warnings while a command runs."""
    handler, level = _handler(stream, "taskgeom"), library.level
    library.addHandler(handler)
    library.setLevel(logging.INFO)
    try:
        yield
    finally:
        library.removeHandler(handler)
        library.setLevel(level)


def log_to(path: str | Path, echo: str | None = None) -> None:
    """Send this process's messages, warnings and traceback to a file.

    With ``echo``, the library's messages also reach the terminal, after that prefix.
    """
    terminal = os.fdopen(os.dup(sys.stderr.fileno()), "w")
    if echo:
        library.addHandler(_handler(terminal, echo))
    else:
        progress.addHandler(logging.StreamHandler(terminal))
    with open(path, "w") as file:
        # By descriptor, so that messages from compiled libraries land there too.
        os.dup2(file.fileno(), sys.stderr.fileno())
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger().handlers[0].addFilter(OncePerWarning())
    library.setLevel(logging.INFO)
    sys.excepthook = _report
    gc.freeze()  # or the collector keeps searching all that was imported, and again at exit


def _report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Bad input needs its message alone. Anything else is our fault, and needs a traceback."""
    if isinstance(error, InputError):
        print(f"taskgeom: {error}", file=sys.stderr)
    else:
        sys.__excepthook__(kind, error, trace)
