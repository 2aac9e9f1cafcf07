"""The C-PRO task: three rules say how to answer a pair of stimuli."""

from itertools import product

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from taskgeom.cpro.recipe import DIAGONAL, Contexts

RULES = {
    "logic": ("AND", "NAND", "OR", "NOR"),
    "sensory": ("RED", "VERTICAL", "HIGH-PITCH", "CONSTANT"),
    "motor": ("LIND", "LMID", "RIND", "RMID"),
}
# A stimulus has one value of each feature. Sensory rule i asks whether feature i has value 0.
FEATURES = ("colour", "orientation", "pitch", "periodicity")
TIMEPOINTS = (
    "Rule",
    "Stim1_e",
    "Stim1_l",
    "Dly1_e",
    "Dly1_l",
    "Stim2_e",
    "Stim2_l",
    "Dly2_e",
    "Dly2_l",
    "Resp",
)
SHOWN = {"stim1": slice(1, 3), "stim2": slice(5, 7)}
NEW_CONTEXTS = "new contexts"  # in the column trials: decoding that holds out whole contexts
N_STIMULI = 2 ** len(FEATURES)
N_RULE_INPUTS = 12
N_INPUTS = N_RULE_INPUTS + 2 * len(FEATURES)
N_RESPONSES = 4
BATCH_SIZE = 128
EPOCH = 60 * N_STIMULI**2  # trials
# For each order of the stimuli, the runs of trials in a batch that have one first stimulus.
FIRST_STIMULI = {"fixed": 8, "shuffled": 8, "by_second": 16, "mixed": BATCH_SIZE}


def feature_values(stimuli: NDArray[np.int64]) -> NDArray[np.int64]:
    """Unpack stimulus numbers 0-15, shape (n,), into feature values 0 or 1, shape (n, 4)."""
    return (stimuli[:, None] >> np.arange(len(FEATURES))[::-1]) & 1


def teaching_order(held_out: Contexts = DIAGONAL) -> list[tuple[str, ...]]:
    """List the other 60 contexts, in the order in which `training_contexts` takes them up.

    Each four have every rule once, as people's practised contexts do. The first, second and third
    sixteen each have every pair of rules once.
    """
    logic, sensory, motor = zip(*sorted(held_out), strict=True)
    # Shifts by XOR along a line in the field of four elements make a Latin square.
    shifts = [(s, m ^ square) for square in (1, 2, 3, 0) for s, m in enumerate((0, 2, 3, 1))]
    return [(logic[i], sensory[i ^ s], motor[i ^ m]) for s, m in shifts if s or m for i in range(4)]


