import io

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from taskgeom import InputError
from taskgeom.io.tables import MISSING, numbers, read_user_table, write_user_table

CLEAN = "kind\tonset\nvisage é\t1.5\nhouse\t20.25\nn/a\t3\n"
SAVED = {
    "commas": CLEAN.replace("\t", ",").encode(),
    "semicolons and decimal commas": CLEAN.replace("\t", ";").replace(".", ",").encode("cp1252"),
    "a byte-order mark and CRLF": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "Excel's Unicode text": CLEAN.encode("utf-16"),
    "old Mac line ends": CLEAN.replace("\n", "\r").encode(),
    "empty rows and stray spaces": CLEAN.replace("\n", " \n\t\n\n").replace("h", " h").encode(),
    "a title": f"My study\t\n\n{CLEAN}".encode(),
    "a hint for Excel": ("sep=;\n" + CLEAN.replace("\t", ";")).encode(),
    "empty columns": CLEAN.replace("\n", "\t\t\n").encode(),
    "R's row names": 'kind\tonset\n"1"\t"visage é"\t1.5\n"2"\thouse\t20.25\n"3"\tNA\t3\n'.encode(),
    "joined files": CLEAN.replace("house", "kind\tonset\nhouse").encode(),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_table_as_people_save_it_reads_as_the_clean_one(tmp_path, how):
    (path := tmp_path / "table.csv").write_bytes(SAVED[how])
    table = read_user_table(path, ["kind", "onset"])
    assert list(table) == ["kind", "onset"]
    assert table["kind"].fillna("missing").tolist() == ["visage é", "house", "missing"]
    assert numbers(table, "onset", path).tolist() == [1.5, 20.25, 3]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'kind,onset\n"a,1\nb,2\n', "quotation mark is not closed"),
        (b'kind\tonset\n"Hello\t1\nhe."\t2\n', "quotation mark is not closed"),
        (b"kind,onset\na,1\nb,c,2\n", "line 3: 3 fields, under a header of 2"),
        (b"kind;onset\na;1,234\n", "line 2: onset is '1,234'"),
        (b"kind;onset\na;0.5\nb;2,5\nc;1,234\n", "line 4: onset is '1,234'"),
        (b"kind,onset\na,1\nb,2 s\n", "line 3: onset is '2 s'"),
        (b"kind,onset,onset\na,1,2\n", "two columns named onset"),
        (b"kind,onsets\na,1\n", "The nearest is onsets"),
        (b"PK\x03\x04", "is a workbook"),
        (b"/annex/objects/MD5E-s1--0.tsv", "datalad get"),
    ],
)
def test_an_unclear_table_gets_its_cause(tmp_path, content, message):
    (path := tmp_path / "table.csv").write_bytes(content)
    with pytest.raises(InputError, match=rf"table\.csv.*{message}"):
        numbers(read_user_table(path, ["kind", "onset"]), "onset", path)


def test_semicolons_in_the_cells_of_a_comma_separated_file_part_nothing(tmp_path):
    (path := tmp_path / "table.csv").write_text("keys,onset\nf;j,1\nj;f,2\nf;f;j,3\n")
    assert read_user_table(path, ["keys"])["keys"].tolist() == ["f;j", "j;f", "f;f;j"]


def test_a_spreadsheet_computes_no_label():
    text = io.StringIO()
    write_user_table(pd.DataFrame({"=a": ["=1+1", "@x", "-1", "+ve"], "b": -0.5}), text)
    assert text.getvalue().split()[::2] == ["'=a", "'=1+1", "'@x", "-1", "'+ve"]


@given(st.text("=+-@'\",;\t a1é", min_size=1).filter(lambda t: t == t.strip() and t not in MISSING))
def test_a_label_comes_back_as_it_was_written(tmp_path_factory, label):
    path = tmp_path_factory.mktemp("label") / "labels.tsv"
    write_user_table(pd.DataFrame({"kind": [label, "plain"], "run": "1"}), path)
    assert read_user_table(path, ["kind"])["kind"].tolist() == [label, "plain"]


def test_signs_alone_need_no_guard_and_come_back_in_any_reader():
    text, signs = io.StringIO(), ["+", "-", "++", "+/-"]
    write_user_table(pd.DataFrame({"kind": signs}), text)
    assert pd.read_csv(io.StringIO(text.getvalue()))["kind"].tolist() == signs
