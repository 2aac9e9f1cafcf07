"""How alike the task's own inputs and outputs are: the ground truth beside the networks' codes."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from taskgeom.cpro.task import N_RESPONSES, N_RULE_INPUTS, SHOWN, encode


def task_similarity(trials: pd.DataFrame) -> pd.DataFrame:
    """Return ``feature row column cosine`` for all pairs of stimuli, contexts and responses."""
    stimuli = encode(trials.drop_duplicates("stimulus"))[:, :, N_RULE_INPUTS:]
    vectors: dict[str, NDArray[np.floating]] = {
        "stimulus": np.hstack([stimuli[:, shown.start] for shown in SHOWN.values()]),
        "context": encode(trials.drop_duplicates("context"))[:, 0, :N_RULE_INPUTS],
        "response": np.eye(N_RESPONSES),
    }
    tables = []
    for feature, codes in vectors.items():
        unit = codes / np.linalg.norm(codes.astype(np.float64), axis=1, keepdims=True)
        row, column = np.indices((len(unit), len(unit))).reshape(2, -1)
        cosine = (unit @ unit.T).ravel()
        tables.append(
            pd.DataFrame({"feature": feature, "row": row, "column": column, "cosine": cosine})
        )
    return pd.concat(tables)
