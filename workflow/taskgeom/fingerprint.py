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
    eager: list[str]  # those of them that are not inside a function


@cache
def fingerprint(path: Path, package: Path = PACKAGE, skip: tuple[str, ...] = ()) -> str:
    """Digest the `sources` of a file. The result is the same under every version of Python."""
    codes = sorted(source.code for source in sources(path, package, skip))
    return hashlib.sha256("\0".join(codes).encode()).hexdigest()[:20]


@cache
def sources(path: Path, package: Path = PACKAGE, skip: tuple[str, ...] = ()) -> list[Source]:
    """Read a file and all that it imports from the package.

    Imports of the files ``skip``, given from the package's folder, are not followed.
    """
    skipped = {package / name for name in (*PLUMBING, *skip)}
    found: dict[Path, Source] = {}
    pending = [path]
    while pending:
        if (file := pending.pop()) not in found and file not in skipped:
            found[file] = _read(file)
            pending += (own for name in found[file].imports for own in _files(name, file, package))
    return list(found.values())


@cache
def _files(name: str, importer: Path, package: Path) -> list[Path]:
    """Find a module of the package, or the __init__.py that may pass its names on."""
    parts, dots = name.lstrip(".").split("."), len(name) - len(name.lstrip("."))
    if not dots and parts[0] != package.name:
        return []
    place = (importer.parents[dots - 1] if dots else package.parent).joinpath(*parts)
    return [*filter(Path.is_file, [place.with_suffix(".py"), place / "__init__.py"])]


def module_name(file: Path) -> str:
    """Return the name by which a file of the package is imported."""
    return ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts)


@cache
def _read(file: Path) -> Source:
    imports: list[tuple[str, int]] = []  # with the column that they start in

    def plain(node: Any) -> Any:
        """Leave out what is empty, since that is where Python's versions differ."""
        if isinstance(node, list):
            return [plain(item) for item in node if not _is_inert(item)]
        if not isinstance(node, ast.AST):
            return node
        if isinstance(node, ast.Import):
            imports.extend((alias.name, node.col_offset) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            dots, module = "." * node.level, [node.module] if node.module else []
            names = [dots + ".".join(module + own) for own in ([], *([a.name] for a in node.names))]
            imports.extend((name, node.col_offset) for name in names)
        fields = {name: plain(v) for name, v in vars(node).items() if name in node._fields}
        if isinstance(node, ast.JoinedStr):
            fields["values"] = [part for part in fields["values"] if part != EMPTY_TEXT]
        return type(node).__name__, sorted(item for item in fields.items() if item[1] not in EMPTY)

    code = ascii(plain(ast.parse(file.read_bytes())))
    return Source(code, [name for name, _ in imports], [name for name, at in imports if not at])


def _is_inert(node: Any) -> bool:
    """A statement that is only a constant, as a docstring is."""
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
