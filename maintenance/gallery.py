"""Run the gallery's scripts, and make a page of each for the manual.

    python -m maintenance.gallery [NAME ...]

That renews the figures that are stored beside the scripts. As an extension of Sphinx, this module
turns each script into Markdown: its docstring, its figure, its code, and what it prints.
"""

import ast
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from PIL import Image
from sphinx.application import Sphinx

from taskgeom.resources import ROOT

GALLERY = ROOT / "docs/gallery"
EXAMPLES = sorted(script.stem for script in GALLERY.glob("*.py"))
# The examples on real data, each with its folder in TASKGEOM_TEST_DATA.
REAL_DATA = {
    "fingers": "fingers-diedrichsen",
    "haxby": "haxby",
    "monkeys": "pfc-rule-fascianelli",
    "nwb": "nwb-zheng",
    "objects": "it-objects-zhang",
}
STORED = "*The data was not there when this manual was built, so the figure is a stored one.*"


def prepare(name: str, folder: Path) -> bool:
    """Put a script into an empty folder, with its data. Returns False if that is not there."""
    shutil.copy(GALLERY / f"{name}.py", folder)
    if name not in REAL_DATA:
        return True
    root = os.getenv("TASKGEOM_TEST_DATA")
    if not (root and (data := Path(root, REAL_DATA[name]).resolve()).is_dir()):
        return False
    for file in data.iterdir():
        if file.name.endswith(".tar.gz"):
            with tarfile.open(file) as archive:
                archive.extractall(folder / file.name.removesuffix(".tar.gz"), filter="data")
        else:  # pooch fetches nothing that is there already
            (folder / file.name).symlink_to(file)
    return True


def run(name: str, folder: Path) -> str:
    """Run a prepared script as a user would, and return what it prints."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "MPLBACKEND": "agg"}
    command = [sys.executable, f"{name}.py"]
    process = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if process.returncode:
        raise RuntimeError(f"The example {name} failed:\n{process.stderr}")
    return process.stdout


def page(name: str, folder: Path) -> str:
    """Run an example in ``folder`` if its data is there, and return its page."""
    script = (GALLERY / f"{name}.py").read_text()
    module = ast.parse(script)
    title, _, text = (ast.get_docstring(module) or "").partition("\n")
    code = "\n".join(script.splitlines()[module.body[0].end_lineno :]).strip()
    has_data = prepare(name, folder)
    printed = run(name, folder) if has_data else ""
    figure = os.path.relpath((folder if has_data else GALLERY) / f"{name}.png", GALLERY)
    parts = [f"# {title}", f"![{title}](<{figure}>)", "" if has_data else STORED, text]
    parts += [f"```python\n{code}\n```", f"[Download this script](path:{name}.py)"]
    if printed:
        parts += ["It prints:", f"```text\n{printed}```"]
    return "\n\n".join(parts)


def _read_script(app: Sphinx, document: str, source: list[str]) -> None:
    if (name := document.removeprefix("gallery/")) in EXAMPLES:
        folder = Path(app.doctreedir, "examples", name)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        source[0] = page(name, folder)


def setup(app: Sphinx) -> dict[str, bool]:
    """Let Sphinx read the scripts as pages."""
    app.add_source_suffix(".py", "markdown")
    app.connect("source-read", _read_script)
    return {"parallel_read_safe": True}


def main() -> None:
    for name in sys.argv[1:] or EXAMPLES:
        with tempfile.TemporaryDirectory() as temporary:
            if not prepare(name, folder := Path(temporary)):
                sys.exit(f"{name} needs the folder {REAL_DATA[name]} in TASKGEOM_TEST_DATA.")
            print(name, run(name, folder), sep="\n")
            # A palette makes the file a third of the size, and git keeps every version.
            image = Image.open(folder / f"{name}.png").convert("RGB")
            image.quantize(256, Image.Quantize.MAXCOVERAGE).save(GALLERY / f"{name}.png")


if __name__ == "__main__":
    main()
