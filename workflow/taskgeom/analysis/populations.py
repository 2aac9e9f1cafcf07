"""The test between two populations of neurons."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from taskgeom.analysis import arguments
from taskgeom.analysis.arguments import require_count
from taskgeom.analysis.measures import MEASURES, Measure, names_where
from taskgeom.analysis.recordings import is_sessions, load_sessions
from taskgeom.analysis.request import request_of
from taskgeom.analysis.scoring import Geometry
from taskgeom.analysis.significance import Test
from taskgeom.errors import InputError, listing
from taskgeom.geometry.dataset import Dataset, Values
from taskgeom.geometry.svm.solver import ROUGH
from taskgeom.parallel import run_all
from taskgeom.seeds import stream
from taskgeom.stats.means import mean_of_known

NULL_ROUNDS = 3  # fewer than the true populations get, which errs on the safe side
BLOCK = 10  # permutations
FEWEST_NEURONS = 2

Mask = NDArray[np.bool_]


def compare_populations(
    populations: Mapping[str, tuple[Any, Any]],
    factors: str | Sequence[str],
    *,
    measures: str | Sequence[str] | None = None,
    size: int | None = None,
    rounds: int = 10,
    permutations: int = 200,
    seed: int = 0,
    where: Mapping[str, Any] | None = None,
    test_where: Mapping[str, Any] | None = None,
    derived: str | Sequence[str] = (),
    times: Any = None,
    folds: int = 5,
    standardise: bool = True,
    C: float = 1.0,
    assume: Mapping[str, bool] | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Test whether two populations of neurons differ in an accuracy, at equal numbers of neurons.

    Both are measured as pseudo-populations, in which each neuron draws its trials apart. The one
    with more trials per neuron is thinned to the other's. The null deals the neurons anew between
    the two. So a difference generalises to other neurons of these two populations, recorded in the
    same way. It says nothing of other animals. The arguments that are not listed here are those of
    `measure_geometry`.

    Args:
        populations: Two names, each with its ``(patterns, labels)``: one recording, or lists with
            an entry for each session or neuron.
        factors: The columns of the labels that make the design.
        measures: Any of ``decoding``, ``ccgp`` and ``shattering``. By default the first two.
        size: How many neurons of each are measured at a time. By default, all of the smaller one.
        rounds: How often pseudo-trials and neurons are drawn anew.
        permutations: How often the neurons are dealt anew, for the p-values.

    Returns:
        ``measure target``, any ``time``, the names ``first second``, the ``size``, each one's
        accuracy as ``first_value second_value``, and their difference ``mean``. ``null_low
        null_high`` hold the central 95% of the null, and ``p`` is two-tailed. With times,
        ``p_corrected`` holds over all times of a target.

    Example:
        >>> import numpy as np
        >>> from taskgeom import compare_populations
        >>> labels, rng = {"side": np.arange(40) % 2}, np.random.default_rng(0)
        >>> tuned, untuned = rng.normal(size=(2, 40, 12))
        >>> tuned += 3 * labels["side"][:, None]
        >>> both = {"M1": (tuned, labels), "V1": (untuned, labels)}
        >>> compare_populations(both, "side", permutations=19)[["first_value", "p"]]
           first_value     p
        0          1.0  0.05
    """
    require_count("rounds", rounds, 1, arguments.MAX_ROUNDS)
    require_count("permutations", permutations, 1, arguments.MAX_PERMUTATIONS)
    require_count("seed", seed, 0, 2**63)
    require_count("folds", folds, 2, arguments.MAX_FOLDS)
    arguments.require_jobs(n_jobs)
    arguments.require_switches(standardise=standardise)
    arguments.classifier_of(None, C, seed)
    request, asked = request_of(
        factors, None, measures, where, test_where, (), None, derived, assume
    )
    request = replace(request, times=times, folds=folds, seed=seed, standardise=standardise)
    accuracies = names_where(lambda measure: measure.is_accuracy)
    if measures is None:
        asked = [name for name in asked if name in accuracies and MEASURES[name].mapped_by_default]
    if odd := [name for name in asked if name not in accuracies]:
        raise InputError(f"Populations are not compared in {odd[0]}. Name {listing(accuracies)}.")

    patterns, labels, sessions_of_first = _as_sessions(populations)
    recording = load_sessions(patterns, labels, request)
    prepared, kept = recording.prepared, recording.features.query("kept")
    assert prepared.sessions
    in_first = (kept["session"] < sessions_of_first).to_numpy()
    fewer = int(min(in_first.sum(), (~in_first).sum()))
    if fewer < FEWEST_NEURONS:
        raise InputError(f"One population has {fewer} usable neurons. Give at least two of each.")
    require_count("size", size := fewer if size is None else size, 1, fewer)
    neurons = prepared.sessions.neuron_by_neuron(in_first, stream(seed, "thinning"))
    data = neurons.draw(stream(seed, "pseudo-trials"))
    geometry = Geometry(
        data=data,
        rounds=rounds,
        standardise=standardise,
        seed=seed,
        c=float(C),
        estimator=None,
        sessions=neurons,
    ).weighted(prepared.scales)
    geometry.unequal = recording.plan.unequal([*prepared.sessions.each()], "times")
    recording.plan.announce(recording.source)
    chosen, samples = [MEASURES[name] for name in asked], [*geometry.samples()]
    geometry.prepare(chosen)

    keys, values = _accuracies(geometry, chosen, samples, in_first[None], size, "populations")
    difference = values[0, 0] - values[0, 1]
    tests = [Test(np.abs(row), permutations, keep=permutations) for row in difference]
    rng = stream(seed, "neurons")
    dealt = rng.permuted(np.tile(in_first, (permutations, 1)), axis=1)
    work = [
        partial(
            _accuracies, geometry, chosen, samples[:NULL_ROUNDS], dealt[at : at + BLOCK], size, at
        )
        for at in range(0, permutations, BLOCK)
    ]
    for _, null in run_all(work, len(work), "Permutations", n_jobs, progress):
        for test, drawn in zip(tests, (null[:, 0] - null[:, 1]).swapaxes(0, 1), strict=True):
            test.add("p", drawn, np.abs(drawn))

    first, second, parts = *populations, []
    for at, ((measure, target), test) in enumerate(zip(keys, tests, strict=True)):
        columns: dict[str, Any] = {"measure": measure, "target": target}
        columns |= {} if recording.times is None else {"time": recording.times}
        columns |= {"first": first, "second": second, "size": size}
        columns |= {"first_value": values[0, 0, at], "second_value": values[0, 1, at]}
        columns |= {"mean": difference[at], "p": test.p("p")}
        columns["null_low"], columns["null_high"] = test.band()
        columns |= {} if recording.times is None else {"p_corrected": test.p("p", corrected=True)}
        parts.append(pd.DataFrame(columns))
    return pd.concat(parts, ignore_index=True)


