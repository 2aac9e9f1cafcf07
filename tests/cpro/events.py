"""Events in the form of ds003701, of a person who answers by a rule of thumb."""

from itertools import product

import numpy as np
import pandas as pd

LOGIC = {"**BOTH**": [2], "NOT*BOTH": [0, 1], "*EITHER*": [1, 2], "NEITHER*": [0]}
SENSORY = {
    "**RED***": ("color", "red", "blue"),
    "VERTICAL": ("orientation", "vertical", "horizontal"),
    "HI*PITCH": ("pitch", "high", "low"),
    "CONSTANT": ("continuity", "constant", "alarm"),
}
MOTOR = ["*LEFT*INDEX*", "LEFT*MIDDLE*", "RIGHT*INDEX*", "RIGHT*MIDDLE"]
FINGERS = [
    f"{hand}_{finger}_finger" for hand in ("left", "right") for finger in ("index", "middle")
]


def make_events(seed):
    """Closure saves 400 ms. Under NOT BOTH, the right hand errs, and a quarter of that is hands."""
    rng, rows = np.random.default_rng(seed), [{"task_event": "encoding"}]
    for logic, sensory, motor, *has in product(LOGIC, SENSORY, range(4), (0, 1), (0, 1)):
        row = {"task_event": "trial", "logic_rule": logic, "sensory_rule": sensory}
        for n, (rule, (feature, *values)) in product((0, 1), SENSORY.items()):
            value = 1 - has[n] if rule == sensory else rng.integers(2)
            row[f"stimulus{n + 1}_{feature}"] = values[value]
        right = motor if sum(has) in LOGIC[logic] else motor ^ 1
        settled = (has[0] in LOGIC[logic]) == (has[0] + 1 in LOGIC[logic])
        slip = 0
        if logic == "NOT*BOTH" and motor > 1:
            slip = 2 if sensory == "CONSTANT" else 1
        practised = motor == 0 and [*LOGIC].index(logic) == [*SENSORY].index(sensory) != 1
        row |= {"motor_rule": MOTOR[motor], "motor_response": FINGERS[right ^ slip]}
        row |= {"performance": ["Correct", "Wrong", "Wrong Hand"][slip]}
        row |= {"task_novelty": "Prac" if practised else "Novel"}
        rows.append(row | {"rt_in_ms": 1900 - 400 * settled + 10 * seed})
    return pd.DataFrame(rows)


def write_events(folder, subjects=3):
    for n in range(subjects):
        file = folder / f"sub-0{n}/ses-01/func/sub-0{n}_ses-01_task-cpro_run-01_events.tsv"
        file.parent.mkdir(parents=True)
        make_events(n).to_csv(file, sep="\t", index=False, na_rep="n/a")
    return folder
