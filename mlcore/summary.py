"""The table of estimates and diagnostics that a model's ``summary`` method returns."""

import math
from collections.abc import Iterable, Mapping
from html import escape
from numbers import Integral, Real
from textwrap import wrap
from typing import Any
from unicodedata import category, east_asian_width

import numpy as np
from numpy.typing import ArrayLike, NDArray

__all__ = ["Summary"]

_SIGNIFICANT_DIGITS = 4
_MAX_DISPLAYED_ROWS = 60
_MAX_DISPLAYED_COLUMNS = 12
_MIN_FOOTER_WIDTH = 72
_ELLIPSIS = "..."


class Summary:
    """A table with named rows and columns, displayed as HTML in a notebook and as text elsewhere.

    ``summary[column]`` is an array and ``summary[column, row]`` is one entry, at full precision.
    ``pandas.DataFrame(summary.to_dict())`` is the whole table. The display omits the middle of a
    table with more than 60 rows or 12 columns.

    Parameters
    ----------
    title : str
    columns : mapping of str to array-like of shape (R,)
        Numbers or text. NaN marks an undefined entry, and is displayed as "n/a".
    index : iterable of length R
        The row names, which are converted to text. A repeated name gets a suffix: x, x.1, x.2.
    diagnostics : mapping of str to scalar, optional
        Values that describe the whole fit, displayed below the table.
    notes : iterable of str, optional
        Sentences that state assumptions or warnings, displayed last.
    formats : mapping of str to str, optional
        A format specification, such as ".3f", for any column or diagnostic. By default a number
        has four significant digits, or more if it would look equal to another in its row.

    Attributes
    ----------
    title, columns, index, diagnostics, notes, formats
        The parameters, with each column as an array.

    Examples
    --------
    >>> columns = {"coef": [1250.0, -0.031], "std_error": [87.5, 0.004]}
    >>> summary = Summary("Least squares", columns, ["intercept", "age"], {"observations": 50})
    >>> summary
    Least squares
                   coef  std_error
    intercept      1250      87.50
    age        -0.03100   0.004000
    observations: 50
    >>> summary["coef", "age"]
    -0.031
    """

    def __init__(
        self,
        title: str,
        columns: Mapping[str, ArrayLike],
        index: Iterable[Any],
        diagnostics: Mapping[str, Any] | None = None,
        notes: Iterable[str] = (),
        formats: Mapping[str, str] | None = None,
    ) -> None:
        self.title = title
        self.index = _deduplicate_names(index)
        names = _deduplicate_names(columns)
        self.columns: dict[str, NDArray[Any]] = dict(
            zip(names, map(np.array, columns.values()), strict=True)
        )
        self.diagnostics = {
            name: value.item() if isinstance(value, np.generic) else value
            for name, value in (diagnostics or {}).items()
        }
        self.notes = [notes] if isinstance(notes, str) else list(notes)
        self.formats = dict(formats or {})
        for name, values in self.columns.items():
            if values.shape != (len(self.index),):
                raise ValueError(
                    f"columns[{name!r}] has shape {values.shape}, "
                    f"but index has length {len(self.index)}."
                )

    def __getitem__(self, key: str | tuple[str, Any]) -> Any:
        column = key[0] if isinstance(key, tuple) else key
        if column not in self.columns:
            raise KeyError(f"There is no column {column!r}. The columns are {list(self.columns)}.")
        if not isinstance(key, tuple):
            return self.columns[column]
        _, row = key
        if str(row) not in self.index:
            raise KeyError(f"There is no row {row!r}. The first rows are {self.index[:10]}.")
        return self.columns[column].item(self.index.index(str(row)))

    def __iter__(self) -> Any:
        return iter(self.columns)

    def to_dict(self) -> dict[str, dict[str, Any]]:
        """Return ``{column: {row: value}}``, which ``pandas.DataFrame`` accepts."""
        return {
            name: dict(zip(self.index, values.tolist(), strict=True))
            for name, values in self.columns.items()
        }

    def __repr__(self) -> str:
        rows = self._format_cells()
        widths = [max(map(_get_text_width, column)) for column in zip(*rows, strict=True)]
        lines = [_escape_control_characters(self.title)]
        for name, *cells in rows:
            line = name + " " * (widths[0] - _get_text_width(name))
            for cell, width in zip(cells, widths[1:], strict=True):
                line += " " * (2 + width - _get_text_width(cell)) + cell
            lines.append(line.rstrip())
        footer_width = max(_get_text_width(lines[1]), _MIN_FOOTER_WIDTH)
        # Non-breaking spaces keep each diagnostic on one line.
        entries = [entry.replace(" ", "\xa0") for entry in self._format_diagnostics()]
        for paragraph in ["   ".join(entries), *self._format_notes()]:
            wrapped = wrap(paragraph, footer_width, break_long_words=False, break_on_hyphens=False)
            lines += [line.replace("\xa0", " ") for line in wrapped]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        # No colours are set, so the table follows the theme of the page.
        header, *rows = [[_escape_html(cell) for cell in row] for row in self._format_cells()]
        head = "".join(f'<th scope="col" style="text-align:right">{c}</th>' for c in header[1:])
        body = "".join(
            f'<tr><th scope="row" style="text-align:left">{name}</th>'
            + "".join(f'<td style="text-align:right;white-space:nowrap">{c}</td>' for c in cells)
            + "</tr>"
            for name, *cells in rows
        )
        diagnostics = " ".join(
            f'<span style="display:inline-block;margin-right:1.2em">{_escape_html(entry)}</span>'
            for entry in self._format_diagnostics()
        )
        # A zero width with a minimum makes the text wrap to the table, and not widen it.
        footer = "".join(
            f'<tr><td colspan="{len(header)}" style="text-align:left;min-width:20em">'
            f'<div style="width:0;min-width:100%">{paragraph}</div></td></tr>'
            for paragraph in [diagnostics, *map(_escape_html, self._format_notes())]
            if paragraph
        )
        return (
            '<table class="mlcore-table mathjax_ignore tex2jax_ignore">'
            '<caption style="caption-side:top;text-align:left;color:inherit;font-weight:bold">'
            f"{_escape_html(self.title)}</caption><thead><tr><td></td>{head}</tr></thead>"
            f'<tbody>{body}</tbody><tfoot style="border-top:1px solid gray">{footer}</tfoot>'
            "</table>"
        )

    def _format_cells(self) -> list[list[str]]:
        """Return the displayed cells, with the names in the first row and the first column."""
        names = list(self.columns)
        displayed = _select_displayed(len(names), _MAX_DISPLAYED_COLUMNS)
        columns = [None if j is None else names[j] for j in displayed]
        rows = [["", *(_ELLIPSIS if name is None else name for name in columns)]]
        for i in _select_displayed(len(self.index), _MAX_DISPLAYED_ROWS):
            if i is None:
                rows.append([_ELLIPSIS] * len(rows[0]))
                continue
            values = [_ELLIPSIS if name is None else self.columns[name].item(i) for name in columns]
            cells = [
                _format_value(value, self.formats.get(name or ""), values)
                for name, value in zip(columns, values, strict=True)
            ]
            rows.append([self.index[i], *cells])
        return [[_escape_control_characters(cell) for cell in row] for row in rows]

    def _format_diagnostics(self) -> list[str]:
        return [
            f"{name}: {_format_value(value, self.formats.get(name), [])}"
            for name, value in self.diagnostics.items()
        ]

    def _format_notes(self) -> list[str]:
        R, C = len(self.index), len(self.columns)
        if R <= _MAX_DISPLAYED_ROWS and C <= _MAX_DISPLAYED_COLUMNS:
            return self.notes
        return [f"The table is {R:,} by {C:,}; to_dict() returns all of it.", *self.notes]


