"""A data set: named columns, with their units and where they come from."""

import csv
import gzip
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from .._core.parameters import check_choice
from .._core.types import Array, Labels

_DATA = Path(__file__).parent / "data"


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """A small table of real data. ``dataset["name"]`` is a column, and printing gives the credits.

    Attributes
    ----------
    name, description, origin, credit, license : str
    columns : dict of str to ndarray of shape (N,)
        A missing number is NaN and missing text is "". ``pandas.DataFrame`` accepts this dict.
    units : dict of str to str
        The unit of each column, or "" for names, labels and plain counts.
    feature_names : tuple of str
        The columns of :attr:`X`.
    target_name : str or None
        The column :attr:`y`.
    """

    name: str
    description: str
    origin: str
    credit: str
    license: str
    columns: dict[str, Labels]
    units: dict[str, str]
    feature_names: tuple[str, ...]
    target_name: str | None

    @property
    def X(self) -> Array:
        """The features, shape (N, D)."""
        return self.select(*self.feature_names)

    @property
    def y(self) -> Labels:
        """The target, shape (N,)."""
        if self.target_name is None:
            raise ValueError(f"The {self.name} data have no target column.")
        return self[self.target_name]

    def select(self, *names: str) -> Array:
        """Return the named numeric columns side by side, shape (N, len(names))."""
        if not names or any(self[name].dtype.kind == "U" for name in names):
            raise ValueError(f"select needs the names of numeric columns, but got {names}.")
        return np.column_stack([self[name] for name in names]).astype(np.float64)

    def rows(self, which: Labels) -> Self:
        """Return the data set of some rows, chosen by a Boolean mask or by their numbers."""
        try:
            kept = np.arange(len(self))[which].ravel()
        except IndexError:
            raise ValueError(
                f"rows needs a mask of length {len(self)}, or row numbers below {len(self)}."
            ) from None
        return replace(self, columns={name: x[kept] for name, x in self.columns.items()})

    def label(self, name: str) -> str:
        """Return an axis label for a column, such as "bill length (mm)"."""
        unit = self.units[self._check_column(name)]
        return name.replace("_", " ") + (f" ({unit})" if unit else "")

    def _check_column(self, name: str) -> str:
        if not isinstance(name, str) or name not in self.columns:
            raise KeyError(f"The {self.name} data have no column {name!r}: {list(self.columns)}.")
        return name

    def __getitem__(self, name: str) -> Labels:
        return self.columns[self._check_column(name)]

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def __repr__(self) -> str:
        names = [f"{name} ({unit})" if unit else name for name, unit in self.units.items()]
        shown = names if len(names) <= 16 else [*names[:2], "...", *names[-2:]]
        return (
            f"{self.name}: {len(self)} rows. {self.description}\nColumns: {', '.join(shown)}\n"
            f"Credit: {self.credit}\nOrigin: {self.origin}\nLicence: {self.license}"
        )


def read_dataset(name: str) -> Dataset:
    """Read the description ``name.toml``, and the bundled table or images that it describes."""
    metadata = tomllib.loads(_read_bytes(f"{name}.toml").decode())
    columns = _read_images(name, metadata) if "image_shape" in metadata else _read_table(name)
    target = metadata.get("target")
    units = metadata.get("units", {})
    return Dataset(
        name,
        **{key: metadata[key] for key in ("description", "origin", "credit", "license")},
        columns=columns,
        units={column: units.get(column, metadata.get("default_unit", "")) for column in columns},
        feature_names=tuple(metadata.get("features", [c for c in columns if c != target])),
        target_name=target,
    )


def csv_path(name: str) -> Path:
    """Return the path of a bundled table, to read it with a tool such as ``pandas.read_csv``.

    Parameters
    ----------
    name : str
        The name of its loader without ``load_``. The largest tables end in ``.csv.gz``.

    Examples
    --------
    >>> csv_path("credit").name
    'credit.csv'
    """
    paths = {path.name.partition(".")[0]: path for path in sorted(_DATA.glob("*.csv*"))}
    check_choice("name", name, list(paths))
    return paths[name]


def _read_bytes(file: str) -> bytes:
    plain = _DATA / file
    compressed = _DATA / f"{file}.gz"
    return plain.read_bytes() if plain.is_file() else gzip.decompress(compressed.read_bytes())


def _read_table(name: str) -> dict[str, Labels]:
    header, *rows = csv.reader(_read_bytes(f"{name}.csv").decode().splitlines())
    return dict(zip(header, map(_parse_column, zip(*rows, strict=True)), strict=True))


def _read_images(name: str, metadata: dict[str, Any]) -> dict[str, Labels]:
    # Millions of pixels would take seconds to parse as text, so each is stored as one byte.
    names = [f"pixel_{i}_{j}" for i, j in np.ndindex(*metadata["image_shape"])]
    records = np.frombuffer(_read_bytes(f"{name}.bytes"), np.uint8).reshape(-1, len(names) + 1)
    *pixels, codes = records.T.astype(np.int64, order="C")
    labels = np.array(metadata["classes"])[codes]
    return dict(zip([*names, metadata["target"]], [*pixels, labels], strict=True))


def _parse_column(cells: tuple[str, ...]) -> Labels:
    try:
        numbers = np.array([float(cell or "nan") for cell in cells])
    except ValueError:
        return np.array(cells)
    return numbers.astype(np.int64) if (numbers == np.floor(numbers)).all() else numbers
