"""Where messages go: a job's log file, or a command's stderr."""

import faulthandler
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO, cast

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


def log_to(path: str | Path) -> TextIO:
    """Send this process's messages, warnings and traceback to a file. Returns the terminal."""
    terminal = os.fdopen(os.dup(sys.stderr.fileno()), "w")
    progress.addHandler(logging.StreamHandler(terminal))
    with open(path, "w") as file:
        # By descriptor, so that messages from compiled libraries land there too.
        os.dup2(file.fileno(), sys.stderr.fileno())
    faulthandler.enable()  # a crash in one of them then leaves a traceback as well
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger().handlers[0].addFilter(OncePerWarning())
    library.setLevel(logging.INFO)
    return terminal


def echo(prefix: str) -> None:
    """After `log_to`, show all of the library's messages on the terminal, and not only progress."""
    shown = cast("logging.StreamHandler[TextIO]", progress.handlers.pop())
    library.addHandler(_handler(shown.stream, prefix))
