"""The labels of the ROIs, and their footnotes."""

import numpy as np
import pandas as pd

PLANTED = {"factorised": "F", "compressed": "C", "nonlinear": "N", "none": "–"}


def analysed(rois: pd.DataFrame) -> pd.DataFrame:
    """Drop the notes on masks that the analyses did not use."""
    return rois.assign(note=rois["note"].where(rois["applied"]))


def roi_labels(rois: pd.DataFrame) -> dict[str, str]:
    """Return each ROI's label, with a dagger for a note, and the mark of any planted code."""
    marks = rois["planted"].map({name: f"\n({mark})" for name, mark in PLANTED.items()}).fillna("")
    labels = rois["roi"] + np.where(rois["note"].isna(), "", "†") + marks.astype(str)
    return dict(zip(rois["roi"], labels, strict=True))


def footnotes(rois: pd.DataFrame) -> str:
    """Return what explains the daggers and marks of `roi_labels`."""
    notes = [f" †{row.roi} is {row.note}." for row in rois.dropna(subset="note").itertuples()]
    key = ", ".join(f"({mark}) {name}" for name, mark in PLANTED.items())
    return "".join(notes) + (f" The planted code: {key}." if rois["planted"].notna().any() else "")
