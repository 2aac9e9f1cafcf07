"""A hidden receipt beside each output: its checksum, and what its job read, used and cost."""

import hashlib
import json
import os
import platform
import re
import resource
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from taskgeom.errors import InputError

LIBRARIES = (
    *("numpy", "pandas", "scipy", "numba", "torch", "statsmodels", "pingouin"),
    *("sklearn", "nibabel", "nilearn", "bids", "h5py", "matplotlib", "snakemake", "taskgeom"),
)
Receipt = dict[str, Any]


def receipt_of(path: Path) -> Path:
    """Return where an output's receipt is kept."""
    return path.with_name(f".{path.name}.receipt")


def write(rule: str, inputs: list[Path], outputs: list[Path], seconds: float) -> None:
    """Record this process as the job that made the ``outputs``."""
    versions = {name: getattr(sys.modules.get(name), "__version__", None) for name in LIBRARIES}
    job = {
        "rule": rule,
        "job": str(outputs[0]),
        "inputs": [str(path) for path in inputs],
        "seconds": round(seconds, 2),
        "megabytes": _peak_megabytes(),
        "versions": {"python": platform.python_version()}
        | {name: str(version) for name, version in versions.items() if version},
    }
    for path in filter(Path.exists, outputs):  # Snakemake reports one that is missing
        receipt_of(path).write_text(json.dumps({"sha256": _checksum(path), **job}))


def begin(rule: str, outputs: Iterable[Path]) -> None:
    """Mark files as unfinished, so that one which a kill leaves behind is never read."""
    for path in outputs:
        receipt_of(path).write_text(json.dumps({"sha256": None, "rule": rule}))


def verify(inputs: Iterable[Path]) -> None:
    """Refuse a file that is not as its job left it. Users' own files have no receipt."""
    for path in inputs:
        if (receipt := _read(path)) and receipt["sha256"] != _checksum(path):
            raise InputError(
                f"{path} has been cut short or changed since {receipt['rule']} wrote it. Delete "
                "it or move it away, and run the same command again."
            )


def lineage(paths: Iterable[Path]) -> Iterator[Receipt]:
    """Yield one receipt for each job behind some files, back to the sources."""
    pending, files, jobs = [*paths], set(), set()
    while pending:
        if (path := pending.pop()) not in files:
            files.add(path)
            if (receipt := _read(path)) and receipt["sha256"] and receipt["job"] not in jobs:
                jobs.add(receipt["job"])
                pending += map(Path, receipt["inputs"])
                yield receipt


def _read(path: Path) -> Receipt:
    try:
        receipt: Receipt = json.loads(receipt_of(path).read_text())
    except FileNotFoundError:
        return {}
    except ValueError:
        raise InputError(
            f"The receipt of {path} is damaged, so the file may be too. Delete {path} and run "
            "the same command again."
        ) from None
    return receipt


def _checksum(path: Path) -> str:
    """Digest a file, or a folder without the hidden files that Snakemake adds."""
    if path.is_dir():
        listing = [(file.name, _checksum(file)) for file in sorted(path.glob("[!.]*"))]
        return hashlib.sha256(json.dumps(listing).encode()).hexdigest()
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _peak_megabytes() -> int:
    # On Linux, getrusage would count the peak of Snakemake, which started this process.
    if os.path.exists(status := "/proc/self/status") and (
        found := re.search(r"VmHWM:\s*(\d+)", Path(status).read_text())
    ):
        return int(found[1]) // 1000
    unit = 10**6 if sys.platform == "darwin" else 10**3
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // unit
