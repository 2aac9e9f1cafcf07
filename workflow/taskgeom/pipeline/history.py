"""A guard against results that mix two sources of data.

Snakemake notices a switch of source through its history in .snakemake/. Where that has been deleted
or left behind, it would take the old source's files for the new one's.
"""

import hashlib
import json
import os
import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from taskgeom.errors import InputError

TOKENS = Path(".snakemake/taskgeom")


def check_history(config: Mapping[str, Any]) -> None:
    """Refuse a results folder that holds another source's files, if Snakemake cannot tell."""
    stamp, results = _stamp(config), config["results"]
    others = [sources for sources in stamp["sources"] if sources != _sources(config)]
    token = _token(config)
    if others and not (token.exists() and token.read_text() == stamp["token"]):
        raise InputError(
            f"{results} has results from {others[-1]}, and .snakemake/ no longer says which they "
            f"are. To run {_sources(config)}, set results to another folder."
        )


def record_history(config: Mapping[str, Any]) -> None:
    """Add this run's sources to those that its results folder has seen."""
    stamp, file = _stamp(config), _file(config)
    if not stamp["sources"]:
        TOKENS.mkdir(parents=True, exist_ok=True)
        _token(config).write_text(stamp["token"])
    if _sources(config) not in stamp["sources"]:
        stamp["sources"].append(_sources(config))
        file.parent.mkdir(parents=True, exist_ok=True)
        file.with_suffix(".part").write_text(json.dumps(stamp))
        os.replace(file.with_suffix(".part"), file)


def _sources(config: Mapping[str, Any]) -> str:
    return f"behaviour={config['behaviour']} bold={config['bold']}"


def _token(config: Mapping[str, Any]) -> Path:
    """Where the history notes which folder it knows by this name."""
    return TOKENS / hashlib.sha256(os.fsencode(Path(config["results"]))).hexdigest()


def _file(config: Mapping[str, Any]) -> Path:
    return Path(config["results"], ".sources.json")


def _stamp(config: Mapping[str, Any]) -> dict[str, Any]:
    file = _file(config)
    try:
        stamp: dict[str, Any] = json.loads(file.read_text())
    except FileNotFoundError:
        return {"token": uuid.uuid4().hex, "sources": []}
    except NotADirectoryError:
        raise InputError(f"results: {config['results']} is a file. Give a folder.") from None
    except ValueError:
        raise InputError(
            f"{file} is damaged. Delete it, if the data's sources are as before."
        ) from None
    return stamp
