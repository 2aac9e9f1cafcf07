"""What a run's jobs took, and the software that they ran on."""

import csv
import platform
from importlib.metadata import version
from pathlib import Path

import pandas as pd

from taskgeom import __version__
from taskgeom.resources import ROOT, read_yaml

LIBRARIES = (
    *("numpy", "pandas", "scipy", "numba", "torch", "statsmodels", "pingouin"),
    *("scikit-learn", "nibabel", "nilearn", "pybids", "matplotlib"),
)


def rule_costs(benchmarks: Path) -> pd.DataFrame:
    """Return ``rule jobs seconds longest megabytes``, with the costliest rule first.

    ``benchmarks`` holds Snakemake's files, as RULE.txt or in a folder RULE.
    """
    jobs = []
    for path in benchmarks.rglob("*.txt"):
        rule = path.relative_to(benchmarks).parts[0].removesuffix(".txt")
        with open(path, newline="") as file:
            jobs += [
                (rule, row["s"], row["max_rss"]) for row in csv.DictReader(file, delimiter="\t")
            ]
    table = pd.DataFrame(jobs, columns=["rule", "seconds", "megabytes"]).set_index("rule")
    # A job may end before Snakemake has sampled its memory.
    rules = table.apply(pd.to_numeric, errors="coerce").groupby("rule")
    costs = rules["seconds"].agg(jobs="size", seconds="sum", longest="max")
    costs["megabytes"] = rules["megabytes"].max()
    return costs.sort_values("seconds", ascending=False).reset_index()


def installed_versions() -> dict[str, str]:
    """Return the versions of this Python and of its libraries."""
    libraries = {name: version(name) for name in (*LIBRARIES, "snakemake")}
    return {"python": platform.python_version(), **libraries, "taskgeom": __version__}


def pinned_versions(device: str) -> dict[str, str]:
    """Return the versions that the conda environments pin, for a run on ``cpu`` or ``cuda``."""
    environments = [
        file for file in ROOT.glob("envs/*.yaml") if file.stem != "cuda" or device == "cuda"
    ]
    entries = [entry for file in environments for entry in read_yaml(file)["dependencies"]]
    pins = [entry.split("=") for entry in entries if isinstance(entry, str) and "=" in entry]
    return {**dict(sorted(pins)), "taskgeom": __version__}
