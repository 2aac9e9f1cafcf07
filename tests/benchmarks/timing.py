import sys
from time import perf_counter


def timed(function, *arguments, **options):
    """Return milliseconds, and the result."""
    start = perf_counter()
    result = function(*arguments, **options)
    return 1000 * (perf_counter() - start), result


def note(text):
    print(text, file=sys.stderr, flush=True)
