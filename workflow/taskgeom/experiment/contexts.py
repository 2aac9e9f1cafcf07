"""The contexts in which each factor of a task is measured."""

import pandas as pd


def context_factors(labels: pd.DataFrame, factor: str) -> list[str]:
    """Name the other factors whose combinations are the contexts of this one.

    They are taken up in turn. One is passed over unless each of the two varies while the other is
    fixed, which a response does not once the rule and the stimulus are known.
    """
    others: list[str] = []
    for other in labels.columns.drop(factor):
        pairs = (factor, other), (other, factor)
        if all(labels.groupby([*others, one])[two].nunique().min() > 1 for one, two in pairs):
            others.append(other)
    return others


def holds_out_contexts(labels: pd.DataFrame, factor: str) -> bool:
    """Say whether decoding must hold out whole contexts, since some cell has only one trial."""
    others = context_factors(labels, factor)
    return bool(others and labels.groupby([factor, *others]).size().min() == 1)
