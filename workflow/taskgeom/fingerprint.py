"""A digest of the code behind a file. Neither Snakemake nor numba's cache follows imports."""

import ast
import hashlib
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# No result depends on these.
PLUMBING = ("errors.py", "logs.py", "fingerprint.py", "kernel_cache.py")


@cache
def fingerprint(path: Path, package: Path = PACKAGE, skip: tuple[str, ...] = ()) -> str:
    """Digest a file and all that it imports from the package, comments and docstrings aside.

    Imports of the files ``skip``, given from the package's folder, are not followed.
    """
    skipped = {package / name for name in (*PLUMBING, *skip)}
    sources: dict[Path, str] = {}
    pending = [path]
    while pending:
        file = pending.pop()
        if file not in sources and file not in skipped:
            sources[file], imports = _read(file, package)
            pending += imports
    return hashlib.sha256("\0".join(sorted(sources.values())).encode()).hexdigest()[:16]


@cache
def _read(file: Path, package: Path) -> tuple[str, list[Path]]:
    """Return a file's code in a normal form, and the files of the package that it imports."""
    tree = ast.parse(file.read_text(encoding="utf-8"))
    modules: list[str] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules += [f"{node.module}", *(f"{node.module}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and (
            ast.get_docstring(node) is not None
        ):
            del node.body[0]
    ours = [name for name in modules if name.startswith(f"{package.name}.")]
    files = [package.parent / f"{name.replace('.', '/')}.py" for name in ours]
    return ast.unparse(tree), [file for file in files if file.is_file()]
