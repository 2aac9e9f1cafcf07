"""Import the heavy libraries once for all the jobs of a run.

A job takes 1 to 4 s to import pandas, SciPy, PyTorch or matplotlib, and most jobs then work for
less. So where they would all use this Python, each is forked from a server that has done those
imports. A job is still a process of its own, and imports taskgeom's code afresh.
"""

import atexit
import multiprocessing
import os
import runpy
import shlex
import sys
import threading
from collections import Counter
from collections.abc import Iterable
from multiprocessing import connection, forkserver
from pathlib import Path
from subprocess import CalledProcessError
from typing import Any

from snakemake.script import PythonScript

from taskgeom.fingerprint import sources

MIN_JOBS = 4  # that import a library, for it to be worth preloading
LOADED_ON_USE = {
    "numba": ["numba.np.arraymath", "numba.np.random.generator_methods", "numba.typed.typeddict"],
    "matplotlib": ["matplotlib.backends.backend_agg", "matplotlib.backends.backend_pdf"],
}
THREAD_POOLS = ("OMP", "GOTO", "OPENBLAS", "MKL", "NUMEXPR")  # Snakemake limits these for a job

_launch = PythonScript.execute_script
_bookkeeping = threading.Lock()  # multiprocessing's list of its children is not safe for threads


def preload(scripts: Iterable[Path]) -> None:
    """Have Snakemake fork its jobs. ``scripts`` has an entry for each job that is to run."""
    uses = Counter(name for script in scripts for name in _libraries(script))
    shared = sorted(name for name, jobs in uses.items() if jobs >= MIN_JOBS)
    if not shared or sys.platform != "linux":  # macOS's system libraries do not survive a fork
        return
    os.environ.update({f"{pool}_NUM_THREADS": "1" for pool in THREAD_POOLS})
    multiprocessing.set_executable(*shlex.split(sys.executable))  # the Snakefile has quoted it
    forkserver.set_forkserver_preload([__name__, "snakemake.cli", *shared])
    try:
        forkserver.ensure_running()
    except OSError:  # its socket cannot lie in a temporary folder with a very long name
        return
    PythonScript.execute_script = _fork


def _libraries(script: Path) -> set[str]:
    names = {name for source in sources(script) for name in source.eager}
    names |= {late for name in names for late in LOADED_ON_USE.get(name, [])}
    return {name for name in names if name.split(".")[0] not in ("", "job", "taskgeom")}


def _fork(script: Any, file: str, edit: bool = False) -> None:
    if script.threads != 1:
        _launch(script, file, edit)
        return
    job = multiprocessing.get_context("forkserver").Process(target=_run, args=(file,))
    with _bookkeeping:
        job.start()
    connection.wait([job.sentinel])
    with _bookkeeping:
        job.join()
    if job.exitcode:
        raise CalledProcessError(job.exitcode, f"python {file}")


def _run(file: str) -> None:
    """End as the interpreter would. multiprocessing skips the two hooks that job.py sets."""
    atexit._clear()  # PyTorch alone would spend longer on its exit than many a job on its work
    try:
        runpy.run_path(file, run_name="__main__")
    except (Exception, KeyboardInterrupt) as error:
        sys.excepthook(type(error), error, error.__traceback__)
        sys.exit(1)
    finally:
        atexit._run_exitfuncs()
