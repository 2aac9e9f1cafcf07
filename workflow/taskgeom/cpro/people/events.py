"""People's C-PRO trials, from BIDS events in the form of OpenNeuro's ds003701."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from taskgeom.cpro.task import RULES, make_trials
from taskgeom.errors import InputError
from taskgeom.io.files import require_data, stamps
from taskgeom.io.tables import column, numbers, read_user_table

log = logging.getLogger(__name__)

# The log's words for each of RULES, in their order, and for a stimulus feature's values 0 and 1.
RULE_WORDS = {
    "logic": ("both", "not both", "either", "neither"),
    "sensory": ("red", "vertical", "hi pitch", "constant"),
    "motor": ("left index", "left middle", "right index", "right middle"),
}
FEATURE_WORDS = {
    "color": ("red", "blue"),
    "orientation": ("vertical", "horizontal"),
    "pitch": ("high", "low"),
    "continuity": ("constant", "alarm"),
}
WORDS = {
    **{f"{domain}_rule": words for domain, words in RULE_WORDS.items()},
    **{f"stimulus{n}_{name}": words for n in (1, 2) for name, words in FEATURE_WORDS.items()},
    "motor_response": (*(f"{finger} finger" for finger in RULE_WORDS["motor"]), "no response"),
    "task_novelty": ("prac", "novel"),
}


def find_events(folder: Path) -> list[Path]:
    """List the events of a BIDS dataset's C-PRO runs, each participant's in their order."""
    files = sorted(folder.glob("sub-*/**/sub-*_task-cpro_*events.tsv"), key=_in_order)
    if not files:
        archives = [file.name for kind in ("*.zip", "*.tar*") for file in folder.glob(kind)]
        fix = f"Unpack {archives[0]} there" if archives else "Give the folder that holds sub-*"
        raise InputError(
            f"people.data: {folder} has no sub-*/.../sub-*_task-cpro_*events.tsv. {fix}, or "
            "set it to published."
        )
    return files


def _in_order(file: Path) -> str:
    """Put run-2 before run-10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(9), file.name)


def read_people(files: Sequence[Path]) -> pd.DataFrame:
    """Return a row per trial: `make_trials`' columns, and what the person did.

    ``chosen`` indexes the motor rules, and is missing without a response. ``time`` is in ms.
    ``new`` marks a context that was not practised, in the first run that has it. ``logged`` is the
    experiment's own score.
    """
    runs = {
        (file.name.split("_")[0].removeprefix("sub-"), number): _read_run(file)
        for number, file in enumerate(files)
    }
    trials = pd.concat(runs, names=["subject", "run"]).reset_index(["subject", "run"])
    if trials.empty:
        raise InputError(f"{files[0]} and the other events have no trial that can be read.")
    trials = trials.merge(make_trials().drop(columns="split"), how="left")
    first = trials["run"] == trials.groupby(["subject", "context"])["run"].transform("min")
    run = trials.groupby("subject")["run"].rank(method="dense").astype(int)
    return trials.assign(run=run, new=first & ~trials["practised"])


def _read_run(file: Path) -> pd.DataFrame:
    events = read_user_table(file, WORDS)
    events = events[column(events, "task_event", file).str.lower() == "trial"]
    codes = pd.DataFrame(
        {name: [_code(text, name) for text in column(events, name, file)] for name in WORDS},
        events.index,
        dtype=int,
    )
    for line, row in codes[(codes < 0).any(axis=1)].iterrows():
        name = str(row.idxmin())
        fault = f"{name} is none of {', '.join(WORDS[name])}"
        log.warning("%s, line %s: %s. The trial is left out.", file, line, fault)
    codes = codes[(codes >= 0).all(axis=1)]
    if codes.empty:
        log.warning("%s has no row whose task_event is trial, and that can be read.", file)
    bits = 2 ** np.arange(len(FEATURE_WORDS))[::-1]
    answered = codes["motor_response"] < len(RULES["motor"])
    return pd.DataFrame(
        {
            **{name: np.array(rules)[codes[f"{name}_rule"]] for name, rules in RULES.items()},
            **{f"stim{n}": codes.filter(like=f"stimulus{n}_") @ bits for n in (1, 2)},
            "practised": codes["task_novelty"] == 0,
            "chosen": codes["motor_response"].where(answered),
            "time": numbers(events, "rt_in_ms", file).loc[codes.index].where(answered),
            "logged": column(events, "performance", file).loc[codes.index],
        }
    )


def _code(text: object, name: str) -> int:
    """Return a word's place among its column's, or -1. The log pads words with asterisks."""
    word = " ".join(re.findall(r"[^*_ ]+", str(text).lower()))
    return WORDS[name].index(word) if word in WORDS[name] else -1


def events_stamp(data: str) -> str:
    """Digest the events that the setting ``people.data`` names. Published ones never change."""
    require_data("people", data, "the events of OpenNeuro's ds003701")
    return "" if data == "published" else stamps(find_events(Path(data)))
