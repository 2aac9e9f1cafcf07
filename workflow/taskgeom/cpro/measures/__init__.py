"""Measures of one network's hidden states, a module each.

Each has ``measure(states, trials, analysis, rng)``. ``states`` is (timepoints, trials, units), and
the result has a ``value`` per ``feature``, subset of ``trials`` and ``timepoint``.
"""
