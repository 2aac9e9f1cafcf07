import pytest

from taskgeom.fingerprint import fingerprint

FILES = {
    "script.py": "import numpy\nfrom library.first import f",
    "library/first.py": "def f():\n    from library import second",
    "library/second.py": "x = 1",
    "library/unused.py": "y = 1",
}


def digest(folder, files):
    (folder / "library").mkdir(parents=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    return fingerprint(folder / "script.py", folder / "library")


@pytest.mark.parametrize(
    ("edit", "reruns"),
    [
        ({"library/second.py": "x = 2"}, True),
        ({"library/second.py": '"""Docs."""\n\nx   = 1  # why'}, False),
        ({"library/unused.py": "y = 2"}, False),
    ],
)
def test_only_a_change_to_imported_code_counts(tmp_path, edit, reruns):
    assert (digest(tmp_path / "a", FILES) != digest(tmp_path / "b", FILES | edit)) == reruns


def test_plumbing_does_not_count(tmp_path):
    before, after = (
        digest(tmp_path / code, {"script.py": "import library.logs", "library/logs.py": code})
        for code in "ab"
    )
    assert before == after


@pytest.mark.parametrize(
    "route",
    [
        {"library/first.py": "from .second import x"},
        {"library/first.py": "from . import second"},
        {"script.py": "from library import x", "library/__init__.py": "from .second import x"},
    ],
)
def test_code_counts_that_a_relative_import_or_a_package_passes_on(tmp_path, route):
    edit = {"library/second.py": "x = 2"}
    assert digest(tmp_path / "a", FILES | route) != digest(tmp_path / "b", FILES | route | edit)
