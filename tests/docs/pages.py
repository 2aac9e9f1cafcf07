"""Read the manual's pages."""

import re

from taskgeom.resources import ROOT


def blocks(page, language):
    """Return each block of code in a page, such as guide/start."""
    return re.findall(rf"(?s)```{language}\n(.*?)```", (ROOT / f"docs/{page}.md").read_text())
