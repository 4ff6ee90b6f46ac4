"""Exact and learned tree edit distance, TEDS, and the structural similarity of XML collections.

A tree is bracket text, XML or HTML text, a `pathlib.Path`, an lxml or ElementTree element, a
`(label, [children])` pair, an object with `children` and a `label` or `name`, or a `Tree`.

>>> distance("{a{b}}", "<a><c/></a>")
1.0

Whatever reads documents takes the command line's options for that as keywords: `root`, `ignore`,
`unwrap`, `attr`, `rename`, `text`, `namespaces`, `schema`, `catalog`, `allow`, `glob` and `skip_broken`.
"""

from ._errors import Error, FileError, LimitError, MalformedError, MissingFileError, Note, UsageError
from ._native import (
    Model,
    Tree,
    __version__,
    audit,
    diff,
    distance,
    distances,
    explain,
    infer,
    matrix,
    read_trees,
    set_threads,
    stats,
    teds,
    train,
)

__all__ = [
    "Error",
    "FileError",
    "LimitError",
    "MalformedError",
    "MissingFileError",
    "Model",
    "Note",
    "Tree",
    "UsageError",
    "__version__",
    "audit",
    "diff",
    "distance",
    "distances",
    "explain",
    "infer",
    "matrix",
    "read_trees",
    "set_threads",
    "stats",
    "teds",
    "train",
]
