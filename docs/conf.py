"""How Sphinx builds the manual: ./run docs"""

import sys
from pathlib import Path

from taskgeom import __version__

sys.path.insert(0, str(Path(__file__).parents[1]))

project, release = "taskgeom", __version__
extensions = [
    "myst_parser",
    "sphinx.ext.autodoc",
    "sphinx.ext.napoleon",
    "sphinxarg.ext",
    "maintenance.gallery",
]
exclude_patterns = ["conf.py", "reference/*.py"]

myst_heading_anchors = 3
smartquotes = False  # they would turn the -- of an option into a dash
default_role = "code"
autodoc_typehints = "none"
# scikit-learn gives its estimators this method, whose docstring links into its own manual.
autodoc_default_options = {"exclude-members": "set_score_request"}
toc_object_entries = False
TOPICS = ["Data", "Design", "Measures", "Time", "Statistics", "Controls", "Decoder"]
napoleon_custom_sections = [(topic, "params_style") for topic in [*TOPICS, "Running"]]

html_theme, html_title = "furo", "taskgeom"
html_static_path, html_css_files = ["style.css"], ["style.css"]
html_show_copyright = html_copy_source = False
html_show_search_summary = False  # a browser cannot fetch those from a page that is a local file