def _deduplicate_names(names: Iterable[Any]) -> list[str]:
    texts = list(map(str, names))
    used_names = set(texts)
    last_suffix: dict[str, int] = {}
    for i, text in enumerate(texts):
        if text not in last_suffix:
            last_suffix[text] = 0
            continue
        while texts[i] in used_names:
            last_suffix[text] += 1
            texts[i] = f"{text}.{last_suffix[text]}"
        used_names.add(texts[i])
    return texts


def _select_displayed(count: int, limit: int) -> list[int | None]:
    """Return the indices to display, with None in place of those that are omitted."""
    if count <= limit:
        return list(range(count))
    half = min(limit // 2, 10)
    return [*range(half), None, *range(count - half, count)]


def _format_value(value: Any, specification: str | None, row: list[Any]) -> str:
    if isinstance(value, bool) or not isinstance(value, Real):
        return str(value)
    number = float(value)
    if math.isnan(number):
        return "n/a"
    if specification is not None:
        return format(value, specification)
    if isinstance(value, Integral):
        return str(value)
    if number == 0 or math.isinf(number):
        return f"{number:zg}"
    digits = _count_digits(number, row)
    exponent = int(f"{number:.{digits - 1}e}".partition("e")[2])  # after rounding
    if -4 <= exponent < max(digits, 7):
        return f"{number:.{max(digits - 1 - exponent, 0)}f}"
    return f"{number:.{digits - 1}e}"


def _count_digits(number: float, row: list[Any]) -> int:
    """Return the significant digits that distinguish a number from the others in its row.

    An estimate and the limits of its interval may differ only in late digits, as timestamps do.
    """
    gaps = [abs(other / number - 1) for other in row if isinstance(other, float)]
    gap = min((gap for gap in gaps if gap > 1e-13), default=1.0)  # a smaller one is rounding error
    if gap > 10.0 ** (1 - _SIGNIFICANT_DIGITS):
        return _SIGNIFICANT_DIGITS
    return 2 + math.ceil(-math.log10(gap))


def _escape_control_characters(text: str) -> str:
    return "".join(repr(c)[1:-1] if category(c) == "Cc" else c for c in text)


def _get_text_width(text: str) -> int:
    """Return the number of terminal cells: two for a wide character, none for a combining one."""
    return sum(1 + (east_asian_width(c) in "WF") for c in text if category(c) not in ("Mn", "Cf"))


def _escape_html(text: str) -> str:
    # Some front ends ignore the table's classes, but none pairs delimiters across elements.
    return escape(text).replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")
