"""A user's own network or task, named as FILE.py:NAME."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from taskgeom.errors import InputError


def file_and_name(setting: str) -> tuple[str, str]:
    """Split ``FILE.py:NAME``. The file is empty for a name alone, such as ``gru``."""
    file, _, name = setting.rpartition(":")
    return file, name


def run_file(file: str) -> dict[str, Any]:
    """Run a Python file, and return what it defines."""
    module = sys.modules.setdefault(f"<{file}>", ModuleType(f"<{file}>"))
    module.__file__ = file
    # An import's cache would miss an edit that keeps the file's size, within the same second.
    exec(compile(Path(file).read_bytes(), file, "exec"), vars(module))
    return vars(module)


@contextmanager
def blamed(kind: str, name: str, advice: str, failure: str) -> Iterator[None]:
    """Turn whatever the user's code raises into a message, with its line in their file."""
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == file_and_name(name)[0]]
        where = f" in line {lines[-1]}" if lines else ""
        if isinstance(error, InputError):
            raise InputError(f"The {kind} {name}{where}: {error}. {advice}") from None
        raise InputError(
            f"The {kind} {name} {failure}: {type(error).__name__}{where}: {error}. {advice}"
        ) from None
