"""Where messages go: a job's log file, or a command's stderr."""

import atexit
import errno
import faulthandler
import gc
import logging
import os
import platform
import shutil
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import BufferingHandler
from pathlib import Path
from types import TracebackType
from typing import TextIO

from taskgeom.errors import OUT_OF_MEMORY, InputError

NO_ROOM = "There is no room on the disk. Free some space, and run the same command again."
LITTLE_SPACE = 10e6  # bytes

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
    """Send a job's messages, warnings and any failure's cause to its log.

    Progress also shows on the terminal. With ``echo``, all messages do, after that prefix.
    """
    terminal = os.fdopen(os.dup(sys.stderr.fileno()), "w")
    if echo:
        library.addHandler(_handler(terminal, echo))
    else:
        progress.addHandler(logging.StreamHandler(terminal))

    def explain(kind: type[BaseException], error: BaseException, _: TracebackType | None) -> None:
        """Bad input needs its message alone. Anything else needs a traceback."""
        if _disk_is_full(error, Path(path).parent):  # the log may have no room either
            print(f"taskgeom: {NO_ROOM}", file=terminal, flush=True)
        if isinstance(error, InputError):
            print(f"taskgeom: {error}", file=sys.stderr)
        elif isinstance(error, MemoryError):
            print(f"taskgeom: {OUT_OF_MEMORY}", file=sys.stderr)
        else:
            traceback.print_exception(error)

    sys.excepthook = explain
    with open(path, "w") as file:
        # By descriptor, so that messages from compiled libraries land there too.
        os.dup2(file.fileno(), sys.stderr.fileno())
    faulthandler.enable()  # a crash in one of them then leaves a traceback as well
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger().handlers[0].addFilter(OncePerWarning())
    library.setLevel(logging.INFO)
    print(f"Python {platform.python_version()} in {sys.prefix}", file=sys.stderr)
    # Imports make many objects and little garbage, so frequent collections would only cost time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def _disk_is_full(error: BaseException, folder: Path) -> bool:
    # NumPy and PyTorch report a failed write without its number.
    known = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    return known or shutil.disk_usage(folder).free < LITTLE_SPACE


@contextmanager
def overheard() -> Iterator[list[logging.LogRecord]]:
    """Collect the library's messages in place of showing them."""
    heard, handlers, propagate = BufferingHandler(10**9), library.handlers, library.propagate
    library.handlers, library.propagate = [heard], False
    try:
        yield heard.buffer
    finally:
        library.handlers, library.propagate = handlers, propagate
