"""People beside networks. The same functions score both, from a table of what they did."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from taskgeom.cpro.task import RULES
from taskgeom.regimes.population import REGIMES
from taskgeom.stats.correlation import rank_correlation
from taskgeom.stats.group import describe, with_interval

COLUMNS = ["measure", "part", "value"]
LOGIC = list(RULES["logic"])
EASIEST_FIRST = ["AND", "OR", "NOR", "NAND"]  # for the 96 people of Ito et al. (2017)

Row = tuple[str, str, float]


def outcomes(trials: pd.DataFrame) -> pd.Series:
    """Score the ``chosen`` finger against the right ``response``, in the experiment's words."""
    chosen, right = trials["chosen"], trials["response"]
    cases = {"No Response": chosen.isna(), "Correct": chosen == right}
    cases["Wrong"] = chosen // 2 == right // 2
    return pd.Series(np.select([*cases.values()], [*cases], "Wrong Hand"), trials.index)


def score(trials: pd.DataFrame) -> pd.DataFrame:
    """Return COLUMNS for one person or network.

    ``trials`` has `make_trials`' columns, the finger that was ``chosen``, the ``time`` that this
    took, and whether the context was ``new``. docs/findings/people.md defines the measures.
    """
    trials = trials.assign(outcome=outcomes(trials))
    trials["correct"] = trials["outcome"] == "Correct"
    correct, new = trials[trials["correct"]], trials[trials["new"]]
    # Within a logic rule, all closure trials have one answer, and a bias towards it saves time.
    closes_on = correct["logic"].isin(["NAND", "OR"])
    errors = new["outcome"][new["outcome"].str.startswith("Wrong")]
    rows = [
        *_benefit("benefit", correct),
        *_benefit("benefit_same_answer", correct[correct["contingency"] == closes_on]),
        *difficulty("accuracy", new.groupby("logic")["correct"].mean()),
        ("accuracy", "all", new["correct"].mean()),
        ("wrong_hand", "all", (errors == "Wrong Hand").mean()),
    ]
    return pd.DataFrame(rows, columns=COLUMNS)


def _benefit(measure: str, trials: pd.DataFrame) -> Iterator[Row]:
    """Yield how much sooner closure trials are decided than integration trials."""

    def sooner(chosen: pd.DataFrame) -> float:
        time, closure = chosen["time"], chosen["closure"]
        return float(time[~closure].mean() - time[closure].mean())

    within = {logic: sooner(trials[trials["logic"] == logic]) for logic in LOGIC}
    yield from ((measure, logic, value) for logic, value in within.items())
    yield measure, "mean", pd.Series(within).mean(skipna=False)
    yield measure, "all", sooner(trials)


def difficulty(measure: str, accuracy: pd.Series) -> Iterator[Row]:
    """Yield the accuracy under each logic rule, and how well it follows people's order."""
    accuracy = accuracy.reindex(LOGIC)
    yield from ((measure, logic, accuracy[logic]) for logic in LOGIC)
    yield measure, "AND - NAND", accuracy["AND"] - accuracy["NAND"]
    ease = -np.arange(len(LOGIC))
    yield measure, "order", rank_correlation(ease, accuracy[EASIEST_FIRST], "kendall")[0]


def score_people(trials: pd.DataFrame) -> pd.DataFrame:
    """Return ``subject`` and COLUMNS. ``agreement`` is the share of trials scored as logged."""
    tables = {}
    for subject, played in trials.groupby("subject"):
        practised = played.loc[played["practised"], "context"].nunique()
        table = score(played)
        on_new = table.query("measure == 'accuracy' and part == 'all'")["value"].item()
        table.loc[len(table)] = "practice", str(practised), on_new
        table.loc[len(table)] = "agreement", "all", (outcomes(played) == played["logged"]).mean()
        tables[subject] = table
    return pd.concat(tables, names=["subject"]).reset_index(0)


def with_networks(
    people: pd.DataFrame, networks: pd.DataFrame, practice: Mapping[int, pd.DataFrame]
) -> pd.DataFrame:
    """Return ``who individual`` and COLUMNS. ``practice`` has accuracies by training contexts."""
    held_out = [
        accuracy.query("split == 'test'").assign(measure="practice", part=str(contexts))
        for contexts, accuracy in practice.items()
    ]
    networks = pd.concat([networks, pd.concat(held_out).rename(columns={"accuracy": "value"})])
    networks = networks[networks["regime"].isin(REGIMES)]
    tables = [
        people.assign(who="people", individual=people["subject"]),
        networks.assign(who=networks["regime"], individual=networks["seed"]),
    ]
    return pd.concat(tables, ignore_index=True)[["who", "individual", *COLUMNS]]


def summarise(individuals: pd.DataFrame, protocol: str) -> pd.DataFrame:
    """Average over people or seeds, with a 95% interval. ``protocol`` is the networks'."""
    table = with_interval(describe(individuals, ["who", "measure", "part"]))
    return table.assign(protocol=np.where(table["who"] == "people", "full", protocol))
