"""What every job does around its script, which imports this before anything else.

The job logs from its first import on, sees only its own environment's packages, refuses a damaged
input, and leaves a receipt beside each output.
"""

import atexit
import errno
import gc
import os
import shutil
import sys
import time
import traceback
from pathlib import Path
from types import TracebackType

from taskgeom.errors import OUT_OF_MEMORY, InputError
from taskgeom.logs import echo, log_to
from taskgeom.pipeline import receipts

__all__ = ["echo", "skip_unless"]

FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
LITTLE_SPACE = 10e6  # bytes


def skip_unless(needed: object) -> None:
    """End the job with empty outputs, if there is nothing for it to do."""
    if not needed:
        for path in outputs:
            path.touch() if path.suffix else path.mkdir()
        sys.exit()


def _hide_host_packages() -> None:
    """Snakemake appends its own search path, where a package that we forgot would be found."""
    if sys.prefix != os.environ.get("TASKGEOM_HOST_PREFIX", sys.prefix):
        sys.path[:] = [path for path in sys.path if Path(path).is_relative_to(sys.prefix)]


def _disk_is_full(error: BaseException) -> bool:
    # NumPy and PyTorch report a failed write without its number.
    known = isinstance(error, OSError) and error.errno in FULL
    return known or shutil.disk_usage(outputs[0].parent).free < LITTLE_SPACE


def _fail(kind: type[BaseException], error: BaseException, _: TracebackType | None) -> None:
    """Bad input needs its message alone. Anything else needs a traceback."""
    atexit.unregister(_finish)
    if _disk_is_full(error):  # the log may have no room either
        advice = "Free some space or raise the quota, and run the same command again."
        print(f"taskgeom: no room to write {outputs[0]}. {advice}", file=terminal, flush=True)
    if isinstance(error, InputError):
        print(f"taskgeom: {error}", file=sys.stderr)
    elif isinstance(error, MemoryError):
        print(f"taskgeom: {OUT_OF_MEMORY}", file=sys.stderr)
    else:
        traceback.print_exception(error)


def _finish() -> None:
    try:
        receipts.write(snakemake.rule, inputs, outputs, time.monotonic() - started)
    except OSError as error:
        try:
            _fail(type(error), error, None)
        finally:
            os._exit(1)  # an error at exit would leave the status at 0
    gc.freeze()  # or the collector searches all that was imported once more


started, snakemake = time.monotonic(), sys.modules["__main__"].snakemake
inputs, outputs = [*map(Path, snakemake.input)], [*map(Path, snakemake.output)]
terminal = log_to(snakemake.log[0])
sys.excepthook = _fail
atexit.register(_finish)
gc.set_threshold(100_000)  # imports make many objects, and none is garbage
_hide_host_packages()
receipts.begin(snakemake.rule, outputs)
receipts.verify(inputs)
