"""Measure the geometry of patterns in a factorial design, as TSV."""

import glob
import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from taskgeom.analysis.measures import families, names_where
from taskgeom.cli.options import assignment, by_key, path, prepare_folder, write_folder, yes_or_no
from taskgeom.errors import InputError
from taskgeom.io.image_files import are_images


def describe(parser: ArgumentParser) -> None:
    """Add the arguments."""
    add = parser.add_argument
    add(
        "patterns",
        nargs="+",
        metavar="PATTERNS",
        help="trials × features [× times] as .npy, .npz, .mat or CSV; or images, as 'beta_*.nii'",
    )
    add("labels", metavar="LABELS", help="CSV or TSV with a row per trial, in order of time")
    add("--mask", metavar="IMG", help="for images: a mask, an atlas, AAL or AAL3 (all voxels)")
    add_analysis(parser)
    add("--measures", nargs="+", metavar="NAME", help=_help_of_measures())
    add("--permutations", type=int, default=0, metavar="N", help="for p-values (none)")
    add(
        "--blocks",
        default="auto",
        metavar="COLUMN",
        help="what the null keeps whole: auto, none or a column (auto)",
    )
    add("--both-nulls", action="store_true", help="add p_trials, from a null that ignores blocks")
    add("--surrogates", action="store_true", help="set shattering against simpler codes")
    add("--audit", nargs="+", default=[], metavar="COLUMN", help="confounds to balance in turn")
    add("--sessions", action="store_true", help="pool the sessions that a * in both paths matches")
    add("--times", nargs="+", type=float, metavar="T", help="one for each bin of the last axis")
    add("--cross-time", action="store_true", help="test each time's classifier at every time")
    add("--dichotomies", action="store_true", help="measure every balanced dichotomy")
    add(
        "--sizes",
        nargs="+",
        type=int,
        default=[],
        metavar="N",
        help="of random subsets of features",
    )
    add("--subsets", type=int, default=20, metavar="N", help="of each size (20)")
    add("--intervals", action="store_true", help="add 95%% intervals, and the null's band")
    add(
        "--details",
        nargs="+",
        default=[],
        metavar="NAME",
        help="further tables for --out: folds, null, confusion, conditions, ceiling, distances, "
        "features, trajectories",
    )
    add(
        "--out",
        type=path,
        metavar="DIR",
        help="also write the table, its figure and its methods there",
    )


def _help_of_measures() -> str:
    usual = ", ".join(names_where(lambda measure: measure.by_default))
    others = ", ".join(names_where(lambda measure: not measure.by_default))
    shorthands = (f"; {name} stands for {', '.join(parts)}" for name, parts in families().items())
    return f"compute only these: {usual} (all of these), and {others}{''.join(shorthands)}"


def add_analysis(parser: ArgumentParser) -> None:
    """Add the arguments that maps have too."""
    add = parser.add_argument
    add("--regions", nargs="+", default=[], metavar="R", help="of the atlas that is the mask")
    add("--factors", nargs="+", metavar="COLUMN", help="the design's columns")
    add("--continuous", nargs="+", default=[], metavar="COLUMN", help="numbers to predict")
    add("--models", nargs="+", metavar="MODEL", help="of the distances: design, or files")
    add("--group", metavar="COLUMN", help="what is left out in turn, such as run (folds)")
    add("--folds", type=int, default=5, metavar="N", help="without a group (5)")
    add("--derived", nargs="+", default=[], metavar="COLUMN", help="that follow from the factors")
    chosen: dict[str, Any] = {"type": assignment, "action": "append", "metavar": "COLUMN=A,B"}
    add("--where", **chosen, default=[], help="keep only these trials")
    add("--test-where", **chosen, default=[], help="train on those, and test on these")
    add("--rounds", type=int, metavar="N", help="of undersampling (20, or fewer for many trials)")
    add("--no-standardise", action="store_true", help="do not z-score the features")
    add("--C", type=float, default=1.0, help="the SVM's cost of an error (1)")
    add("--classifier", metavar="NAME", help="of scikit-learn, such as LogisticRegression")
    add(
        "--assume",
        type=yes_or_no,
        action="append",
        default=[],
        metavar="NAME=yes|no",
        help="overrule what is found in the data: copies, slow_noise, drift, quiet_features, "
        "evoked or unequal_noise",
    )
    add("--variable", metavar="NAME", help="the array, in a .npz or .mat file with several")
    add("--seed", type=int, default=0, metavar="N", help="of every random draw (0)")
    add("--jobs", type=int, metavar="N", help="cores to use, or -1 for all (1)")


def analysis_of(options: Namespace) -> dict[str, Any]:
    """Return the keywords for the arguments of `add_analysis`."""
    same = ["factors", "group", "folds", "derived", "continuous", "models", "regions"]
    same += ["rounds", "C", "classifier", "variable", "seed"]
    return {key: getattr(options, key) for key in same} | {
        "where": by_key(options.where),
        "test_where": by_key(options.test_where),
        "standardise": not options.no_standardise,
        "n_jobs": options.jobs,
        "assume": dict(options.assume),
    }


def patterns_of(options: Namespace) -> Any:
    """Return the one file of patterns, or several images."""
    if len(options.patterns) == 1:
        return options.patterns[0]
    if not are_images(options.patterns):
        raise InputError(
            "Only images can be several PATTERNS. For --sessions, put each path with its * in "
            "quotation marks."
        )
    return options.patterns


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
    table = tables["geometry"]
    write_user_table(table, sys.stdout)
    if options.out:
        from taskgeom.plotting.geometry import draw_geometry
        from taskgeom.plotting.style import FORMATS, render

        figure = partial(render, draw_geometry, {"geometry": table})
        writers = {f"{name}.tsv": partial(write_user_table, rows) for name, rows in tables.items()}
        writers |= {f"geometry.{kind}": figure for kind in FORMATS}
        write_folder(options.out, writers | methods_files(table), "geometry")


def methods_files(result: Any) -> dict[str, Callable[[Path], object]]:
    """Return what writes the methods paragraph, and the settings and counts behind it."""
    from taskgeom.analysis.methods import describe

    settings = json.dumps(result.attrs["methods"], indent=2, ensure_ascii=False)
    texts = {"methods.txt": describe(result), "settings.json": settings}
    return {
        n: partial(Path.write_text, data=f"{text}\n", encoding="utf-8") for n, text in texts.items()
    }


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
