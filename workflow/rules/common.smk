# The checked config, and what all rules share.

import re
from math import ceil
from pathlib import Path
from typing import NamedTuple

from taskgeom.cpro.sweeps import resolve_sweeps
from taskgeom.errors import InputError
from taskgeom.fingerprint import PACKAGE, fingerprint
from taskgeom.imaging.rois import files_of, resolve_rois
from taskgeom.io.files import stamps
from taskgeom.pipeline.banner import banner, training_seconds
from taskgeom.pipeline.config import check_config, check_gpu, check_networks
from taskgeom.pipeline.experiment import try_out_task
from taskgeom.pipeline.figures import list_figures
from taskgeom.pipeline.sources import check_earlier_results, uses_bids
from taskgeom.resources import RESOURCES, ROOT, SHIPPED, read_yaml


def refuse(message):
    print(f"taskgeom: {message}", file=sys.stderr)
    sys.exit(2)


def checked(function, *arguments):
    """Call a function. If it meets bad input, stop the run with its message."""
    try:
        return function(*arguments)
    except InputError as error:
        refuse(error)


config = checked(check_config, config)

RESULTS = Path(config["results"])
DOWNLOADS = Path(config["downloads"])
TABLES = RESULTS / "tables"
LOGS = RESULTS / "logs"
BENCHMARKS = RESULTS / "benchmarks"  # RULE.txt, or a folder RULE
SWEEP_LOGS = RESULTS / "{sweep}logs"  # {sweep} is a sweep's folder, and empty for the main one
CPRO, FMRI = config["cpro"], config["fmri"]
ROIS = resolve_rois(FMRI)
SWEEPS = resolve_sweeps(CPRO)


def code_of(script):
    """A param that reruns a rule after an edit to its script, or to what that imports."""
    return fingerprint(ROOT / "workflow/scripts" / script)


def pick(section, *keys):
    """Some settings, as one param. Snakemake would miss two bare numbers that trade places."""
    return {key: section[key] for key in keys if key in section}


def one_of(names):
    # In brackets, or Snakemake would take the pattern of one empty name for no constraint.
    return f"(?:{'|'.join(map(re.escape, names))})"


# A cluster's core may be slower than that of docs/findings/speed.md, and its disk slow to import from.
TIME_MARGIN, START_SECONDS = 3, 60
MEMORY_MARGIN, SNAKEMAKE_MEGABYTES = 1.5, 400


def needs(seconds, megabytes):
    """What a job asks of a scheduler, given its measured costs or functions of its wildcards."""

    def scaled(cost, margin, extra, unit):
        def resource(wildcards, attempt):
            measured = cost(wildcards) if callable(cost) else cost
            return ceil((margin * measured + extra) / unit) * 2 ** (attempt - 1)

        return resource

    return {
        "runtime": scaled(seconds, TIME_MARGIN, START_SECONDS, unit=60),
        "mem_mb": scaled(megabytes, MEMORY_MARGIN, SNAKEMAKE_MEGABYTES, unit=1),
        "steps": 1,  # see profiles/slurm
    }
