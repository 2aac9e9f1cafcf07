"""The public names, and the examples in their docstrings."""

import doctest
import pydoc

import pytest
from matplotlib import pyplot

import taskgeom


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
