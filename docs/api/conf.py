project = "taskgeom"
extensions = ["sphinx.ext.autodoc", "sphinx.ext.napoleon"]
default_role = "code"
autodoc_typehints = "none"
# scikit-learn gives its estimators this method, whose docstring links into its own manual.
autodoc_default_options = {"exclude-members": "set_score_request"}
html_theme_options = {"nosidebar": True, "page_width": "60rem", "body_max_width": "none"}
