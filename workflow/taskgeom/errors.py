"""The error for input that the user can put right."""


class InputError(ValueError):
    """Bad input. The message names the file or key, the cause and the fix."""


class ConvergenceError(InputError):
    """A fit stopped short of its optimum, on data or settings that the user can change."""
