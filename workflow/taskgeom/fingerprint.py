"""The code behind a file, and its digest. Neither Snakemake nor numba's cache follows imports."""

import ast
import hashlib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

PACKAGE = Path(__file__).resolve().parent
# No result depends on these.
PLUMBING = ("errors.py", "logs.py", "fingerprint.py")
EMPTY: tuple[Any, ...] = (None, [])
EMPTY_TEXT = ("Constant", [("value", "")])


class Source(NamedTuple):
    code: str  # without comments, docstrings or layout
    imports: list[str]  # dotted names. `from a import b` gives both a and a.b.


@cache
def fingerprint(path: Path, package: Path = PACKAGE) -> str:
    """Digest the `sources` of a file. The result is the same under every version of Python."""
    codes = sorted(source.code for source in sources(path, package).values())
    return hashlib.sha256("\0".join(codes).encode()).hexdigest()[:20]


def sources(path: Path, package: Path = PACKAGE) -> dict[Path, Source]:
    """Read a file, and all that it imports from the package."""
    plumbing = {package / name for name in PLUMBING}
    found: dict[Path, Source] = {}
    pending = [path]
    while pending:
        if (file := pending.pop()) not in found and file not in plumbing:
            found[file] = read_source(file)
            for name in found[file].imports:
                pending += _files(name, file, package)
    return found


@cache
def _files(name: str, importer: Path, package: Path) -> list[Path]:
    """Find a module of the package, or the __init__.py that may pass its names on."""
    parts, dots = name.lstrip(".").split("."), len(name) - len(name.lstrip("."))
    if not dots and parts[0] != package.name:
        return []
    place = (importer.parents[dots - 1] if dots else package.parent).joinpath(*parts)
    return [*filter(Path.is_file, [place.with_suffix(".py"), place / "__init__.py"])]


@cache
def read_source(file: Path) -> Source:
    """Parse one file."""
    imports: list[str] = []

    def plain(node: Any) -> Any:
        """Leave out what is empty, since that is where Python's versions differ."""
        if isinstance(node, list):
            return [plain(item) for item in node if not _is_inert(item)]
        if not isinstance(node, ast.AST):
            return node
        if isinstance(node, ast.Import):
            imports.extend(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            prefix = f"{module}." if node.module else module
            imports.extend([module, *(prefix + alias.name for alias in node.names)])
        fields = {name: plain(value) for name, value in vars(node).items() if name in node._fields}
        if isinstance(node, ast.JoinedStr):
            fields["values"] = [part for part in fields["values"] if part != EMPTY_TEXT]
        return type(node).__name__, sorted(item for item in fields.items() if item[1] not in EMPTY)

    return Source(ascii(plain(ast.parse(file.read_bytes()))), imports)


def _is_inert(node: Any) -> bool:
    """A statement that is only a constant, as a docstring is."""
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