def make_trials(held_out: Contexts = DIAGONAL, training_contexts: int = 60) -> pd.DataFrame:
    """List the 16,384 trials in the paper's training order: logic, sensory, motor, stimuli.

    ``contingency`` is the truth of the logic rule, and ``closure`` says whether the first stimulus
    settles it. ``response`` indexes the motor rules. ``split`` is test in the held-out contexts,
    train in the first ``training_contexts`` of `teaching_order`, and unused in the rest.
    """
    levels = [range(len(rules)) for rules in RULES.values()] + [range(N_STIMULI)] * 2
    logic, sensory, motor, stim1, stim2 = np.array(list(product(*levels))).T
    trial = np.arange(len(logic))
    first = feature_values(stim1)[trial, sensory] == 0
    second = feature_values(stim2)[trial, sensory] == 0
    operation = np.array(RULES["logic"])[logic]
    needs_both = np.isin(operation, ["AND", "NAND"])
    negated = np.isin(operation, ["NAND", "NOR"])
    contingency = np.where(needs_both, first & second, first | second) ^ negated
    splits = dict.fromkeys(teaching_order(held_out)[:training_contexts], "train")
    splits |= dict.fromkeys(held_out, "test")
    split = np.array([splits.get(rules, "unused") for rules in product(*RULES.values())])
    return pd.DataFrame(
        {
            "context": trial // N_STIMULI**2,
            "logic": operation,
            "sensory": np.array(RULES["sensory"])[sensory],
            "motor": np.array(RULES["motor"])[motor],
            "stimulus": trial % N_STIMULI**2,
            "stim1": stim1,
            "stim2": stim2,
            "contingency": contingency,
            # A false rule calls for the other finger of the same hand.
            "response": np.where(contingency, motor, motor ^ 1),
            "closure": first != needs_both,
            "split": split[trial // N_STIMULI**2],
        }
    )


def encode(trials: pd.DataFrame, context: str = "throughout") -> NDArray[np.float32]:
    """Return the network's inputs, shape (trials, 10 timepoints, 20 inputs).

    The sensory, logic and motor rules come first, one-hot. They are on ``throughout``, or at the
    ``first`` timepoint alone. Both stimuli use the remaining eight inputs, two per feature.
    """
    inputs = np.zeros((len(trials), len(TIMEPOINTS), N_INPUTS), dtype=np.float32)
    rules = [trials[[name]].to_numpy() == RULES[name] for name in ("sensory", "logic", "motor")]
    inputs[:, : 1 if context == "first" else None, :N_RULE_INPUTS] = np.hstack(rules)[:, None]
    for column, timepoints in SHOWN.items():
        one_hot = np.eye(2)[feature_values(trials[column].to_numpy())]
        inputs[:, timepoints, N_RULE_INPUTS:] = one_hot.reshape(len(trials), 1, -1)
    return inputs


def examples(
    trials: pd.DataFrame, context: str = "throughout"
) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """Return some trials' inputs, as from `encode`, and their right responses (trials,)."""
    return encode(trials, context), trials["response"].to_numpy(copy=True)


def training_batches(order: str, rng: np.random.Generator) -> NDArray[np.int64]:
    """Deal the trials of 60 contexts into one epoch's batches: trial numbers (120, 128).

    Each context fills two consecutive batches. In the ``fixed`` order, one has 8 first by 16 second
    stimuli, and ``by_second`` it has 16 by 8. ``shuffled`` draws the 8 first stimuli at random, and
    ``mixed`` all 128 pairs.
    """
    trials = np.arange(EPOCH).reshape(-1, N_STIMULI, N_STIMULI)
    if order == "by_second":
        trials = np.stack(np.split(trials, 2, axis=2), axis=1)
    elif order == "shuffled":
        firsts = rng.random(trials.shape[:2]).argsort(axis=1)
        trials = np.take_along_axis(trials, firsts[:, :, None], axis=1)
    elif order == "mixed":
        trials = rng.permuted(trials.reshape(len(trials), -1), axis=1)
    return trials.reshape(-1, BATCH_SIZE)


def histories(order: str = "fixed") -> tuple[int, ...]:
    """Count, at each timepoint, the runs of a batch's trials that have seen the same inputs."""
    return (1, *[FIRST_STIMULI[order]] * 4, *[BATCH_SIZE] * 5)


def best_accuracies(trials: pd.DataFrame) -> pd.DataFrame:
    """Return ``feature trials timepoint value``: the most that the inputs so far allow (0-1)."""
    closure, rows = trials["closure"], []
    subsets = {"all": trials, "closure": trials[closure], "integration": trials[~closure]}
    for feature, (name, subset), time in product(
        ("response", "contingency"), subsets.items(), range(len(TIMEPOINTS))
    ):
        known = ["context", *(stimulus for stimulus, shown in SHOWN.items() if time >= shown.start)]
        likeliest = subset.groupby([*known, feature]).size().groupby(known).max()
        rows.append((feature, name, TIMEPOINTS[time], likeliest.sum() / len(subset)))
    return pd.DataFrame(rows, columns=["feature", "trials", "timepoint", "value"])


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


def new_contexts_apart(table: pd.DataFrame) -> pd.DataFrame:
    """Make the decoding in NEW_CONTEXTS a feature of its own, with the usual kinds of trial."""
    new = table["trials"].str.startswith(NEW_CONTEXTS)
    trials = table["trials"].str.removeprefix(f"{NEW_CONTEXTS}, ").replace(NEW_CONTEXTS, "all")
    return table.assign(
        feature=table["feature"].mask(new, f"stimulus in {NEW_CONTEXTS}"), trials=trials
    )
