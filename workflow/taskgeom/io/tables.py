"""Users' tables, as editors and spreadsheets save them. Every cell is read as text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd
from charset_normalizer import from_bytes

from taskgeom.errors import InputError, suggestion
from taskgeom.io.files import require_file

MAX_MEGABYTES = 500
DELIMITERS = "\t;, "  # in order of trust: a comma may be a decimal mark between tabs
BLANK = " \t\N{NO-BREAK SPACE}\N{ZERO WIDTH SPACE}\N{ZERO WIDTH NO-BREAK SPACE}"
SAMPLE = 50  # lines that decide the delimiter

MISSING = ("", "n/a", "N/A", "NA", "NaN", "nan", "#N/A")
MAX_ROWS = 1_000_000
FORMULA = "=+-@\t\r"  # a spreadsheet computes a cell that starts with one of these
NUMBER = r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?"
THOUSANDS = r"-?[1-9]\d{0,2},\d{3}"  # or a number with three decimals


def read_text(path: Path) -> str:
    """Decode UTF-8, UTF-16 or Windows' Western encoding."""
    require_file(path, MAX_MEGABYTES)
    data = path.read_bytes()
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
        raise InputError(f"{path} is a workbook or an archive. Save its table as CSV or TSV.")
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10).best()
    if match is None or "\0" in str(match):
        raise InputError(f"{path} is not text. Save it as CSV or TSV, in UTF-8.")
    return str(match)


def read_rows(path: Path, numeric: bool = False) -> Iterator[tuple[int, list[str]]]:
    """Yield the line number and the trimmed fields of each row that has any content.

    In a CSV or TSV file, spaces part only ``numeric`` fields.
    """
    lines = io.StringIO(read_text(path), newline=None).readlines()
    sample = [line for line in lines[: 20 * SAMPLE] if line.strip()][:SAMPLE]
    delimiter = _delimiter(sample, spaces=path.suffix.lower() not in (".csv", ".tsv") or numeric)
    rows = _parse(lines, delimiter)
    try:
        for number, row in rows:
            fields = [field.strip(BLANK + "\n") for field in row]
            if any(fields) and not (number == 1 and fields[0].startswith("sep=")):
                yield number, fields
    except csv.Error as error:
        raise InputError(
            f"{path}: a quotation mark is not closed ({error}). Close or remove it."
        ) from None


