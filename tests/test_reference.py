"""The public names: their examples, and the reference that is made from their docstrings."""

import doctest
import pydoc

import pytest
from matplotlib import pyplot
from sphinx.cmd.build import main as build

import taskgeom
from taskgeom.resources import ROOT


@pytest.mark.parametrize("name", taskgeom.__all__)
def test_a_public_name_completes_and_its_example_runs(name):
    assert name in dir(taskgeom)
    example = doctest.DocTestParser().get_doctest(
        getattr(taskgeom, name).__doc__, {}, name, None, 0
    )
    failed, attempted = doctest.DocTestRunner().run(example)
    pyplot.close("all")
    assert (failed, attempted > 0) == (0, True)


def test_help_lists_the_functions():
    assert "measure_geometry(patterns" in pydoc.plain(pydoc.render_doc(taskgeom))


def test_the_reference_builds_without_a_warning(tmp_path):
    assert build(["-W", "-q", str(ROOT / "docs/api"), str(tmp_path)]) == 0
    page = (tmp_path / "index.html").read_text()
    assert [name for name in taskgeom.__all__ if f'id="taskgeom.{name}"' not in page] == []
