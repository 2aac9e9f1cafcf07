"""The arguments and outputs that the commands geometry and maps share."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from taskgeom.cli.options import VALUES_OF_A_COLUMN, by_key, yes_or_no
from taskgeom.errors import InputError
from taskgeom.io.image_files import are_images

Add = Callable[..., object]  # a group's add_argument


def add_selection(add: Add) -> None:
    """Add what picks the patterns out of their file."""
    add("--regions", nargs="+", default=[], metavar="R", help="The atlas's regions to take.")
    add("--variable", metavar="NAME", help="The array to take from a .npz or .mat file.")


def add_design(parser: ArgumentParser) -> None:
    """Add the factors, and the trials to train and to test on."""
    add = parser.add_argument_group("Design").add_argument
    add("--factors", nargs="+", metavar="COLUMN", help="The labels that make the design.")
    add("--group", metavar="COLUMN", help="What is left out in turn, such as the run.")
    add(
        "--folds",
        type=int,
        default=5,
        metavar="N",
        help="Folds, if there is no group (default: 5).",
    )
    add("--where", **VALUES_OF_A_COLUMN, help="Keep only these trials.")
    add("--test-where", **VALUES_OF_A_COLUMN, help="Test on these, and train on those of --where.")


def add_variables(add: Add) -> None:
    """Add what can be measured beside the factors."""
    add(
        "--derived",
        nargs="+",
        default=[],
        metavar="COLUMN",
        help="Labels that follow from the factors, such as their XOR.",
    )
    add("--continuous", nargs="+", default=[], metavar="COLUMN", help="Numbers to predict.")
    add(
        "--models",
        nargs="+",
        metavar="MODEL",
        help="Models of the distances between the cells: design, a factor, interaction, or a file.",
    )


def add_decoder(parser: ArgumentParser) -> None:
    """Add how the patterns are cleaned and decoded."""
    add = parser.add_argument_group("Decoder").add_argument
    add(
        "--rounds",
        type=int,
        metavar="N",
        help="Rounds of undersampling (default: 20, or fewer for many trials).",
    )
    add("--no-standardise", action="store_true", help="Do not z-score the features.")
    add("--C", type=float, default=1.0, help="The SVM's cost of an error (default: 1).")
    add(
        "--classifier",
        metavar="NAME",
        help="A classifier of scikit-learn in the SVM's place, such as LogisticRegression.",
    )
    add(
        "--assume",
        type=yes_or_no,
        action="append",
        default=[],
        metavar="NAME=yes|no",
        help="Overrule what is found in the data: copies, slow_noise, drift, quiet_features, "
        "evoked or unequal_noise.",
    )


def add_running(add: Add) -> None:
    """Add the seed and the cores."""
    add("--seed", type=int, default=0, metavar="N", help="Seeds every random draw (default: 0).")
    add("--jobs", type=int, metavar="N", help="Cores to use, or -1 for all (default: 1).")


def analysis_of(options: Namespace) -> dict[str, Any]:
    """Return the keywords for the arguments above."""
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


def methods_files(result: Any) -> dict[str, Callable[[Path], object]]:
    """Return what writes the methods paragraph, and the settings and counts behind it."""
    from taskgeom.analysis.methods import describe

    settings = json.dumps(result.attrs["methods"], indent=2, ensure_ascii=False)
    texts = {"methods.txt": describe(result), "settings.json": settings}
    return {
        n: partial(Path.write_text, data=f"{text}\n", encoding="utf-8") for n, text in texts.items()
    }
