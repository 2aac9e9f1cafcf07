"""The data sources that a config asks for, checked before any job starts."""

import csv
import os
from base64 import urlsafe_b64encode
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from taskgeom.errors import InputError
from taskgeom.imaging.bids import is_bids
from taskgeom.imaging.rois import resolve_rois
from taskgeom.pfc.sources import (
    find_records,
    find_root,
    is_table,
    published_bold,
    published_records,
)
from taskgeom.pipeline.bids import check_bids

WORDS = ("simulated", "published")


def check_sources(config: dict[str, Any]) -> None:
    """Refuse sources that are not there or do not go together, and expand ``~`` in their paths."""
    if Path(config["results"]).is_file():
        raise InputError(f"results: {config['results']} is a file. Give a folder.")
    config["downloads"] = str(Path(config["downloads"]).expanduser())
    for key, check in (("behaviour", _subjects_in), ("bold", _check_bold)):
        if (source := config[key]) not in WORDS:
            path = Path(source).expanduser()
            if not path.exists():
                close = get_close_matches(source.lower(), WORDS)
                fix = f"The nearest valid word is {close[0]}." if close else "Check the path."
                raise InputError(f"{key}: {source} does not exist. {fix}")
            check(path)
            config[key] = str(path)
    if uses_bids(config):
        check_bids(config)
    elif config["bold"] != "simulated":
        if config["behaviour"] == "simulated":
            raise InputError(
                f"bold: {config['bold']} needs the same participants' choices, not simulated "
                "ones. Add behaviour=published, or the folder of their records."
            )
        for name in resolve_rois(config["fmri"]):
            if name not in published_bold()["rois"]:
                raise InputError(
                    f"The ROI {name} is not among the authors' files, which hold only their own "
                    "ROIs. List it in fmri.omit_rois."
                )


def check_earlier_results(config: Mapping[str, Any]) -> None:
    """Refuse to take simulated results for real ones, or the reverse.

    Snakemake makes them again after a switch of source, but only if it still has its records.
    """
    for table in sorted(Path(config["results"], "tables").glob("pfc_*.tsv")):
        if _is_on_record(table):
            continue
        with open(table, encoding="utf-8", newline="") as file:
            row: dict[str, str] = next(csv.DictReader(file, delimiter="\t"), {})
        for key in ("behaviour", "bold"):
            asked = "simulated" if config[key] == "simulated" else "real"
            if row.get(key, asked) != asked:
                raise InputError(
                    f"{table} has results from {row[key]} {key}, and .snakemake/ has no record of "
                    f"them. To run {key}={config[key]}, set results to another folder."
                )


def _is_on_record(output: Path) -> bool:
    """Look for Snakemake's record. If it ever keeps them elsewhere, we only refuse too often."""
    name = urlsafe_b64encode(os.fsencode(output)).decode()
    return os.path.exists(Path(".snakemake/metadata", name))


def uses_bids(config: Mapping[str, Any]) -> bool:
    """Say whether a run is of a user's own group, and not of the two studies."""
    if config["bids"].keys() & {"patterns", "labels"}:
        return True
    return config["bold"] not in WORDS and is_bids(Path(config["bold"]))


def list_subjects(config: Mapping[str, Any]) -> list[str]:
    """List study 2's participants, before the exclusion rules."""
    if config["behaviour"] == "simulated":
        return [f"{n + 1:02d}" for n in range(config["twostage"]["simulated_participants"])]
    if config["behaviour"] == "published":
        rows = published_records()
        return sorted(r["subject"] for r in rows if r["kind"] == "fmri" and r["cohort"] == "yes")
    return _subjects_in(Path(config["behaviour"]))


def _subjects_in(source: Path) -> list[str]:
    if is_table(source):
        from taskgeom.pfc.behaviour.records import split_table

        return list(split_table(source))
    return [record.subject for record in find_records(source) if record.in_cohort]


def _check_bold(path: Path) -> object:
    return is_bids(path) or find_root(path)
