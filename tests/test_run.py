"""./run's set-up, with a stand-in for Python that notes how it is called."""

import os
import shutil
import sys
import tomllib
from importlib.metadata import version

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from taskgeom.resources import ROOT
from tests.workflow.running import run

PYTHON = """#!/bin/sh
echo "$*" >>"$CALLS"
case "$*" in
-V) echo "Python 3.9.2" ;;
-c*) [ -z "$OLD" ] ;;
*venv\\ --clear*) rm -rf "$4" && mkdir -p "$4/bin" && cp "$0" "$4/bin/python" ;;
*--editable*) [ -z "$INTERRUPT" ] || kill -KILL $PPID ;;
esac
"""


@pytest.fixture
def set_up(tmp_path):
    root = tmp_path / "my checkout"
    root.mkdir()
    for file in ("run", "pyproject.toml", "requirements.lock"):
        shutil.copy(ROOT / file, root)
    python, calls = tmp_path / "python", tmp_path / "calls"
    python.write_text(PYTHON)
    python.chmod(0o755)

    def call(status=0, **environment):
        calls.write_text("")
        environment |= {"PYTHON": str(python), "CALLS": str(calls)}
        output = run([root / "run", "setup"], tmp_path, status, env=os.environ | environment)
        return output + calls.read_text()

    return root, call


def test_an_interrupted_set_up_starts_again_and_a_finished_one_does_not(set_up):
    root, call = set_up
    call(status=-9, INTERRUPT="1")
    again = call()
    assert "venv --clear" in again
    assert f"--constraint {root}/requirements.lock" in again
    assert call() == ""
    (root / "requirements.lock").write_text("torch==1\n")
    assert "torch==1" in call()


def test_a_python_that_is_too_old_is_named(set_up):
    root, call = set_up
    output = call(status=2, OLD="1")
    assert "needs Python 3.11 to 3.14" in output
    assert "python is: Python 3.9.2" in output
    assert not (root / ".venv").exists()


def test_the_lock_has_every_dependency_and_is_what_run_installed():
    lines = (ROOT / "requirements.lock").read_text().splitlines()
    pins = (line.split("==") for line in lines if not line.startswith("#"))
    locked = {canonicalize_name(name): pin for name, pin in pins}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    for text in {*project["dependencies"], *extras["test"], *extras["docs"]} - {"taskgeom[docs]"}:
        wanted = Requirement(text)
        assert locked[canonicalize_name(wanted.name)] in wanted.specifier
        if sys.prefix == str(ROOT / ".venv"):
            assert version(wanted.name).split("+")[0] == locked[canonicalize_name(wanted.name)]
