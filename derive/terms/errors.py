"""Errors that are the author's to fix, and are shown without a traceback."""


class UsageError(Exception):
    """A call that the proof language does not allow. The message names the right spelling."""


class LimitError(UsageError):
    """Input past a stated limit of size or nesting."""
