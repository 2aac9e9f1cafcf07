"""The methods paragraph of an analysis, from the record that its result carries."""

from collections.abc import Mapping, Sequence
from typing import Any

import taskgeom
from taskgeom.analysis.measures import MEASURES, Null
from taskgeom.analysis.recordings import Recording
from taskgeom.analysis.request import Request
from taskgeom.analysis.scoring import Geometry
from taskgeom.analysis.significance import PLAINLY_NOT
from taskgeom.errors import InputError

Record = dict[str, Any]  # of plain values, so that it is JSON too
NULLS = {
    Null.LABELS_AND_PLACES: "also had to exceed that of data in which each cell of the design was "
    "moved to a random place (Bernardi et al., 2020)",
    Null.FACTORS_APART: "was tested by shuffling the factors against each other",
    Null.INDEPENDENT_FEATURES: "was tested against features with random signs",
}


def record_of(
    recording: Recording, request: Request, geometry: Geometry, measures: Sequence[str], **more: Any
) -> Record:
    """Gather the settings that a run used, and what it counted. ``more`` are further settings."""
    design, sessions, features = geometry.data.design, geometry.sessions, recording.features

    def as_text(chosen: Mapping[str, Sequence[Any]] | None) -> dict[str, list[str]]:
        return {name: [*map(str, values)] for name, values in (chosen or {}).items()}

    return {
        "version": taskgeom.__version__,
        "measures": [*measures],
        "factors": {factor.name: len(factor.levels) for factor in design.named},
        "derived": [column.name for column in design.derived],
        "continuous": [*design.continuous],
        "models": [*design.models],
        "where": as_text(request.where),
        "test_where": as_text(request.test_where),
        "trials_given": recording.trials,
        "trials": len(sessions.session if sessions else geometry.data.folds),
        "features": int(features["kept"].sum()),
        "features_dropped": features["reason"].value_counts().to_dict(),
        "sessions": len(sessions.patterns) if sessions else None,
        "pseudo_trials": sessions.trials if sessions else None,
        "times": None if recording.times is None else len(recording.times),
        "cross_time": bool(request.cross_time),
        "group": request.group,
        "folds": len(recording.prepared.folds.levels),
        "folds_tested": len({*geometry.data.folds[design.tested].tolist()}),
        "noiseless": geometry.data.noiseless,
        "blocks": request.blocks,
        "standardise": bool(request.standardise),
        "classifier": None
        if geometry.estimator is None
        else " ".join(repr(geometry.estimator).split()),
        "C": geometry.c,
        "rounds": int(geometry.rounds),
        "seed": int(request.seed),
        "assume": dict(request.assume),
        "plan": [*recording.plan.steps],
        **more,
    }


def describe(table: Any) -> str:
    """Write the methods paragraph of an analysis, from what it really did.

    Args:
        table: A result of `measure_geometry` or `map_geometry`. Its ``attrs["methods"]`` hold the
            settings and counts, which a table that was read from a file no longer has.

    Returns:
        The data, what was dropped, the folds, the scaling, each measure with its source, the nulls,
        and taskgeom's version.

    Example:
        >>> import numpy as np
        >>> from taskgeom import describe, measure_geometry
        >>> patterns = np.random.default_rng(0).normal(size=(40, 5))
        >>> table = measure_geometry(patterns, {"hand": [0, 1] * 20}, "hand", measures="decoding")
        >>> print(describe(table).split(". ")[0])
        We analysed 40 trials of 5 features, with the factor hand (2 levels)
    """
    table = table["geometry"] if isinstance(table, Mapping) and "geometry" in table else table
    if not (record := getattr(table, "attrs", {}).get("methods")):
        raise InputError(
            "This table has no record of its methods. Give one result of measure_geometry, as it "
            "was returned. The commands write the paragraph to --out, as methods.txt."
        )
    parts = (_data(record), _folds(record), _measures(record), _tests(record))
    closing = f"We used taskgeom {record['version']}, with the seed {record['seed']}."
    return " ".join([*(sentence for part in parts for sentence in part), closing])


def _joined(words: Sequence[Any]) -> str:
    *first, last = map(str, words)
    return f"{', '.join(first)} and {last}" if first else last


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def _chosen(where: Mapping[str, Sequence[str]]) -> str:
    return " and ".join(f"{name} was {' or '.join(values)}" for name, values in where.items())


