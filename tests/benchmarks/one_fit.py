"""One SVM beside the faster of scikit-learn's two, from small to large."""

import warnings

import numpy as np
from sklearn.svm import SVC, LinearSVC

from taskgeom import SVM
from tests.benchmarks.timing import note, timed
from tests.plain.svm import two_classes

SIZES = [(200, 100), (200, 2000), (1000, 100), (1000, 500), (1000, 4096), (2000, 2000)]
SIZES += [(4800, 1200), (20_000, 128), (20_000, 4096)]
SVC_VALUES = 5_000_000  # past which it takes minutes, and many times as long as LinearSVC


def one_fit():
    """Per fit: the least of a few runs, since the small ones take a millisecond."""
    warnings.simplefilter("ignore")
    for size in ((200, 100), (1000, 100), (600, 600)):
        SVM().fit(*two_classes(*size, "weak"))
    for trials, features in SIZES:
        for code in ("weak", "strong"):
            patterns, y = two_classes(trials, features, code)
            models = {"ours": SVM(), "LinearSVC": LinearSVC()}
            if patterns.size <= SVC_VALUES and trials <= 2000:
                models["SVC"] = SVC(kernel="linear")
            runs = range(7 if patterns.size < 1e6 else 1)
            times = {n: min(timed(m.fit, patterns, y)[0] for _ in runs) for n, m in models.items()}
            ours, job = times.pop("ours"), f"one_fit_{trials}x{features}_{code}"
            note(f"{job}: the baseline is {min(times, key=times.get)}")
            if "SVC" in models:
                found, exact = (
                    models[name].decision_function(patterns) for name in ("ours", "SVC")
                )
                note(f"{job}: SVC's decision values differ by {np.abs(found - exact).max():.0e}")
            yield job, ours, min(times.values())
