"""The package's exceptions and its warning."""


class Error(Exception):
    """Anything that dtdsim fails at. `file`, `line` and `column` say where, if that is known."""

    file: str | None = None
    line: int | None = None
    column: int | None = None


class MalformedError(Error, ValueError):
    """An input breaks the rules of its format."""


class UsageError(Error, ValueError):
    """The request cannot be answered as it stands."""


class LimitError(Error):
    """An input is past a limit of size or nesting, or the work would not fit in memory."""


class FileError(Error, OSError):
    """A file cannot be read or written, or a document names one that it may not read."""


class MissingFileError(FileError, FileNotFoundError):
    """A file does not exist."""


class Note(UserWarning):
    """Something to know about a result, such as a DTD that was not found."""