def _data(r: Record) -> list[str]:
    text = f"We analysed {_count(r['trials'], 'trial')} of {_count(r['features'], 'feature')}"
    text += f" from {_count(r['sessions'], 'session')}" if r["sessions"] else ""
    text += f" at {_count(r['times'], 'time')}" if r["times"] else ""
    if factors := [f"{name} ({levels} levels)" for name, levels in r["factors"].items()]:
        text += f", with the factor{'s' if len(factors) > 1 else ''} {_joined(factors)}"
    sentences = [f"{text}."]
    if r["where"] and not r["test_where"]:
        sentences.append(f"We kept the trials in which {_chosen(r['where'])}.")
    if left := r["trials_given"] - r["trials"]:
        sentences.append(f"In all, {left:,} of the {r['trials_given']:,} trials were left out.")
    if dropped := [f"{_count(n, 'feature')} ({why})" for why, n in r["features_dropped"].items()]:
        sentences.append(f"We dropped {_joined(dropped)}.")
    sentences += [f"{step[0].upper()}{step[1:]}." for step in r["plan"]]
    if r.get("radius"):
        sentences.append(f"We measured a sphere of {r['radius']:g} mm radius around each voxel.")
    if r.get("parcels"):
        sentences.append(f"We measured each of {_count(r['parcels'], 'parcel')}.")
    if smaller := [size for size in r.get("sizes", ()) if size < r["features"]]:
        sizes = _joined(smaller)
        sentences.append(f"We averaged over {r['subsets']} random subsets of {sizes} features.")
    if r["features"] in r.get("sizes", ()):
        sentences.append(f"The size {r['features']} is that of all features.")
    return sentences


def _folds(r: Record) -> list[str]:
    if r["noiseless"]:
        sentences = []
    elif r["sessions"]:
        sentences = [
            f"Each session's trials were split into {r['folds']} folds, and joined within the "
            f"folds into {r['pseudo_trials']} pseudo-trials. We averaged over "
            f"{_count(r['rounds'], 'such draw')}, and left out each fold in turn."
        ]
    elif r["group"] and r["folds_tested"] < r["folds"]:
        folds = _count(r["folds_tested"], "fold")
        sentences = [f"We left out each {r['group']} that has trials to test on ({folds})."]
    elif r["group"]:
        sentences = [f"We left out one {r['group']} at a time ({r['folds']} folds)."]
    else:
        sentences = [f"We split the trials into {r['folds']} folds, and left out each in turn."]
    if r["test_where"]:
        trained = f"the trials in which {_chosen(r['where'])}" if r["where"] else "all trials"
        sentences.append(f"We trained on {trained}, and tested where {_chosen(r['test_where'])}.")
    scaled = any(MEASURES[n].of_labels and not MEASURES[n].in_given_units for n in r["measures"])
    if scaled and r["measures"] != ["rsa"]:
        sentences.append(f"The features were {'' if r['standardise'] else 'not '}z-scored.")
    return sentences


def _measures(r: Record) -> list[str]:
    measures, sentences = [MEASURES[name] for name in r["measures"]], []
    if any(measure.needs.classifier for measure in measures):
        svm = f"linear support vector machines with C = {r['C']:g} (Cortes and Vapnik, 1995)"
        rounds = "" if r["sessions"] else f", in {_count(r['rounds'], 'round')}"
        sentences.append(
            f"The decoders were {r['classifier'] or svm}. They learnt from equally many random "
            f"trials of each cell of the design{rounds}, and their accuracy is balanced."
        )
        if r["cross_time"]:
            sentences.append("Each time's decoder was also tested at every other time.")
    sentences += [measure.method or f"We also took {measure.name}." for measure in measures]
    for kind, title in (
        ("derived", "derived variables"),
        ("continuous", "continuous variables"),
        ("models", "models"),
    ):
        if r[kind]:
            sentences.append(f"The {title} were: {_joined(r[kind])}.")
    return sentences


def _tests(r: Record) -> list[str]:
    sentences, measures = [], [MEASURES[name] for name in r["measures"]]
    if r.get("permutations") and not r["noiseless"]:
        within = "session" if r["sessions"] else r["group"] or "fold"
        whole = f", keeping each {r['blocks']} whole" if r["blocks"] else ""
        sentences.append(
            f"P-values are one-tailed, from up to {r['permutations']:,} permutations of the labels "
            f"within each {within}{whole}. A test ended early once its p was plainly above "
            f"{PLAINLY_NOT:g} (Besag and Clifford, 1991)."
        )
        sentences += [
            f"{m.label} {NULLS[m.null] if m.name in r['tested'] else 'got no p-value'}."
            for m in measures
            if m.null in NULLS
        ]
        if "shattering" in r["tested"] and len(r["factors"]) > 1:
            sentences.append(
                "Nonlinear dichotomies had to beat surrogates with an additive code too."
            )
        if r["times"]:
            sentences.append("Corrected p-values hold over all times, by the maximum statistic.")
        if r.get("sizes"):
            sentences.append("The p-value of a size is twice the median of its subsets'.")
    if r.get("intervals"):
        sentences.append(
            "The 95% intervals come from a jackknife, which left out parts of the folds in turn."
        )
    if r.get("surrogates"):
        sentences.append("Shattering was set against surrogates with simpler codes.")
    if r.get("audit"):
        sentences.append(f"Decoding was repeated in trials matched on {_joined(r['audit'])}.")
    return sentences
