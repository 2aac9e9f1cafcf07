"""The one step that decides, before any measure, how trials are cleaned, split and shuffled.

It looks for the few things that fool a decoder or its test. Data that has none of them is measured
as it is, in the way that scikit-learn would.
"""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from math import prod

import numpy as np
from numpy.typing import NDArray

from taskgeom.errors import InputError
from taskgeom.geometry import noise
from taskgeom.geometry.dataset import ROLE, Dataset, Design, Labels, Values, class_means
from taskgeom.geometry.exchanges import in_streaks, variables_of
from taskgeom.geometry.folds import stretches
from taskgeom.geometry.noise import CLEAR, FAINT, Series
from taskgeom.geometry.stored import by_feature, mapped, sample
from taskgeom.geometry.ties import activity, find_copies
from taskgeom.geometry.trends import MAX_DEGREE

log = logging.getLogger(__name__)

ASSUMPTIONS = ("copies", "slow_noise", "drift", "quiet_features", "evoked", "unequal_noise")
QUIET = 0.5  # a feature is quiet if it differs in less than this share of the pairs of trials
RARE_TIES = 0.01  # the share of trials that may repeat a neighbour's value
MOST_NEURONS = 0.9  # the share of neurons that a cut into stretches should keep
TESTED_TIMES = 5
TOGETHER = 5e-4  # the product of two p-values that chance gives in under 0.5% of datasets
INTERLEAVED = 0.4  # the share of neighbouring trials that lie in different groups
HARMFUL = 0.25  # a `noise.carry_over` that would raise false positives from 5% to about 8%
# Removing a trend also removes the share of a code that its labels have in common with it.
CHEAP, RUINOUS = 0.25, 0.5
# A `Timing.agreement` is no accident above ALIKE, or with few groups above this share of them.
ALIKE, MOST_GROUPS = 9, 0.8


