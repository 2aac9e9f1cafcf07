"""The trials that a user's function returns, and what they must be like."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from taskgeom.errors import InputError, listing, suggestion
from taskgeom.experiment.contexts import context_factors, holds_out_contexts
from taskgeom.networks.own_code import blamed, file_and_name, run_file
from taskgeom.seeds import stream

CONTRACT = "docs/guide/networks.md says what a task returns."
NEEDED = ("inputs", "targets", "labels", "held_out")
MAX_TRIALS, MAX_TIMES, MAX_INPUTS, MAX_CLASSES = 100_000, 500, 10_000, 1000
MAX_STEPS = 2_000_000  # trials × times, whose hidden states are held at once
TIME_NAME = r"-?\d[\d.e-]*|\w[\w .-]*"  # no name that a spreadsheet would take for a formula


class Trials(NamedTuple):
    """A task, as the jobs pass it on."""

    inputs: NDArray[np.float32]  # (trials, times, inputs)
    targets: NDArray[np.int64]  # (trials,), or (trials, times) with -1 where none is asked
    held_out: NDArray[np.bool_]  # (trials,)
    times: NDArray[np.str_]  # (times,)
    columns: NDArray[np.str_]  # the labels' names
    labels: NDArray[np.int64]  # (columns, trials): levels from 0, and -1 for a missing one

    @property
    def classes(self) -> int:
        return int(self.targets.max()) + 1

    @property
    def chance(self) -> float:
        """The held-out accuracy of always giving the answer that is most often right there."""
        answers = self.targets[self.held_out]
        return float(np.bincount(answers[answers >= 0]).max() / (answers >= 0).sum())

    def table(self, factors: Sequence[str]) -> pd.DataFrame:
        """Return the levels of some labels, with a row per trial."""
        return pd.DataFrame(self.labels.T, columns=self.columns)[[*factors]]

    def save(self, path: str | Path) -> None:
        np.savez_compressed(path, **self._asdict())

    @classmethod
    def load(cls, path: str | Path) -> "Trials":
        with np.load(path) as arrays:
            return cls(**arrays)


def make_trials(task: str, seed: int, draw: int = 0) -> Trials:
    """Call ``FILE.py:function``, and refuse a result that breaks the contract.

    Each seed of the networks has its own ``draw``. If all shared one, a test across the seeds would
    take the accidents of those trials for a difference between rich and lazy networks.
    """
    file, name = file_and_name(task)
    with blamed("task", task, CONTRACT, "cannot be loaded"):
        defined = {key: value for key, value in run_file(file).items() if callable(value)}
        if name not in defined:
            raise InputError(f"the file has no function {name}. {suggestion(name, defined)[:-1]}")
    with blamed("task", task, CONTRACT, "fails"):
        returned = defined[name](stream(seed, "trials", draw))
    with blamed("task", task, CONTRACT, "returns something that cannot be read"):
        return _checked(returned)


def check_task(task: str, factors: Sequence[str], seed: int, draws: int = 1) -> Trials:
    """Also refuse a task that no seed fixes, that lacks a factor, or whose design varies."""
    trials = make_trials(task, seed)
    for draw in range(draws):
        drawn = make_trials(task, seed, draw) if draw else trials
        with blamed("task", task, CONTRACT, "fails"):
            if _design(drawn, factors) != _design(trials, factors):
                raise InputError(
                    "its times, or a factor's number of levels, differ from one seed to another. "
                    "Make them the same in every call"
                )
            for factor in factors if draw else []:
                if _method(drawn, factors, factor) != _method(trials, factors, factor):
                    raise InputError(
                        "some combinations of its factors have too few trials in some seeds, so "
                        f"{factor} would be measured in other ways from seed to seed. Give more "
                        "trials, or give each combination a fixed number of them"
                    )
    first, again = trials._asdict(), make_trials(task, seed)._asdict()
    if changed := [key for key in first if not np.array_equal(first[key], again[key])]:
        raise InputError(
            f"The task {task} gives other {changed[0]} when it is called again with the same seed. "
            "Draw all random numbers from the generator that it is given."
        )
    return trials


def _design(trials: Trials, factors: Sequence[str]) -> tuple[list[str], list[int]]:
    return trials.times.tolist(), [_count_levels(factor, trials) for factor in factors]


def _method(trials: Trials, factors: Sequence[str], factor: str) -> tuple[list[str], bool]:
    labels = trials.table(factors)
    return context_factors(labels, factor), holds_out_contexts(labels, factor)


def _count_levels(factor: str, trials: Trials) -> int:
    columns = trials.columns.tolist()
    if factor not in columns:
        raise InputError(
            f"{factor} is in experiment.factors, but not in its labels. "
            + suggestion(factor, columns)[:-1]
        )
    levels = trials.labels[columns.index(factor)]
    if levels.min() < 0:
        raise InputError(f"the factor {factor} is missing in {(levels < 0).sum()} trials")
    if not 2 <= (count := levels.max() + 1) <= min(MAX_CLASSES, len(levels) // 2):
        raise InputError(
            f"the factor {factor} has {count} levels in {len(levels)} trials. It needs 2 to "
            f"{MAX_CLASSES}, each in several trials. Cut a continuous variable into bins"
        )
    return int(count)


def _checked(returned: Any) -> Trials:
    if not isinstance(returned, Mapping):
        raise InputError(f"it must return a dict, and not a {type(returned).__name__}")
    if lacking := [key for key in NEEDED if key not in returned]:
        raise InputError(f"its dict lacks {listing(lacking)}. It has {listing(returned)}")
    if unknown := [key for key in returned if key not in (*NEEDED, "times")]:
        raise InputError(
            f"its dict has {listing(unknown)}. Its keys may only be {listing(NEEDED)} and times"
        )
    inputs = _inputs(returned["inputs"])
    trials, times, _ = inputs.shape
    targets = _targets(returned["targets"], trials, times)
    held_out = np.asarray(returned["held_out"])
    if held_out.dtype != bool or held_out.shape != (trials,):
        raise InputError(
            f"held_out must be True or False for each of the {trials} trials, and is "
            f"{held_out.dtype} of shape {held_out.shape}"
        )
    if held_out.all() or not held_out.any():
        raise InputError(f"{'every' if held_out.any() else 'no'} trial is held out. Hold out some")
    labels = pd.DataFrame(returned["labels"])
    if len(labels) != trials:
        raise InputError(f"labels has {len(labels)} rows, and inputs has {trials} trials")
    names = [str(name) for name in returned.get("times", range(1, times + 1))]
    if not len(names) == len(set(names)) == times:
        raise InputError(f"times must be {times} different names, and is {listing(names)}")
    if odd := [name for name in names if not re.fullmatch(TIME_NAME, name)]:
        raise InputError(f"the time {odd[0]!r} must be a number, or words of letters and digits")
    levels = np.array([pd.factorize(values)[0] for _, values in labels.items()])
    return Trials(inputs, targets, held_out, np.array(names), np.array(labels.columns, str), levels)


def _inputs(given: Any) -> NDArray[np.float32]:
    inputs = np.asarray(given)
    if inputs.ndim != 3 or not inputs.size or inputs.dtype.kind not in "biuf":
        raise InputError(
            f"inputs must be numbers of shape (trials, times, inputs), and is {inputs.dtype} of "
            f"shape {inputs.shape}"
        )
    too_long = inputs.shape[0] * inputs.shape[1] > MAX_STEPS
    if too_long or np.greater(inputs.shape, (MAX_TRIALS, MAX_TIMES, MAX_INPUTS)).any():
        raise InputError(
            f"inputs has the shape {inputs.shape}. The limits are {MAX_TRIALS:,} trials, "
            f"{MAX_TIMES} times, {MAX_INPUTS:,} inputs, and {MAX_STEPS:,} trials × times"
        )
    finite = (np.abs(inputs.astype(float)) <= np.finfo(np.float32).max).all(axis=(1, 2))
    if not finite.all():
        raise InputError(f"inputs has NaN or infinity, first in trial {finite.argmin()}")
    return np.ascontiguousarray(inputs, dtype=np.float32)


def _targets(given: Any, trials: int, times: int) -> NDArray[np.int64]:
    targets = np.asarray(given)
    if targets.shape not in ((trials,), (trials, times)):
        raise InputError(
            f"targets must have the shape ({trials},) or ({trials}, {times}), not {targets.shape}"
        )
    if targets.dtype.kind not in "biuf" or not np.isin(targets, range(-1, MAX_CLASSES)).all():
        raise InputError(
            f"targets must be classes, numbered from 0 to at most {MAX_CLASSES - 1}, with -1 and "
            "not NaN where no answer is asked"
        )
    targets = targets.astype(np.int64)
    if not (asked := (targets.reshape(trials, -1) >= 0).any(axis=1)).all():
        raise InputError(
            f"trial {asked.argmin()} asks for no answer, as -1 means none. Number classes from 0"
        )
    if len(np.unique(targets[targets >= 0])) < 2:
        raise InputError("targets has only one class. Give at least two")
    if times == 1 or (targets.ndim == 2 and (targets[:, 1:] < 0).all()):
        raise InputError(
            "it asks for answers only at the first time, before the recurrent weights have acted, "
            "so every scale would give the same network. Ask at a later time"
        )
    return targets
