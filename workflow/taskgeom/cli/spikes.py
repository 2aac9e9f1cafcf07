"""Count spikes in bins around events, for taskgeom geometry."""

import logging
from argparse import ArgumentParser, Namespace
from functools import partial
from typing import Any

from taskgeom.cli.options import VALUES_OF_A_COLUMN, by_key, path, prepare_folder, write_folder

log = logging.getLogger(__name__)


def describe(parser: ArgumentParser) -> None:
    """Add the arguments."""
    add = parser.add_argument_group("Spikes").add_argument
    add("sources", nargs="+", metavar="SOURCE", help="NWB files, or folders of Kilosort or Phy.")
    add("--units", **VALUES_OF_A_COLUMN, help="Keep only these units.")
    add("--clusters", metavar="FILE", help="Each spike's unit, if SOURCE is a .npy of all spikes.")
    add("--sample-rate", type=float, metavar="HZ", help="For spike times that are in samples.")

    add = parser.add_argument_group("Events").add_argument
    add(
        "--events",
        nargs="+",
        default=["trials"],
        metavar="TABLE",
        help="A table of the NWB file (default: trials), or a CSV or TSV file for each source.",
    )
    add(
        "--align",
        default="start_time",
        metavar="COLUMN",
        help="The column with the events' times (default: start_time).",
    )

    add = parser.add_argument_group("Bins").add_argument
    add(
        "--window",
        nargs=2,
        type=float,
        required=True,
        metavar=("START", "END"),
        help="Seconds from each event.",
    )
    add("--width", type=float, metavar="S", help="A bin's width (default: the whole window).")
    add("--step", type=float, metavar="S", help="From one bin to the next (default: the width).")
    add(
        "--out",
        type=path,
        required=True,
        metavar="DIR",
        help="The folder for patterns.npz, labels.tsv and units.tsv. They are numbered if there "
        "are several sources.",
    )


def run(options: Namespace) -> None:
    """Write the counts with their times, the labels and the units. Several sources are numbered."""
    import numpy as np
    import pandas as pd

    from taskgeom.analysis.binning import bin_spikes
    from taskgeom.io.tables import write_user_table

    prepare_folder(options.out)
    same = ("window", "width", "step", "align", "clusters", "sample_rate")
    counts, labels, times = bin_spikes(
        options.sources,
        events=options.events if len(options.events) > 1 else options.events[0],
        units=by_key(options.units),
        **{key: getattr(options, key) for key in same},
    )
    writers: dict[str, Any] = {}
    for at, (patterns, table) in enumerate(zip(counts, labels, strict=True)):
        end = f"-{at + 1:0{len(str(len(counts)))}}" if len(options.sources) > 1 else ""
        writers[f"patterns{end}.npz"] = partial(np.savez_compressed, patterns=patterns, times=times)
        writers[f"labels{end}.tsv"] = partial(write_user_table, table)
        writers[f"units{end}.tsv"] = partial(write_user_table, pd.DataFrame(table.attrs["units"]))
    write_folder(options.out, writers, "spikes")
    trials, units = sum(map(len, counts)), sum(patterns.shape[1] for patterns in counts)
    log.info("Wrote %d events, %d units and %d bins to %s.", trials, units, len(times), options.out)
