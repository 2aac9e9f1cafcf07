"""Group statistics of the participants' geometry."""

import logging
from pathlib import Path

import pandas as pd

from taskgeom.analysis.contrasts import compare_tables, require_same_levels, without_scarce_values
from taskgeom.analysis.measures import not_comparable
from taskgeom.errors import InputError, listing
from taskgeom.imaging.bids import same_label
from taskgeom.io.matching import matched
from taskgeom.io.tables import as_numbers, column, escape, find_column, numbers, read_user_table
from taskgeom.stats.correlation import correlate
from taskgeom.stats.effects import prevalence
from taskgeom.stats.group import describe, fdr, with_interval

log = logging.getLogger(__name__)

KEYS = ["roi", "measure", "target"]
ID_COLUMNS = ("participant_id", "subject")
MAX_SCORES = 20


def per_participant(masks: pd.DataFrame) -> pd.DataFrame:
    """Average an ROI's ``masks``, one or two. ``p`` is for an effect in either, by Bonferroni."""
    by_roi = masks.groupby(
        [*masks.columns.intersection(["condition"]), "subject", *KEYS], sort=False
    )
    p = (by_roi["p"].min() * by_roi["p"].count()).clip(upper=1)
    averaged = [name for name in ("value", "chance", "statistic") if name in masks]
    return by_roi[averaged].mean().assign(p=p, masks=by_roi.size()).reset_index()


def group_tests(participants: pd.DataFrame) -> pd.DataFrame:
    """Test each value against the participant's own chance level. ``q`` is over the ROIs.

    The columns of `prevalence` follow, which need each participant's own p.
    """
    require_same_levels(participants, KEYS, "subject", "Choose the levels with bids.where.")
    measured = participants.filter(["value", "statistic"]).notna().any(axis=1)
    known = participants.assign(chance=participants["chance"].where(measured))
    table = describe(without_scarce_values(known, KEYS), KEYS).assign(
        chance=describe(known, KEYS, "chance")["mean"]
    )
    table = table.merge(compare_tables(known, by="roi")[[*KEYS, "t", "p", "q"]], how="left")
    shares = pd.DataFrame(prevalence(p) for _, p in known.groupby(KEYS, sort=False)["p"])
    return with_interval(table.join(shares))


def contrasts(
    participants: pd.DataFrame, conditions: pd.DataFrame | None, groups: pd.Series | None
) -> pd.DataFrame:
    """Compare the ROIs, and any models, ``conditions`` and ``groups``, the last by subject."""
    given = {"roi": participants, "condition": conditions}
    if groups is not None:
        given["group"] = participants.assign(group=participants["subject"].map(groups)).dropna(
            subset="group"
        )
    tables = [
        compare_tables(table, name, by="roi").assign(between=name)
        for name, table in given.items()
        if table is not None and (name != "roi" or table["roi"].nunique() > 1)
    ]
    if (models := participants[participants["measure"] == "rsa"])["target"].nunique() > 1:
        tables.append(compare_tables(models, "target", by="roi").assign(between="model"))
    columns = ["between", *KEYS, "first", "second", "mean", "low", "high", "n", "t", "p", "q"]
    return pd.concat(tables or [pd.DataFrame()]).reindex(columns=columns)


def read_groups(path: Path, name: str, subjects: list[str]) -> pd.Series:
    """Return a column of a table with a row per participant, indexed by ``subjects``."""
    table, rows = _by_subject(path, subjects)
    groups = column(table, name, path).loc[[*rows.values()]].set_axis([*rows])
    return matched(groups, f"{path}: {name}").map(escape)


def _by_subject(path: Path, subjects: list[str]) -> tuple[pd.DataFrame, dict[str, int]]:
    """Return a table without its column of participants, and the line of each subject."""
    table = read_user_table(path, ID_COLUMNS)
    key = next(filter(None, (find_column(table, name) for name in ID_COLUMNS)), ID_COLUMNS[0])
    labels = column(table, key, path).dropna().str.removeprefix("sub-")
    lines = {
        subject: [line for line, label in labels.items() if same_label(label, subject)]
        for subject in subjects
    }
    if twice := [subject for subject, found in lines.items() if len(found) > 1]:
        raise InputError(f"{path} has several rows for sub-{twice[0]}. Give one per participant.")
    if absent := [subject for subject, found in lines.items() if not found]:
        if len(absent) == len(subjects):
            raise InputError(f"{path} has none of sub-{listing(subjects, 3)}. Correct its {key}.")
        log.warning("%s has no row for sub-%s.", path, listing(absent))
    return table.drop(columns=key), {subject: found[0] for subject, found in lines.items() if found}


def read_scores(path: Path, subjects: list[str]) -> pd.DataFrame:
    """Return the numeric columns of a table with a row per participant, indexed by ``subjects``."""
    table, rows = _by_subject(path, subjects)
    # A column of mostly numbers is a score, and any other entry in it is a slip, or an age of 89+.
    names = [
        name
        for name in table.columns
        if 2 * as_numbers(column(table, name, path)).count() > table[name].count()
    ]
    if not 1 <= len(names) <= MAX_SCORES:
        raise InputError(
            f"{path} has {len(names)} columns of numbers. Give from 1 to {MAX_SCORES}."
        )
    for name in names:
        if (odd := as_numbers(table[name]).isna() & table[name].notna()).any():
            line = odd.idxmax()
            log.warning(
                "%s, line %d: %s is %r, which is not a number and counts as missing.",
                *(path, line, name, table[name][line]),
            )
            table[name] = table[name].mask(odd)
    scores = pd.DataFrame({name: numbers(table, name, path) for name in names})
    return scores.loc[list(rows.values())].set_axis(list(rows))


def score_correlations(participants: pd.DataFrame, scores: pd.DataFrame) -> pd.DataFrame:
    """Correlate each measure with each score across participants. ``q`` is over the ROIs.

    The dimensionality of the trials gets no p, as it follows each participant's noise and ROI.
    """
    # These rows repeat shattering's.
    participants = participants[participants["measure"] != "surrogate"]
    participants = without_scarce_values(participants, KEYS)
    table = pd.DataFrame(
        {**dict(zip(KEYS, key, strict=True)), "score": name, **correlate(rows["value"], values)}
        for key, rows in participants.set_index("subject").groupby(KEYS, sort=False)
        for name, values in scores.items()
    )
    table["p"] = table["p"].mask(table["measure"].isin(not_comparable()))
    return table.assign(q=table.groupby([*KEYS[1:], "score"])["p"].transform(fdr))
