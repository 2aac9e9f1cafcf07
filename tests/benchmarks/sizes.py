"""The sizes that labs have, from memory-mapped files of noise with a weak code.

The files take 6 GB in the temporary folder at most. Memory is the peak of the arrays beyond them.
"""

import logging
import tempfile
import tracemalloc
from contextlib import contextmanager
from pathlib import Path

import nibabel as nib
import numpy as np
import pandas as pd
from sklearn.dummy import DummyClassifier

from taskgeom import map_geometry, measure_geometry
from tests.benchmarks.timing import note, timed

BOTH = ["decoding", "ccgp"]


@contextmanager
def recording(shape, dtype=np.float32):
    """Yield patterns, and labels in which ``fifth`` is a group with only one fold to test."""
    rng = np.random.default_rng(0)
    cells = np.concatenate([rng.permutation(shape[0] // 5) % 4 for _ in range(5)])
    run = np.arange(shape[0]) * 5 // shape[0]
    labels = pd.DataFrame({"a": cells // 2, "b": cells % 2, "run": run})
    labels["fifth"] = np.where(run == 0, 4, cells)
    tuning = np.zeros((4, *shape[1:]), np.float32)
    tuning[2:, :20], tuning[1::2, 20:40] = 0.5, 0.5
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "patterns.npy"
        patterns = np.lib.format.open_memmap(path, "w+", dtype, shape)
        for rows in np.array_split(np.arange(shape[0]), 200):
            code = tuning[cells[rows]]
            if dtype == np.uint8:  # about one spike in a bin
                counts = rng.poisson(1, 256).astype(dtype)[
                    rng.integers(256, size=code.shape, dtype=dtype)
                ]
                patterns[rows] = counts + (code > 0) * rng.integers(2, size=code.shape, dtype=dtype)
            else:
                patterns[rows] = rng.standard_normal(code.shape, np.float32) + code
        yield patterns, labels


def report(job, share, function, *arguments, **options):
    """``share`` is how much of the whole job the call is."""
    logging.getLogger("taskgeom").setLevel(logging.ERROR)
    tracemalloc.start()
    took, found = timed(function, *arguments, **options)
    peak = tracemalloc.get_traced_memory()[1] / 1e9
    tracemalloc.stop()
    value = f", mean {found['value'].mean():.2f}" if isinstance(found, pd.DataFrame) else ""
    note(
        f"{job}: {took / 1000:.0f} s and {peak:.1f} GB{value}; whole, {took / 6e4 / share:.0f} min"
    )


def spikes():
    with recording((10_000, 2000, 100), np.uint8) as (patterns, labels):
        job, design = "10,000 × 2,000 × 100", (labels, ["a", "b"], "run")
        report(
            f"{job}, two bins", 0.02, measure_geometry, patterns[..., :2], *design, measures=BOTH
        )
        options = {"measures": "decoding", "classifier": DummyClassifier()}
        report(
            f"{job}, all bins without SVMs",
            1,
            measure_geometry,
            patterns,
            labels,
            "a",
            "fifth",
            **options,
        )


def meg():
    with recording((5000, 306, 1000)) as (patterns, labels):
        job, design = "5,000 × 306 × 1,000", (labels, "a", "fifth")
        report(f"{job}, one fold", 0.2, measure_geometry, patterns, *design, measures="decoding")
        options = {"measures": "decoding", "cross_time": True}
        report(
            f"{job}, across 200 times, one fold",
            0.2,
            measure_geometry,
            patterns[..., :200],
            *design,
            **options,
        )


def scenes():
    with recording((30_000, 15_000)) as (patterns, labels):
        design = labels, "a", "fifth"
        report(
            "30,000 × 15,000, one fold",
            0.2,
            measure_geometry,
            patterns,
            *design,
            measures="decoding",
        )


def tokens():
    with recording((20_000, 8192)) as (patterns, labels):
        design = labels, ["a", "b"], "fifth"
        report("20,000 × 8,192, one fold", 0.2, measure_geometry, patterns, *design, measures=BOTH)


def searchlight():
    place, affine = np.arange(62**3).reshape(62, 62, 62), np.diag([2, 2, 2, 1.0])
    mask, centres = (
        nib.Nifti1Image(((place < 230_000) & (place % step == 0)).astype(np.uint8), affine)
        for step in (1, 100)
    )
    with recording((1000, 230_000)) as (patterns, labels):
        options = {"mask": mask, "centres": centres, "radius": 4}
        job = "1,000 × 230,000, each hundredth sphere"
        report(job, 0.01, map_geometry, patterns, labels, "a", "run", **options)


def sizes():
    """Not a ratio: the time and memory of a stated part of each job, and the whole by scaling."""
    for job in (spikes, meg, scenes, tokens, searchlight):
        job()
    yield from ()
