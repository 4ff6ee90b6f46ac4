from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal, Protocol, TypeAlias, TypedDict, final, overload

import numpy as np
from numpy.typing import NDArray
from typing_extensions import Self, Unpack

class _Element(Protocol):
    @property
    def tag(self) -> Any: ...

class _Document(Protocol):
    def getroot(self) -> Any: ...

class _Node(Protocol):
    @property
    def children(self) -> Any: ...

_Path: TypeAlias = str | PathLike[str]
_Paths: TypeAlias = _Path | Iterable[_Path]
_Names: TypeAlias = str | Iterable[str]
_Pair: TypeAlias = tuple[object, Iterable[Any]] | list[Any]
_TreeLike: TypeAlias = Tree | str | bytes | PathLike[str] | _Element | _Document | _Pair | _Node
_Costs: TypeAlias = Mapping[Any, float] | Callable[[str | None, str | None], float | None] | _Path
_Ops: TypeAlias = Literal["node", "subtree"]
_Score: TypeAlias = Literal["joint", "normalised", "best"]
_Html: TypeAlias = str | bytes | None
_Rows: TypeAlias = list[dict[str, Any]]

class _Reading(TypedDict, total=False):
    root: _Names
    ignore: _Names
    unwrap: _Names
    attr: _Names
    rename: dict[str, str]
    text: bool | Literal["leaf", "content"]
    namespaces: bool
    schema: _Path
    catalog: _Paths
    allow: _Paths
    glob: _Names
    skip_broken: bool

__version__: str

@final
class Tree:
    def __new__(cls, source: _TreeLike, **reading: Unpack[_Reading]) -> Self: ...
    @property
    def label(self) -> str: ...
    @property
    def children(self) -> list[Tree]: ...
    def __len__(self) -> int: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class Model:
    def __new__(cls, text: str) -> Self: ...
    @staticmethod
    def load(path: _Path) -> Model: ...
    def save(self, path: _Path) -> None: ...
    def rows(self) -> _Rows: ...

def read_trees(paths: _Paths, **reading: Unpack[_Reading]) -> dict[str, Tree]: ...
def distance(
    a: _TreeLike,
    b: _TreeLike,
    *,
    costs: _Costs | None = None,
    model: Model | None = None,
    ops: _Ops | None = None,
    normalise: bool = False,
    score: _Score | None = None,
    **reading: Unpack[_Reading],
) -> float: ...
def distances(
    trees: Iterable[_TreeLike],
    against: Iterable[_TreeLike] | None = None,
    *,
    costs: _Costs | None = None,
    model: Model | None = None,
    ops: _Ops | None = None,
    normalise: bool = False,
    score: _Score | None = None,
    **reading: Unpack[_Reading],
) -> NDArray[np.float64]: ...
def train(
    pairs: Iterable[Sequence[_TreeLike]] | _Path,
    *,
    objective: Literal["joint", "conditional"] | None = None,
    ops: _Ops | None = None,
    passes: int | None = None,
    seed: int | None = None,
    start: Model | None = None,
    **reading: Unpack[_Reading],
) -> Model: ...
@overload
def teds(  # type: ignore[overload-overlap]
    predicted_html: _Html,
    true_html: str | bytes,
    structure_only: bool = False,
    *,
    unwrap: _Names | None = None,
) -> float: ...
@overload
def teds(
    predicted_html: Iterable[_Html],
    true_html: Iterable[str | bytes],
    structure_only: bool = False,
    *,
    unwrap: _Names | None = None,
) -> NDArray[np.float64]: ...
def matrix(
    paths: _Paths,
    measure: str = "cosine",
    *,
    against: _Paths | None = None,
    smooth: float = 0.0,
    **reading: Unpack[_Reading],
) -> _Rows: ...
def explain(
    a: _Path, b: _Path, measure: str = "js", *, top: int | None = None, **reading: Unpack[_Reading]
) -> _Rows: ...
def stats(
    paths: _Paths, *, show: _Names | None = None, top: int | None = None, **reading: Unpack[_Reading]
) -> _Rows: ...
def audit(paths: _Paths, *, summary: bool = False, **reading: Unpack[_Reading]) -> _Rows: ...
def diff(a: _Path | bytes, b: _Path | bytes, **reading: Unpack[_Reading]) -> _Rows: ...
def infer(
    paths: _Paths, format: Literal["rnc", "rng", "dtd", "xsd"] = "rnc", **reading: Unpack[_Reading]
) -> _Rows: ...
def set_threads(count: int | None) -> None: ...
def run_command(arguments: Sequence[str]) -> int: ...
