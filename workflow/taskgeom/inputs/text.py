"""Delimited text, as editors, spreadsheets and statistics programs write it."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path

from charset_normalizer import from_bytes

from taskgeom.errors import InputError
from taskgeom.inputs.files import require_file

MAX_MEGABYTES = 500
DELIMITERS = "\t;, "  # a later one may well be part of the values between an earlier one
BLANK = " \t\N{NO-BREAK SPACE}\N{ZERO WIDTH SPACE}\N{ZERO WIDTH NO-BREAK SPACE}"
SAMPLE = 50  # lines that decide the delimiter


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


def read_rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Yield the line number and the trimmed fields of each row that has any content."""
    lines = io.StringIO(read_text(path), newline=None).readlines()
    delimiter = _delimiter([line for line in lines[: 20 * SAMPLE] if line.strip()][:SAMPLE])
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
    # Leniency lets spaces follow a quoted field. The last line shows if a quote has run away.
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


def _delimiter(lines: list[str]) -> str:
    """Take the first delimiter that most lines have outside quotation marks."""
    bare = [re.sub(r'"[^"]*"', "x", line).strip(" \n") for line in lines]
    for delimiter in DELIMITERS:
        if 2 * sum(delimiter in line for line in bare) > len(bare):
            return delimiter
    return "\t"