def _parse(lines: list[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    if delimiter == " ":
        lines = [line.strip() for line in lines]
    # A lenient reader allows spaces after a quoted field. The last line shows an unclosed quote.
    reader = csv.reader([*lines, "\0"], delimiter=delimiter, skipinitialspace=True)
    start = 1
    for row in reader:
        if row == ["\0"]:
            return
        swallowed = delimiter == "\t" and any("\t" in field and "\n" in field for field in row)
        if swallowed or (row and row[-1].endswith("\0")):
            raise csv.Error(f"from line {start}")
        yield start, row
        start = reader.line_num + 1


def _delimiter(lines: list[str], spaces: bool) -> str:
    """Take the first delimiter that most lines have outside quotation marks."""
    bare = [re.sub(r'"[^"]*"', "x", line).strip(" \n") for line in lines]
    for delimiter in DELIMITERS if spaces else DELIMITERS.strip(" "):
        having = [at for at, line in enumerate(bare) if delimiter in line]
        if 2 * len(having) > len(bare):
            # Under a header that commas part, a semicolon belongs to a value.
            above, first = bare[having[0] - 1] if having[0] else "", bare[having[0]]
            under_commas = delimiter == ";" and above.count(",") == first.count(",") > 0
            return (
                ","
                if under_commas and all("," in line for line in bare[having[0] :])
                else delimiter
            )
    return "\t"


def read_user_table(path: Path, wanted: Iterable[str] = (), unnamed: bool = False) -> pd.DataFrame:
    """Read a table, indexed by line. Rows above the one that names ``wanted`` are a title.

    Columns without a heading are left out, but with ``unnamed`` not the first.
    """
    rows = []
    for number, fields in read_rows(path):
        rows.append((number, [unescape(field) for field in fields]))
        if len(rows) > MAX_ROWS:
            raise InputError(f"{path} is over the limit of {MAX_ROWS:,} rows. Give fewer.")
    if not rows:
        raise InputError(f"{path} holds no table. Save it again.")
    names = {name.lower() for name in wanted}
    # The first row with the most wanted names. Without any, the first with the most fields.
    scores = [
        (len(names & {f.lower() for f in fields}), sum(map(bool, fields)) > 1)
        for _, fields in rows[:20]
    ]
    start = scores.index(max(scores))
    header = rows[start][1]
    body = {n: row for n, row in rows[start + 1 :] if row != header}  # joined files repeat it
    named_rows = {row[0] for row in body.values() if len(row) == len(header) + 1 and row[-1]}
    if body and len(named_rows) == len(body):
        header = ["", *header]  # R writes row names, which all differ, without a heading
    for number, row in body.items():
        if any(row[len(header) :]):
            raise InputError(
                f"{path}, line {number}: {len(row)} fields, under a header of {len(header)}. "
                "Put a value that holds the delimiter in quotation marks."
            )
    cells = [(row + [""] * len(header))[: len(header)] for row in body.values()]
    table = pd.DataFrame(cells, index=list(body), columns=header, dtype=str)
    kept = [bool(name) or (unnamed and at == 0) for at, name in enumerate(header)]
    return table.loc[:, kept].mask(lambda cells: cells.isin(MISSING))


def find_column(table: pd.DataFrame, name: str) -> str | None:
    """Return the heading that is a name, or else the only one that differs in case or spacing."""
    headings = [str(heading) for heading in table.columns]
    alike = [heading for heading in headings if _folded(heading) == _folded(name)]
    if name in headings:
        return name
    return alike[0] if len(alike) == 1 else None


def _folded(heading: str) -> str:
    return heading.lower().replace(" ", "_")


def column(table: pd.DataFrame, name: str, source: object) -> pd.Series:
    """Return a column, or name the nearest."""
    headings = [str(heading) for heading in table.columns]
    if (heading := find_column(table, name)) is None:
        hint = " Give several names one by one, without commas." if "," in name else ""
        raise InputError(f"{source} has no column {name}. {suggestion(name, headings, 40)}{hint}")
    if headings.count(heading) > 1:
        raise InputError(f"{source} has two columns named {heading}. Rename one.")
    return table.iloc[:, headings.index(heading)]


def as_numbers(texts: pd.Series) -> pd.Series:
    """Parse a column, with a decimal point or comma. What is no finite number becomes NaN."""
    plain = texts.str.replace("\N{MINUS SIGN}", "-").str.replace(",", ".")
    values = plain.where(plain.str.fullmatch(NUMBER, na=False)).astype(float)
    return values.where(np.isfinite(values))


def numbers(table: pd.DataFrame, name: str, source: object) -> pd.Series:
    """Return a column of numbers, with NaN for a missing one."""
    return parse_numbers(column(table, name, source), name, source)


def parse_numbers(texts: pd.Series, name: str, source: object) -> pd.Series:
    """Parse cells that are indexed by their line, and refuse one that is unclear or no number."""
    values = as_numbers(texts)
    thousands = texts.str.fullmatch(THOUSANDS, na=False)
    # 1,234 is a decimal only if another cell's comma cannot mark thousands, and none has a point.
    decimal_commas = (texts.str.contains(",", na=False) & ~thousands).any()
    unclear = not decimal_commas or texts.str.contains(".", regex=False, na=False).any()
    bad = (values.isna() & texts.notna()) | (thousands & unclear)
    if bad.any():
        raise InputError(
            f"{source}, line {bad.idxmax()}: {name} is {texts[bad].iloc[0]!r}. Write a plain "
            "number without a mark for thousands, such as 1234.5, or n/a."
        )
    return values


def escape(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would compute, as it would not a lone +."""
    risky = isinstance(cell, str) and cell.lstrip("'")[:1] in tuple(FORMULA)
    return f"'{cell}" if risky and not re.fullmatch(f"{NUMBER}|[-+/]+", str(cell)) else cell


def unescape(cell: str) -> str:
    """Undo `escape`."""
    return cell[1:] if cell[:1] == "'" and cell.lstrip("'")[:1] in tuple(FORMULA) else cell


def write_user_table(table: pd.DataFrame, target: str | Path | IO[str]) -> None:
    """Write a table that holds users' text, as TSV."""
    safe = table.apply(lambda cells: cells if cells.dtype.kind in "iufb" else cells.map(escape))
    safe.rename(columns=escape).to_csv(
        target, sep="\t", index=False, na_rep="n/a", float_format="%.10g", lineterminator="\n"
    )
