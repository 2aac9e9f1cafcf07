"""`taskgeom run`, which starts Snakemake on the workflow."""

import hashlib
import os
import shlex
import sys
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from taskgeom.fingerprint import PACKAGE
from taskgeom.resources import ROOT, SNAKEFILE


def run_workflow(arguments: list[str]) -> NoReturn:
    """Replace this process by Snakemake's."""
    # In a checkout, Snakemake finds our logger only on this path.
    search_path = [*filter(None, [os.getenv("PYTHONPATH")]), str(PACKAGE.parent)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(search_path)}
    python = plain_python()
    words = ["-m", "snakemake", "--logger", "taskgeom", *snakemake_arguments(arguments)]
    os.execve(python, [python, *words], environment)


def snakemake_arguments(arguments: list[str]) -> list[str]:
    """Turn the arguments of `taskgeom run` into Snakemake's."""
    snakefile = ["--snakefile", SNAKEFILE]
    if arguments[:1] != ["quick"]:
        return [*snakefile, *arguments]
    arguments, preset = arguments[1:], str(ROOT / "config/quick.yaml")
    # Snakemake keeps only its last --configfile, so the preset has to join the user's too.
    for at in reversed(range(len(arguments))):
        flag, _, value = arguments[at].partition("=")
        if flag in ("--configfile", "--configfiles"):
            # Another flag ends the list of files, so that a target after it stays a target.
            arguments[at : at + 1] = [flag, preset, *([value, *snakefile] if value else [])]
    return ["--configfile", preset, *snakefile, *arguments]


def plain_python() -> str:
    """Return a path to this Python that a shell takes as one word, since Snakemake quotes none.

    If need be, that is through a link in the home folder, which a cluster's nodes see too.
    """
    if shlex.quote(sys.executable) == sys.executable:
        return sys.executable
    cache = Path(os.getenv("XDG_CACHE_HOME") or Path.home() / ".cache", "taskgeom")
    link = cache / hashlib.sha256(os.fsencode(sys.prefix)).hexdigest()[:12]
    with suppress(OSError):  # it is there already, or else the Snakefile says what to do
        cache.mkdir(parents=True, exist_ok=True)
        link.symlink_to(sys.prefix)
    python = link / os.path.relpath(sys.executable, sys.prefix)
    return str(python) if python.exists() else sys.executable
