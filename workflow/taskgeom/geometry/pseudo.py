"""Pseudo-populations: neurons that were recorded apart, joined by their trials' conditions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from taskgeom.geometry.balance import combine, sample_quotas
from taskgeom.geometry.dataset import Dataset, Design, Labels, Patterns
from taskgeom.geometry.folds import draw_from_folds


@dataclass(frozen=True)
class Sessions:
    """The real trials of some sessions, each of which has at least ``folds`` in every cell.

    Args:
        patterns: Per session, (trials, neurons) or (times, trials, neurons).
        design: The labels of all sessions' trials, one session after another.
        folds: How many.
        stretches: Each real trial's fold, if the folds are stretches of time. Each then has every
            cell. Without them, each draw deals the trials into folds at random.
        scales: What multiplies the pseudo-trials, if anything.
    """

    patterns: Sequence[Patterns]
    design: Design
    folds: int
    stretches: Labels | None = None
    scales: Patterns | None = None

    @cached_property
    def session(self) -> Labels:
        """Each real trial's session."""
        return np.repeat(np.arange(len(self.patterns)), [part.shape[-2] for part in self.patterns])

    @cached_property
    def _layout(self) -> tuple[Labels, Labels, Labels]:
        """The cell, the fold and the place within those of each pseudo-trial."""
        cells = np.unique(self.design.cells)
        piles = self.session * (cells.max() + 1) + self.design.cells
        _, counts = np.unique(piles, return_counts=True)
        # So many pseudo-trials use about all the real trials of a typical session.
        places = int(np.ceil(np.median(counts) / self.folds))
        cell, fold, place = np.indices((len(cells), self.folds, places)).reshape(3, -1)
        return cells[cell], fold, place

    @property
    def trials(self) -> int:
        """The number of pseudo-trials."""
        return len(self._layout[0])

    @cached_property
    def _flat(self) -> tuple[Patterns, Labels, Labels, Labels]:
        """All values (times, values), each trial's start there, each neuron's session and step."""
        sizes = np.array([recording.shape[-1] for recording in self.patterns])
        values = np.concatenate(
            [recording.reshape(*recording.shape[:-2], -1) for recording in self.patterns], axis=-1
        )
        starts = np.append(0, sizes[self.session].cumsum()[:-1])
        steps = np.concatenate([np.arange(size) for size in sizes])
        sessions = np.repeat(np.arange(len(sizes)), sizes)
        return values, starts, sessions, steps

    def of_neurons(self, chosen: Labels) -> "Sessions":
        """Keep some neurons, by their rising numbers among all. Every session keeps its trials."""
        _, _, session, step = self._flat
        patterns = [
            part[..., step[chosen[session[chosen] == at]]] for at, part in enumerate(self.patterns)
        ]
        return replace(
            self,
            patterns=patterns,
            scales=None if self.scales is None else self.scales[..., chosen],
        )

    def neuron_by_neuron(self, in_first: NDArray[np.bool_], rng: np.random.Generator) -> "Sessions":
        """Make each neuron a session, and give two sets of them equally many trials on the whole.

        The set whose median neuron has more loses a random share of each cell's, in each stretch.
        """
        _, _, session, step = self._flat
        counts, piles = np.bincount(self.session)[session], combine(self.strata, self.design.cells)
        medians = np.where(in_first, np.median(counts[in_first]), np.median(counts[~in_first]))
        least, patterns, kept = self.folds if self.stretches is None else 1, [], []
        for at, neuron, share in zip(session, step, medians.min() / medians, strict=True):
            rows = np.flatnonzero(self.session == at)
            pile = np.unique(piles[rows], return_inverse=True)[1]
            quotas = np.rint(share * np.bincount(pile)).astype(int).clip(least)
            chosen = sample_quotas(pile[None], quotas[None], 1, rng)[0, 0]
            patterns.append(self.patterns[at][..., [neuron]][..., chosen, :])
            kept.append(rows[chosen])
        trials = np.concatenate(kept)
        stretches = None if self.stretches is None else self.stretches[trials]
        return Sessions(patterns, self.design.where(trials), self.folds, stretches)

    def each(self) -> Iterator[Dataset]:
        """Yield each session's real trials, with a layer per time."""
        for number, recording in enumerate(self.patterns):
            design = self.design.where(self.session == number)
            yield Dataset(recording, design, np.zeros(recording.shape[-2], dtype=np.int64))

    @cached_property
    def _design(self) -> Design:
        """That of the pseudo-trials."""
        occurring, first_trials = np.unique(self.design.cells, return_index=True)
        return self.design.where(first_trials[np.searchsorted(occurring, self._layout[0])])

    @cached_property
    def strata(self) -> Labels:
        """Number the sets of real trials among which labels can be shuffled."""
        return (
            self.session if self.stretches is None else self.session * self.folds + self.stretches
        )

    def draw(self, rng: np.random.Generator, codes: Labels | None = None) -> Dataset:
        """Build pseudo-trials, from the true labels or from other ``codes`` (factors, trials).

        Each session's real trials of a cell are first dealt into the folds. A pseudo-trial then
        takes one real trial of its cell and fold from every session. So no real trial is in two
        folds, and neurons that were recorded together stay together.
        """
        shape, (cell, fold, place) = self.design.shape, self._layout
        cells = self.design.cells if codes is None else np.ravel_multi_index(tuple(codes), shape)
        sessions = np.arange(len(self.patterns))[:, None]
        # A pile holds one cell's trials in one stratum. Only a shuffle of unequal blocks can leave
        # it too few for its folds.
        piles = self.strata * np.prod(shape) + cells
        if self.stretches is None:
            wanted = sessions * np.prod(shape) + cell
            trials = draw_from_folds(piles, self.folds, rng, label=wanted, fold=fold, place=place)
        else:
            wanted = (sessions * self.folds + fold) * np.prod(shape) + cell
            trials = draw_from_folds(piles, 1, rng, label=wanted, fold=0 * fold, place=place)
        values, starts, session, step = self._flat
        patterns = values.take(starts[trials].T[:, session] + step, axis=-1)
        patterns = patterns if self.scales is None else patterns * self.scales
        return Dataset(patterns, self._design, fold)
