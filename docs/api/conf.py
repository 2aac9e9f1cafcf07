project = "taskgeom"
extensions = ["sphinx.ext.autodoc", "sphinx.ext.napoleon"]
default_role = "code"
autodoc_typehints = "none"
# scikit-learn gives its estimators this method, whose docstring links into its own manual.
autodoc_default_options = {"exclude-members": "set_score_request"}
