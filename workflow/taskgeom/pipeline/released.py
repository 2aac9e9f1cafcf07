"""Networks that an earlier release trained are kept, for as long as today's code trains alike.

Snakemake trains a network again when the fingerprint of the training code differs from the one that
it recorded. Moving a function is enough for that, and could cost a user 30 core-hours.
"""

import re
from collections.abc import Iterable

# Fingerprints of training code that gives the first release's weights, to the bit.
TRAINS_ALIKE = {
    # One network at a time.
    "705b67d2b5bfe5d467b1",
    "63002bf5f634a26f0315",
    # In ensembles.
    "9b599293a16155189036",
    "36306e8de89c3037dd1a",
}
# The first release's own are shorter. They vary with the version of Python, and so are not listed.
FIRST_RELEASE = re.compile(r"[0-9a-f]{16}")


def training_code(current: str, recorded: Iterable[str] | None) -> str:
    """Return the recorded fingerprint if it is as good as the ``current`` one, or else that one.

    ``recorded`` are the reprs of the params that Snakemake noted for a network's weights.
    """
    if current in TRAINS_ALIKE:
        for value in (text.strip("'") for text in recorded or () if text.startswith("'")):
            if value in TRAINS_ALIKE or FIRST_RELEASE.fullmatch(value):
                return value
    return current
