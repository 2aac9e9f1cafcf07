"""Measure the geometry of patterns in a factorial design, and print it as TSV."""

import glob
import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path
from typing import Any

from taskgeom.analysis.measures import families, names_where
from taskgeom.cli.analysis import (
    add_decoder,
    add_design,
    add_running,
    add_selection,
    add_variables,
    analysis_of,
    methods_files,
    patterns_of,
)
from taskgeom.cli.options import path, prepare_folder, write_folder
from taskgeom.errors import InputError


def describe(parser: ArgumentParser) -> None:
    """Add the arguments."""
    add = parser.add_argument_group("Data").add_argument
    add(
        "patterns",
        nargs="+",
        metavar="PATTERNS",
        help="Trials × features, or trials × features × times, as .npy, .npz, .mat, CSV or TSV. Or "
        "images with a volume per trial, such as betas.nii.gz or 'beta_*.nii'.",
    )
    add("labels", metavar="LABELS", help="CSV or TSV with a row per trial, in order of time.")
    add(
        "--mask",
        metavar="IMG",
        help="For images: a binary image, or an atlas, such as AAL or AAL3. By default, all voxels "
        "that have estimates.",
    )
    add_selection(add)
    add(
        "--sessions",
        action="store_true",
        help="Join the sessions that a * in both paths matches into a pseudo-population.",
    )
    add_design(parser)

    add = parser.add_argument_group("Measures").add_argument
    add("--measures", nargs="+", metavar="NAME", help=_help_of_measures())
    add_variables(add)
    add("--dichotomies", action="store_true", help="Measure every split of the cells into halves.")
    add(
        "--sizes",
        nargs="+",
        type=int,
        default=[],
        metavar="N",
        help="Measure random subsets of so many features.",
    )
    add("--subsets", type=int, default=20, metavar="N", help="Subsets of each size (default: 20).")
    add(
        "--details",
        nargs="+",
        default=[],
        metavar="NAME",
        help="Further tables for --out: folds, null, confusion, conditions, ceiling, distances, "
        "features or trajectories.",
    )

    add = parser.add_argument_group("Time").add_argument
    add("--times", nargs="+", type=float, metavar="T", help="The time of each bin.")
    add("--cross-time", action="store_true", help="Test each time's decoder at every time.")

    add = parser.add_argument_group("Statistics").add_argument
    add("--permutations", type=int, default=0, metavar="N", help="Add p-values from so many.")
    add("--intervals", action="store_true", help="Add confidence intervals, and the null's band.")
    add(
        "--blocks",
        default="auto",
        metavar="COLUMN",
        help="The blocks of trials that a null keeps whole: a column, none, or auto (default).",
    )

    add = parser.add_argument_group("Controls").add_argument
    add("--both-nulls", action="store_true", help="Add p_trials, from a null that ignores blocks.")
    add("--surrogates", action="store_true", help="Compare shattering with that of simpler codes.")
    add("--audit", nargs="+", default=[], metavar="COLUMN", help="Check these as confounds.")
    add_decoder(parser)

    add = parser.add_argument_group("Running").add_argument
    add(
        "--out",
        type=path,
        metavar="DIR",
        help="Also write geometry.tsv, its figure as PDF, PNG and SVG, any details, methods.txt "
        "and settings.json there.",
    )
    add_running(add)


def _help_of_measures() -> str:
    usual = ", ".join(names_where(lambda measure: measure.by_default))
    others = ", ".join(names_where(lambda measure: not measure.by_default))
    shorthands = (f" {name} stands for {', '.join(parts)}." for name, parts in families().items())
    return (
        f"Compute only these. By default, whichever the data allows of {usual}. There is also "
        f"{others}.{''.join(shorthands)}"
    )


def run(options: Namespace) -> None:
    """Print the table, and save it with its figure on request."""
    from taskgeom.analysis.api import measure_geometry
    from taskgeom.io.tables import write_user_table

    if options.out:
        prepare_folder(options.out)
    elif options.details:
        raise InputError("--details writes further tables. Give their folder with --out.")
    files = (patterns_of(options), options.labels)
    same = ["measures", "permutations", "blocks", "both_nulls", "surrogates", "audit", "times"]
    same += ["cross_time", "dichotomies", "intervals", "details", "mask", "sizes", "subsets"]
    patterns, labels = sessions(*files) if options.sessions else files
    asked = analysis_of(options) | {key: getattr(options, key) for key in same}
    found = measure_geometry(patterns, labels, **asked)
    tables = found if options.details else {"geometry": found}
    # Neither a full disk nor a closed pipe may cost the other output.
    try:
        if options.out:
            _save(tables, options.out)
    finally:
        write_user_table(tables["geometry"], sys.stdout)


def _save(tables: dict[str, Any], folder: Path) -> None:
    from taskgeom.io.tables import write_user_table
    from taskgeom.plotting.geometry import draw_geometry
    from taskgeom.plotting.style import FORMATS, render

    figure = partial(render, draw_geometry, {"geometry": tables["geometry"]})
    writers = {f"{name}.tsv": partial(write_user_table, rows) for name, rows in tables.items()}
    writers |= {f"geometry.{kind}": figure for kind in FORMATS}
    write_folder(folder, writers | methods_files(tables["geometry"]), "geometry")


def sessions(patterns: str, labels: str) -> tuple[list[str], list[str]]:
    """Pair the files in which the * stands for the same text."""
    if patterns.count("*") != 1 or labels.count("*") != 1:
        raise InputError(
            "--sessions needs one * in each path, in quotation marks: 'day-*.npy' 'day-*.tsv'."
        )
    pattern_files, label_files = _matches(patterns), _matches(labels)
    if odd := sorted(pattern_files.keys() ^ label_files.keys()):
        absent = (labels if odd[0] in pattern_files else patterns).replace("*", odd[0])
        raise InputError(f"{absent} is missing. Each session needs patterns and labels.")
    if not pattern_files:
        raise InputError(f"No file matches {patterns}. Check the path.")
    names = sorted(pattern_files)
    return [pattern_files[name] for name in names], [label_files[name] for name in names]


def _matches(given: str) -> dict[str, str]:
    """Return the files that a path with one * matches, by the text that the * stands for."""
    before, after = str(path(given)).split("*")
    files = glob.glob(f"{glob.escape(before)}*{glob.escape(after)}")
    return {file[len(before) : len(file) - len(after)]: file for file in files}