@dataclass
class Plan:
    """What was found, and what is done about it. ``assume`` overrules the tests, by their names."""

    assume: Mapping[str, bool] = field(default_factory=dict)
    slow: bool = False  # whether neighbouring trials share noise
    detrended: bool = False
    times_centred: bool = False
    steps: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return "; ".join(self.steps) or "the trials are independent, and are measured as they are"

    def announce(self, source: str) -> None:
        """Say in one line what was chosen and why, if anything was."""
        if self.steps:
            log.warning("%s: %s.", source, self)

    def copies(self, sessions: Sequence[Values], cells: Sequence[Labels]) -> NDArray[np.bool_]:
        """Mark the trials to drop, of each session in turn."""
        if not self.assume.get("copies", True):
            return np.zeros(sum(map(len, cells)), dtype=bool)
        found = np.concatenate([*map(find_copies, map(sample, sessions), cells)])
        if found.any():
            self.steps.append(f"{found.sum()} trials are copies of others, so they are dropped")
        return found

    def within_groups(self, series: Series, group: str) -> int:
        """Look for slow noise within the groups. Returns the degree of the trends to remove."""
        if _are_conditions(series) and not self.assume.keys() & {"slow_noise", "drift"}:
            return 0
        if np.mean(np.diff(series.groups) != 0) > INTERLEAVED:
            self._require_independent(series, group)
        self.slow = self._is_slow([series], FAINT if _any_streaks([series]) else CLEAR)
        if self.slow:
            self.steps.append(
                "neighbouring trials share noise, so labels that come in streaks are shuffled in "
                "whole streaks, and any others among nearby trials"
            )
        return self._degree_of_drift([series], group)

    def without_groups(
        self, sessions: Sequence[Series], folds: int, apart: bool
    ) -> tuple[list[Labels | None] | None, int]:
        """Decide if folds must be stretches of time, in one recording or in sessions ``apart``.

        Returns each session's stretches, or None for one that cannot be cut, and the degree of the
        trends to remove. If there is no need for stretches, that is None and 0.
        """
        timed = self._is_timed(sessions)
        cycles = noise.cycles(sessions) if self.assume.get("slow_noise", True) else 0
        slow = bool(cycles) or self._is_slow(sessions, FAINT if _any_streaks(sessions) else CLEAR)
        # In one recording stretches cost nothing, but they lose the sessions in which one of them
        # lacks a cell.
        harmful = timed or (slow and _carries_over(sessions))
        if not harmful and (apart or not slow):
            return None, 0
        cuts = _cut(sessions, cycles or folds)  # so that the stretches drift alike
        if not any(cut is not None for cut in cuts):
            if harmful and self._is_slow(sessions, CLEAR):
                raise InputError(
                    "Neighbouring trials share noise, and some cell occurs in only one half of the "
                    "recording. So its code cannot be told from drift. If the rows are sorted, put "
                    "them in order of time, or give a group. If the trials are independent, say so "
                    "with assume={'slow_noise': False} (--assume slow_noise=no)."
                )
            return None, 0
        self.slow = True
        count = max(cut.max() + 1 for cut in cuts if cut is not None)
        cause = "neighbouring trials share noise" if slow else "a level tends to come early or late"
        self.steps.append(
            f"{cause}, so the folds are {count} stretches of time, each less its own mean, and "
            "labels are shuffled within them"
        )
        pairs = zip(sessions, cuts, strict=True)
        kept = [replace(session, groups=cut) for session, cut in pairs if cut is not None]
        return cuts, self._degree_of_drift(kept, "stretch", timed)

    def gap(self, design: Design, folds: Labels) -> int:
        """Return how many trials on each side of a held-out fold a regression must not train on.

        Where the noise and a continuous variable both last, those trials share both with the fold.
        """
        if not (self.slow and design.continuous):
            return 0
        fold_length = len(folds) // (1 + int(np.count_nonzero(np.diff(folds))))
        gap = min(max(map(noise.memory, design.continuous.values())), fold_length // 2)
        if gap:
            self.steps.append(
                f"a continuous variable changes slowly too, so its regression does not train on "
                f"the {gap} trials before and after a held-out fold"
            )
        return gap

    def weights(self, sessions: Sequence[Values]) -> list[Values] | None:
        """Return each feature's weight after z-scoring, per session (..., features).

        Z-scores give a neuron that hardly fires as much say as one that is well tuned. Without
        quiet features there are no weights.
        """
        if not self.assume.get("quiet_features", any(map(_has_ties, sessions))):
            return None
        shares = [by_feature(session, activity) for session in sessions]
        # A feature that is constant at some time does not affect a decoder there.
        quiet = sum(
            np.atleast_2d((share > 0) & (share < QUIET)).any(axis=0).sum() for share in shares
        )
        if not (quiet or self.assume.get("quiet_features")):
            return None
        self.steps.append(
            f"{quiet} features have one value in most trials, so each z-score is weighted by how "
            "often its feature changes"
        )
        return shares

    def without_evoked(self, sessions: Sequence[Values], cells: Sequence[Labels]) -> list[Values]:
        """Centre each time of (times, trials, features) on the mean of its cells, if times differ.

        A response that all trials share says nothing of their labels, but it would move them all to
        one side of a boundary that was learnt at another time.
        """
        told = self.assume.get("evoked")
        if not (noise.p_of_evoked(sessions) < CLEAR if told is None else told):
            return [*sessions]
        self.times_centred = True
        self.steps.append("the mean pattern changes over time, so each time is centred on its own")
        return [
            mapped(session, np.subtract, by_feature(session, partial(_mean_of_cells, labels)))
            for session, labels in zip(sessions, cells, strict=True)
        ]

    def unequal(self, sessions: Sequence[Dataset], layers: str) -> NDArray[np.bool_]:
        """Mark the layers in which some cells are noisier. ``layers`` says what they are."""
        count = prod(sessions[0].patterns.shape[:-2])
        if "unequal_noise" in self.assume:
            found = np.full(count, self.assume["unequal_noise"])
        else:
            found = noise.p_of_unequal_noise(sessions) < CLEAR
        if found.any():
            where = f" at {found.sum()} of {count} {layers}" if count > 1 else ""
            self.steps.append(
                f"some cells of the design are noisier than others{where}, so a decoder's "
                "threshold lies midway between the held-out classes, and p-values come from "
                "flipping the sign of each trial's noise"
            )
        return found

    def _require_independent(self, series: Series, group: str) -> None:
        """Groups that take turns are like random folds: slow noise runs through them all."""
        whole = [replace(series, patterns=series.noise, groups=np.zeros_like(series.groups))]
        if self._is_slow(whole, CLEAR) and _carries_over(whole):
            raise InputError(
                f"Neighbouring trials share noise but lie in different values of {group}, so a "
                "decoder would be tested on noise that it has learnt. Leave the group out, or give "
                "one whose trials follow each other, such as the run."
            )

    def _is_slow(self, series: Sequence[Series], level: float) -> bool:
        if "slow_noise" in self.assume:
            return self.assume["slow_noise"]
        return noise.p_of_slow_noise(series) < level

    def _is_timed(self, series: Sequence[Series]) -> bool:
        """Drift that is too faint to find still biases a level that tends to come early or late."""
        if "drift" in self.assume or not self.assume.get("slow_noise", True):
            return self.assume.get("drift", False)
        return bool(_p_of_timing(series).min() < CLEAR / MAX_DEGREE)

    def _degree_of_drift(self, series: Sequence[Series], group: str, timed: bool = False) -> int:
        if not self.assume.get("drift", self.assume.get("slow_noise", True)):
            return 0
        p_of_drift, p_of_timing = noise.p_of_common_drift(series), _p_of_timing(series)
        drifts, wanted = p_of_drift < CLEAR, p_of_timing < CLEAR / MAX_DEGREE
        # A bias needs both drift and timing, so faint signs of each add up (Fisher's method).
        wanted[0] |= timed or "drift" in self.assume or p_of_drift[0] * p_of_timing[0] < TOGETHER
        if not (drifts | wanted).any():
            return 0
        # Blocks look like trends. Where their order differs between groups, a common drift cannot
        # pass for their code, and to remove it would only take the code away.
        timings = {name: noise.timing(series, name) for name in _names(series)}
        cost = np.max([timing.share.cumsum() for timing in timings.values()], axis=0)
        always = MOST_GROUPS * np.mean([len(np.unique(one.groups)) for one in series])
        agreement = np.max([timing.agreement for timing in timings.values()], axis=0)
        wanted |= drifts & ((cost <= CHEAP) | (agreement > min(ALIKE, always)))
        for name, timing in timings.items():
            if drifts[0] and timing.share[0] > RUINOUS and timing.agreement[0] > always:
                raise InputError(
                    f"The levels of {name} come in the same order in every {group}, and every "
                    f"{group} drifts alike. So their code cannot be told from the drift. If the "
                    "rows are sorted, put them in order of time. To measure it all the same, give "
                    "assume={'drift': False} (--assume drift=no)."
                )
        if not (degrees := np.flatnonzero(wanted & (cost <= RUINOUS))).size:
            return 0
        cause = f"each {group} drifts alike" if drifts.any() else "a level may go with the time"
        degree, self.detrended = int(degrees.max()) + 1, True
        self.steps.append(f"{cause}, so each {group}'s trends up to degree {degree} are removed")
        return degree


def series_of(patterns: Values, design: Design, groups: Labels | None, rows: Labels) -> Series:
    """Take a few times of (times, trials, features) as further features. They do for a test."""
    flat = sample(patterns, TESTED_TIMES).reshape(len(rows), -1)
    return Series(flat, design, np.zeros_like(rows) if groups is None else groups, rows)


def _are_conditions(series: Series) -> bool:
    """A GLM's estimates have each cell once per group, always in one order. That is not time."""
    order = series.groups.argsort(kind="stable")
    first, *others = np.split(series.design.cells[order], np.bincount(series.groups).cumsum()[:-1])
    return len({*first.tolist()}) == len(first) and all(np.array_equal(first, o) for o in others)


def _has_ties(patterns: Values) -> bool:
    """Where values hardly ever repeat their neighbour's, `activity` need not sort them."""
    trials = sample(patterns)
    return bool(((trials[1:] == trials[:-1]).sum(axis=0) > len(trials) * RARE_TIES).any())


def _mean_of_cells(cells: Labels, patterns: Values) -> Values:
    means = class_means(patterns, cells, cells.max() + 1)
    return np.asarray(np.nanmean(means, axis=-2, keepdims=True))


def _carries_over(series: Sequence[Series]) -> bool:
    """Say whether slow noise would pass for a code. It cannot if labels come in a random order."""
    carried = (noise.carry_over(series, name) > HARMFUL for name in _names(series))
    return _any_streaks(series) or any(carried)


def _any_streaks(series: Sequence[Series]) -> bool:
    """Streaks of the trials to test on cannot pass for a code."""
    names = *variables_of(series[0].design), *series[0].design.continuous
    return any(_in_streaks(series, name) for name in names if name != ROLE)


def _in_streaks(series: Sequence[Series], variable: str) -> bool:
    continuous = variable in series[0].design.continuous
    labels = [
        one.design.labels(variable) if continuous else variables_of(one.design)[variable]
        for one in series
    ]
    starts = np.cumsum([0, *(one.groups.max() + 1 for one in series)])
    groups = [one.groups + start for one, start in zip(series, starts, strict=False)]
    return in_streaks(np.concatenate(labels), np.concatenate(groups))


def _names(series: Sequence[Series]) -> list[str]:
    design = series[0].design
    return [*(column.name for column in (*design.named, *design.derived)), *design.continuous]


def _p_of_timing(series: Sequence[Series]) -> Values:
    """Test, per degree, whether some variable follows a trend. Labels in streaks have no test."""
    names = _names(series)
    p = [noise.timing(series, name).p for name in names if not _in_streaks(series, name)]
    return np.asarray((len(names) * np.min([np.ones(MAX_DEGREE), *p], axis=0)).clip(max=1))


def _cut(sessions: Sequence[Series], folds: int) -> list[Labels | None]:
    """Cut into the most stretches, up to ``folds``, that hold every cell for MOST_NEURONS."""
    neurons = [session.patterns.shape[1] for session in sessions]
    for count in range(folds, 1, -1):
        cuts = [stretches(session.design.cells, count) for session in sessions]
        if np.average([cut is not None for cut in cuts], weights=neurons) >= MOST_NEURONS:
            break
    return cuts
