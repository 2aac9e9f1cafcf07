"""A job's log file."""

import logging
import os
import sys
from pathlib import Path


def log_to(path: str | Path) -> None:
    """Send this process's messages, warnings and traceback to a file."""
    with open(path, "w") as file:
        # By descriptor, so that messages from compiled libraries land there too.
        os.dup2(file.fileno(), sys.stderr.fileno())
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("taskgeom").setLevel(logging.INFO)