def _as_sessions(populations: Any) -> tuple[list[Any], list[Any], int]:
    """List both populations' sessions, and say how many are the first one's."""
    pairs = [*populations.values()] if isinstance(populations, Mapping) else []
    if len(pairs) != 2 or not all(isinstance(p, list | tuple) and len(p) == 2 for p in pairs):
        raise InputError(
            "Give two populations, like {'PFC': (patterns, labels), 'IT': (patterns, labels)}."
        )
    (a, of_a), (b, of_b) = (
        pair if is_sessions(pair[1]) else ([pair[0]], [pair[1]]) for pair in pairs
    )
    if len(a) != len(of_a) or len(b) != len(of_b):
        raise InputError("A population needs as many tables of labels as arrays of patterns.")
    return [*a, *b], [*of_a, *of_b], len(a)


def _accuracies(
    geometry: Geometry,
    measures: list[Measure],
    samples: list[Dataset],
    in_first: Mask,
    size: int,
    purpose: str | int,
) -> tuple[list[tuple[str, str]], Values]:
    """Measure both sides of each deal (deals, neurons), in a new subset for each of the samples.

    Returns each row's measure and target, and (deals, 2, rows, times).
    """
    svm, keys, values = geometry.svm(f"populations {purpose}"), [], []
    svm = replace(svm, tolerance=ROUGH) if isinstance(purpose, int) else svm
    subsets = [
        (sample, svm.rng.choice(np.flatnonzero(side), size, replace=False))
        for deal in in_first
        for side in (deal, ~deal)
        for sample in samples
    ]
    for measure in measures:
        for variable in geometry.variables(measure):
            draws = (replace(data, patterns=data.patterns[..., some]) for data, some in subsets)
            scored = [*geometry.scores_of_draws(measure, variable, draws, svm)]
            keys += [(measure.name, score.target) for score in scored[0]]
            values.append([[np.ravel(score.values) for score in scores] for scores in scored])
    found = np.concatenate(values, axis=1)
    return keys, mean_of_known(found.reshape(len(in_first), 2, len(samples), *found.shape[1:]), 2)
