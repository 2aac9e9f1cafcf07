"""Measure the geometry of patterns in a factorial design, as TSV."""

import sys
from argparse import ArgumentParser, Namespace
from functools import partial

from taskgeom.cli.options import assignment, by_key, path, prepare_folder, write_folder


def describe(parser: ArgumentParser) -> None:
    """Add the arguments."""
    add = parser.add_argument
    add("patterns", metavar="PATTERNS", help="trials × features: .npy, .npz, .mat, CSV or TSV")
    add("labels", metavar="LABELS", help="CSV or TSV with a row per trial, in order of time")
    add("--factors", nargs="+", required=True, metavar="COLUMN", help="the design's columns")
    add("--group", required=True, metavar="COLUMN", help="what is left out in turn, such as run")
    add(
        "--measures",
        nargs="+",
        metavar="NAME",
        help="compute only these: decoding, ccgp, parallelism, shattering, interaction, "
        "effective_rank, participation_ratio, or dimensionality for the last two (all of these), "
        "and participation_ratio_unsquared",
    )
    add(
        "--where",
        type=assignment,
        action="append",
        default=[],
        metavar="COLUMN=A,B",
        help="keep only these trials",
    )
    add("--rounds", type=int, metavar="N", help="of undersampling (20, or fewer for many trials)")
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
    add("--no-standardise", action="store_true", help="do not z-score the features")
    add("--variable", metavar="NAME", help="the matrix, in a .npz or .mat file with several")
    add("--seed", type=int, default=0, metavar="N", help="of every random draw (0)")
    add("--out", type=path, metavar="DIR", help="also write geometry.tsv, .pdf and .png there")


def run(options: Namespace) -> None:
    """Print the table, and save it with its figure on request."""
    from taskgeom.api import measure_geometry
    from taskgeom.io.tables import write_user_table

    if options.out:
        prepare_folder(options.out)
    table = measure_geometry(
        *(options.patterns, options.labels, options.factors, options.group),
        measures=options.measures,
        rounds=options.rounds,
        permutations=options.permutations,
        seed=options.seed,
        where=by_key(options.where),
        blocks=options.blocks,
        standardise=not options.no_standardise,
        variable=options.variable,
        both_nulls=options.both_nulls,
        surrogates=options.surrogates,
        audit=options.audit,
    )
    write_user_table(table, sys.stdout)
    if options.out:
        from taskgeom.plotting.geometry import draw_geometry
        from taskgeom.plotting.style import render

        figure = partial(render, draw_geometry, {"geometry": table})
        files = {"tsv": partial(write_user_table, table), "pdf": figure, "png": figure}
        write_folder(options.out, {f"geometry.{kind}": write for kind, write in files.items()})
