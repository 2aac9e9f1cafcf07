"""The geometry of a user's own patterns."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from taskgeom.analysis import arguments, limits
from taskgeom.analysis.arguments import name_of, names_of, require_count
from taskgeom.analysis.clashes import BEYOND_DECODERS, refuse_clashes
from taskgeom.analysis.features import feature_table
from taskgeom.analysis.measures import MEASURES, Null
from taskgeom.analysis.methods import record_of
from taskgeom.analysis.recordings import (
    is_sessions,
    load_recording,
    load_sessions,
)
from taskgeom.analysis.request import request_of
from taskgeom.analysis.scoring import Geometry
from taskgeom.analysis.significance import Plans
from taskgeom.analysis.sizes import over_sizes
from taskgeom.analysis.table import TABLES, Layers, Tabulator
from taskgeom.geometry import cautions
from taskgeom.geometry.exchanges import plan_exchanges
from taskgeom.io.image_files import are_images
from taskgeom.parallel import threads_for

PSEUDO_ROUNDS, SUBSET_ROUNDS = 10, 1
MANY_PERMUTATIONS = 500
MAX_SUBSETS = 1000


def measure_geometry(
    patterns: Any,
    labels: Any,
    factors: str | Sequence[str] | None = None,
    group: str | None = None,
    *,
    measures: str | Sequence[str] | None = None,
    rounds: int | None = None,
    permutations: int = 0,
    seed: int = 0,
    where: Mapping[str, Any] | None = None,
    test_where: Mapping[str, Any] | None = None,
    continuous: str | Sequence[str] = (),
    models: Any = None,
    mask: Any = None,
    regions: Any = (),
    blocks: str | None = "auto",
    standardise: bool = True,
    variable: str | None = None,
    both_nulls: bool = False,
    surrogates: bool = False,
    audit: str | Sequence[str] = (),
    times: Any = None,
    cross_time: bool = False,
    folds: int = 5,
    derived: str | Sequence[str] = (),
    dichotomies: bool = False,
    C: float = 1.0,
    classifier: Any = None,
    sizes: int | Sequence[int] = (),
    subsets: int = 20,
    intervals: bool = False,
    details: str | Sequence[str] = (),
    assume: Mapping[str, bool] | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Any:
    """Measure decoding, CCGP, parallelism, shattering, interaction and dimensionality.

    The first four arguments are all that most analyses need. The others are grouped by topic.

    Args:
        patterns: (trials, features) or (trials, features, times), as an array, a tensor, MNE's
            Epochs, an xarray, or a .npy, .npz, .mat, CSV or TSV file. A list of these, with an
            entry for each session or neuron that was recorded apart, makes a pseudo-population.
            Images have a volume per trial: a 4-D one, a list, or a pattern like ``"beta_*.nii"``.
        labels: A row per trial, in order of time, as a DataFrame, a dict, or a CSV or TSV file. For
            a pseudo-population, a list with one for each entry of ``patterns``.
        factors: The columns of ``labels`` that make the design. With ``continuous``, there may be
            none.
        group: The column whose values are left out in turn, such as the run. Without one, the
            trials are dealt into ``folds``, or cut into stretches if neighbours share noise.

    Data:
        mask: For images, a binary image on their grid. Or an atlas on any grid: an image of labels,
            or ``"AAL"`` or ``"AAL3"`` for MNI space. By default, all voxels that have estimates.
        regions: The atlas's regions, by name or by number, which together make the mask.
        variable: The array to take from a .npz or .mat file that has several.

    Design:
        folds: The number of folds, if there is no ``group``.
        where: Keep only trials with these values, as in ``{"kind": ["face", "house"]}``.
        test_where: Test on the trials with these values, after training on those that ``where``
            keeps. Only decoding and regression are then measured.

    Measures:
        measures: Compute only these, by their names in the table. That does not change their
            values. ``dimensionality`` stands for ``code_dimensionality``, ``effective_rank`` and
            ``participation_ratio``. By default, all that the data allows, except for study 1's
            formula ``participation_ratio_unsquared``.
        derived: Columns that follow from the factors, such as their XOR. Each is a further target.
        continuous: Columns of numbers, such as a value, to be predicted by ridge regression.
        models: Models of the distances between the cells, which give the rows ``rsa``. ``"design"``
            is one per factor and one for their interaction. Your own are a dict of cells × cells
            DataFrames that are indexed by levels.
        dichotomies: Whether to make a target of every split of the cells into equal halves.
        sizes: Numbers of features. Each measure is then the mean over random subsets of so many.
            The table gains the columns ``size`` and ``sd``, the spread between subsets.
        subsets: The number of subsets of each size.
        details: Further tables to return: ``folds``, ``null``, ``confusion``, ``conditions``,
            ``ceiling``, ``distances``, ``features`` or ``trajectories``.

    Time:
        times: The time of each bin of the last axis, in any unit. By default those of the Epochs or
            the xarray, or else 0, 1, 2 and so on.
        cross_time: Whether to test the decoder of each ``time`` at each ``test_time``.

    Statistics:
        permutations: The number of draws from each null, such as 1,000. Without any, ``p`` is NaN.
        intervals: Whether to add 95% intervals, as ``low`` and ``high``. With permutations, the
            central 95% of the null is added too, as ``null_low`` and ``null_high``.
        blocks: The column with the blocks of trials that a null keeps whole. ``none`` shuffles
            single trials. ``auto`` keeps streaks of one label whole if neighbours share noise.

    Controls:
        both_nulls: Whether to add the column ``p_trials``, from a null that ignores any blocks.
        surrogates: Whether to compare shattering with that of an additive code, and of one factor.
        audit: Columns of ``labels`` to check as confounds of each factor.

    Decoder:
        rounds: Rounds of undersampling. The default is 20, or 4,000 / trials if that is fewer, and
            five times as many with 500 permutations or more. A pseudo-population is drawn so many
            times, by default 10. With ``sizes``, the default is 1.
        standardise: Whether to z-score each feature, for all measures but dimensionality.
        C: The SVM's cost of an error. A smaller one regularises more.
        classifier: A scikit-learn classifier or pipeline, or its name, to take the SVM's place. It
            is far slower.
        assume: Overrules what is found in the data, as in ``{"slow_noise": False}``. The keys are
            ``copies``, ``slow_noise``, ``drift``, ``quiet_features``, ``evoked`` and
            ``unequal_noise``. The table's ``attrs["plan"]`` says what was found and done.

    Running:
        seed: Seeds every random draw.
        n_jobs: The number of cores, or -1 for all. The result is the same with any number.
        progress: Whether to show a bar. By default long work shows one in a terminal or notebook.

    Returns:
        A DataFrame with the columns ``measure``, ``target``, ``value``, ``chance`` and ``p``.
        Accuracies run from 0 to 1. A time axis adds ``time``, and with permutations
        ``p_corrected``, which holds over all times of a target. Parallelism and interaction add
        ``statistic``, which is what their tests against chance take. With ``details``, the result
        is a dict of DataFrames, and this one is ``geometry``.

    Raises:
        InputError: With the cause and the fix. Warnings go to the logger ``taskgeom``.

    Example:
        >>> import numpy as np
        >>> from taskgeom import measure_geometry
        >>> labels = {"hand": ["left", "right"] * 20, "run": np.arange(40) // 10}
        >>> noise = np.random.default_rng(0).normal(size=(40, 5))
        >>> patterns = noise + 9 * (np.arange(40)[:, None] % 2)
        >>> measure_geometry(patterns, labels, "hand", "run", measures="decoding")
            measure target  value  chance   p
        0  decoding   hand    1.0     0.5 NaN
    """
    require_count("rounds", 1 if rounds is None else rounds, 1, arguments.MAX_ROUNDS)
    require_count("permutations", permutations, 0, arguments.MAX_PERMUTATIONS)
    require_count("seed", seed, 0, 2**63)
    require_count("folds", folds, 2, arguments.MAX_FOLDS)
    require_count("subsets", subsets, 2, MAX_SUBSETS)
    sizes = arguments.sizes_of(sizes)
    arguments.require_jobs(n_jobs)
    arguments.require_switches(standardise=standardise, intervals=intervals, cross_time=cross_time)
    arguments.require_switches(
        both_nulls=both_nulls, surrogates=surrogates, dichotomies=dichotomies
    )
    blocks, apart = name_of("blocks", "none" if blocks is None else blocks), is_sessions(labels)
    request, chosen = request_of(
        factors, group, measures, where, test_where, continuous, models, derived, assume
    )
    request = replace(
        request,
        folds=folds,
        seed=seed,
        variable=variable,
        blocks=None if blocks in ("auto", "none") else blocks,
        dichotomies=dichotomies,
        audit=names_of("audit", audit),
        times=times,
        standardise=standardise,
        cross_time=cross_time,
    )
    # A measure that needs real trials is left out, unless it was asked for by name.
    if apart:
        named = (
            [] if measures is None else [word.lower() for word in names_of("measures", measures)]
        )
        chosen = [name for name in chosen if name in named or not MEASURES[name].needs.real_trials]
    details = arguments.choices_of("detail", details, TABLES)
    estimator = arguments.classifier_of(classifier, C, seed)
    switches = {
        "both_nulls": both_nulls,
        "surrogates": surrogates,
        "cross_time": cross_time,
        "group": group is not None,
        "audit": bool(request.audit),
        "blocks": bool(request.blocks),
        "dichotomies": dichotomies,
        "test_where": request.test_where is not None,
        "continuous": bool(request.continuous),
        "mask": mask is not None,
        "sizes": bool(sizes),
    }
    options = [*chosen, *details, *(name for name, given in switches.items() if given)]
    refuse_clashes(options, factors=len(request.factors), permutations=permutations, apart=apart)

    if mask is not None or regions or (are_images(patterns) and not apart):
        from taskgeom.imaging.betas import chosen_columns  # nilearn takes seconds to import

        patterns = chosen_columns(patterns, mask, names_of("regions", regions), variable)
    load = load_sessions if apart else load_recording
    recording = load(patterns, labels, request)
    data, plan = replace(recording.prepared.data, across_layers=cross_time), recording.plan
    further = [name for name in options if name in BEYOND_DECODERS]
    if permutations and any(MEASURES[name].null is Null.LABELS_AND_PLACES for name in chosen):
        further.append("a null of random places")
    chosen = limits.fitting(chosen, measures is None, further, data.patterns.shape[-2:])
    usual_rounds = PSEUDO_ROUNDS if apart else default_rounds(len(data.folds), permutations)
    geometry = Geometry(
        data=data,
        rounds=rounds or (SUBSET_ROUNDS if sizes else usual_rounds),
        standardise=standardise,
        seed=seed,
        c=float(C),
        estimator=estimator,
        sessions=recording.prepared.sessions,
    ).weighted(recording.prepared.scales)
    if any(MEASURES[name].needs.classifier for name in chosen) or request.audit or details:
        geometry.unequal = plan.unequal(geometry.real_trials(), "times")
    plan.announce(recording.source)
    slow = plan.slow and blocks != "none"
    geometry.keeps_order = slow or bool(request.blocks)
    plans = _plans(geometry, slow, both_nulls) if permutations else {"p": []}
    uncleaned = recording.prepared.uncleaned
    tabulator = Tabulator(
        geometry=geometry,
        layers=None if recording.times is None else Layers("time", recording.times),
        plans=plans,
        permutations=permutations,
        folds=recording.prepared.folds.levels,
        intervals=intervals,
        details=details,
        n_jobs=n_jobs,
        progress=progress,
        slow_noise=plan.slow or plan.detrended,
        uncleaned=uncleaned and replace(uncleaned, across_layers=cross_time),
    )
    taken = [measure for name, measure in MEASURES.items() if name in chosen]
    with threads_for(min(data.patterns.shape[-2:])):
        if sizes:
            tables = {"geometry": over_sizes(tabulator, taken, sizes, subsets)}
        else:
            tables = tabulator.tables(taken, surrogates, recording.confounds)
        if "features" in details:
            tables["features"] = feature_table(geometry, recording.features, recording.times)
    record = record_of(
        *(recording, request, geometry, [measure.name for measure in taken]),
        permutations=int(permutations),
        tested=[*tables["geometry"].dropna(subset="p")["measure"].unique()],
        intervals=bool(intervals),
        surrogates=bool(surrogates),
        audit=[*request.audit],
        sizes=sizes,
        subsets=int(subsets),
    )
    tables["geometry"].attrs.update(plan=str(plan), methods=record)
    return tables if details else tables["geometry"]


def default_rounds(trials: int, permutations: int = 0) -> int:
    """Return the rounds of undersampling. With many trials, fewer rounds are enough.

    A p-value magnifies what chance is left in a value, and beside it more rounds cost little.
    """
    return int(np.clip(4000 // trials, 1, 20)) * (5 if permutations >= MANY_PERMUTATIONS else 1)


def _plans(geometry: Geometry, slow_noise: bool, both_nulls: bool) -> Plans:
    """Labels are shuffled within a group or fold, or among the real trials of a session."""
    sessions, data = geometry.sessions, geometry.data
    design, strata = (sessions.design, sessions.strata) if sessions else (data.design, data.folds)
    plans = {"p": plan_exchanges(design, strata, slow_noise)}
    if not data.noiseless:
        cautions.warn_of_few_orders(design, strata, plans["p"])
    if both_nulls:
        plans["p_trials"] = plan_exchanges(replace(design, blocks=None), strata, slow_noise=False)
    return plans
