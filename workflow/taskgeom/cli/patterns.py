"""Estimate a pattern per event from a BIDS dataset."""

import logging
from argparse import ArgumentParser, Namespace
from functools import partial
from typing import Any

from taskgeom.cli.options import (
    VALUES_OF_A_COLUMN,
    assignment,
    by_key,
    path,
    prepare_folder,
    write_folder,
)
from taskgeom.errors import InputError

log = logging.getLogger(__name__)

MAX_LAG, MAX_START = 20, 3600  # seconds
PLACES = {3: "voxels.nii.gz", 2: "vertices.dscalar.nii"}  # by the axes of a volume and of a surface


def describe(parser: ArgumentParser) -> None:
    """Add the arguments."""
    add = parser.add_argument_group("Data").add_argument
    add("dataset", type=path, metavar="BIDS_DIR", help="The raw dataset, which has the events.")
    add("--subject", metavar="LABEL", help="The participant, if there are several.")
    add("--task", metavar="LABEL", help="The task, if there are several.")
    add("--space", metavar="LABEL", help="Read fMRIPrep's images in this space.")
    add(
        "--derivatives",
        nargs="?",
        const="",
        metavar="DIR",
        help="Read fMRIPrep's images from this folder (default: BIDS_DIR/derivatives/fmriprep). "
        "Without this or --space, the raw images are read, which must be aligned already.",
    )
    add(
        "--select",
        type=assignment,
        nargs="+",
        action="extend",
        default=[],
        metavar="KEY=VALUE",
        help="Other BIDS entities, such as res=2 or run=1,3.",
    )
    add(
        "--out",
        type=path,
        required=True,
        metavar="DIR",
        help="The folder for patterns.npy, labels.tsv and voxels.nii.gz.",
    )

    region = parser.add_argument_group("Region")
    add = region.add_mutually_exclusive_group(required=True).add_argument
    add(
        "--mask",
        metavar="IMG",
        help="A mask or an atlas in the BOLD's space, on any grid, as NIfTI, CIFTI or GIFTI.",
    )
    add("--atlas", choices=["AAL", "AAL3"], help="An atlas for BOLD in an adult MNI space.")
    add = region.add_argument
    add("--regions", nargs="+", metavar="NAME", help="The atlas's regions, by name or by number.")
    add("--threshold", type=float, metavar="X", help="The least value inside a graded mask.")

    add = parser.add_argument_group("Model").add_argument
    add(
        "--method",
        choices=["volume", "average", "lsa", "lss"],
        help="How an event becomes a pattern (default: lsa).",
    )
    add(
        "--lag",
        type=float,
        metavar="S",
        help="Seconds from an event to its response, for volume and average (default: 6.1). A lag "
        "without a method asks for average.",
    )
    add(
        "--baseline",
        **VALUES_OF_A_COLUMN,
        help="Events that are rest. They get no pattern and no regressor.",
    )
    add(
        "--confounds",
        nargs="+",
        metavar="COLUMN",
        help="Columns of fMRIPrep's confounds, with any * and ?, or none. By default, the six "
        "motion parameters, their derivatives, csf and white_matter.",
    )
    add(
        "--start-time",
        type=float,
        metavar="S",
        help="When the first volume was taken, on the events' clock (default: the sidecar's "
        "StartTime, or 0).",
    )


def run(options: Namespace) -> None:
    """Write the patterns, their labels, and the voxels behind the columns."""
    import numpy as np

    from taskgeom.imaging.patterns import Request, extract_patterns
    from taskgeom.io.tables import write_user_table

    if not 0 <= (options.lag or 0) <= MAX_LAG:
        raise InputError(f"--lag must be seconds from 0 to {MAX_LAG}, not {options.lag:g}.")
    if not abs(start := options.start_time or 0) <= MAX_START:
        raise InputError(f"--start-time must be seconds within ±{MAX_START}, not {start:g}.")
    prepare_folder(options.out)
    name, roi = _roi(options)
    select = {key: ",".join(values) for key, values in by_key(options.select).items()}
    request = Request(
        task=options.task,
        space=options.space,
        derivatives=options.derivatives,
        select=select,
        method=options.method,
        lag=options.lag,
        confounds=options.confounds,
        baseline=by_key(options.baseline),
        start_time=options.start_time,
    )
    found = extract_patterns(options.dataset, options.subject, {name: roi}, request)
    (patterns,), (voxels,) = found.patterns.values(), found.voxels.values()
    writers: dict[str, Any] = {
        "patterns.npy": partial(np.save, arr=patterns),
        "labels.tsv": partial(write_user_table, found.labels),
        PLACES[voxels.ndim]: voxels.to_filename,
    }
    write_folder(options.out, writers, "patterns")
    kind = "SIMULATED events" if found.simulated else "events"
    runs = found.labels["run"].nunique()
    places = "voxels" if voxels.ndim == 3 else "vertices"
    size = f"{len(patterns)} {kind} of {runs} runs × {patterns.shape[1]} {places}"
    log.info("Wrote %s to %s.", size, options.out)


def _roi(options: Namespace) -> tuple[str, dict[str, Any]]:
    if options.atlas and not options.regions:
        raise InputError("--atlas needs --regions, such as Hippocampus or Hippocampus_L.")
    if options.regions and options.threshold is not None:
        raise InputError("--regions and --threshold do not go together. Keep one.")
    given = {
        "atlas": options.atlas,
        "mask": options.mask,
        "regions" if options.atlas else "labels": options.regions,
        "threshold": options.threshold,
    }
    roi = {key: value for key, value in given.items() if value is not None}
    return options.mask or "+".join(options.regions), {**roi, "bilateral": True}
