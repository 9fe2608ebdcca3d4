"""Many rows at once. pyarrow is imported only here and only when needed, since that takes a while."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from . import _native
from ._native import Tool
from ._receipts import FilePath, Outcome, key_text, time_text

if TYPE_CHECKING:
    import pyarrow
    from typing_extensions import Unpack

NAMED_AS_ON_THE_COMMAND_LINE = ("decimal_mark", "date_format", "utc_offset", "encoding", "sheet")


class Options(TypedDict, total=False):
    """The keyword arguments of `batch`."""

    map: Mapping[str, str]
    set: Mapping[str, object]
    keep: str | Sequence[str]
    decimals: Mapping[str, int]
    decimal_mark: Literal["point", "comma"]
    date_format: str
    utc_offset: str
    encoding: str
    sheet: str
    only: Outcome | Sequence[Outcome]
    receipts: bool
    jobs: int
    at: datetime | str
    key: FilePath


def batch(tool: str | Tool, table: object, **options: Unpack[Options]) -> pyarrow.Table:
    """Checks each row of a table, on all cores and without the GIL. A row that is refused is a result too.

    Args:
        tool: The tool's id or short name, or what `load` gave.
        table: A table of pyarrow, Polars, pandas, DuckDB or anything else that gives an Arrow stream, or a file's path.
        map: For an input, the column that holds it.
        set: For an input, the value that every row shares.
        keep: Columns to show in the result, as text. They never change a hash.
        decimals: For an input that is a display amount, its token's decimals.
        decimal_mark, date_format, utc_offset, encoding, sheet: As on the command line.
        only: The outcomes to return. The default is all of them.
        receipts: Whether to add the column "receipt", with each whole receipt as JSON.
        jobs: How many threads to use.
        at, key: As for `run`.

    Returns:
        For each row, in order: "line", the kept columns, "outcome", the tool's figures, "message" and "execution_hash".
        A row for which the rule goes past a limit or meets an internal error has the outcome "fault", the cause as its
        message, and no hash. `only` never leaves it out.

    Raises:
        LookupError: If there is no such tool.
        ValueError: If the columns or the options do not give the tool's inputs, or the file is broken.
        OSError: If the file cannot be read.
    """
    return _native.batch(tool, readable(table, options.get("decimal_mark") == "comma"), settings(options)).read_all()


def settings(options: Options) -> dict[str, object]:
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    if unknown := given.keys() - Options.__annotations__.keys():
        raise TypeError(f"there is no option {min(unknown)}: the options are {', '.join(Options.__annotations__)}")

    def several(name: str) -> list[str]:
        value = given.get(name, ())
        return [value] if isinstance(value, str) else list(value)

    reading = [("keep", column) for column in several("keep")]
    for name in ("map", "set", "decimals"):
        reading += [(name, f"{path}={_native.cell(path, value)}") for path, value in given.get(name, {}).items()]
    reading += [(name.replace("_", "-"), given[name]) for name in NAMED_AS_ON_THE_COMMAND_LINE if name in given]
    return {
        "reading": reading,
        "only": several("only"),
        "receipts": given.get("receipts", False),
        "jobs": given.get("jobs"),
        "at": time_text(given.get("at")),
        "key": key_text(given.get("key")),
    }


def readable(table: Any, has_commas: bool) -> object:  # noqa: ANN401
    """A path, or something that gives an Arrow stream."""
    if isinstance(table, str | os.PathLike):
        return table
    library = next(
        (kind.__module__.partition(".")[0] for kind in type(table).__mro__ if kind.__name__ == "DataFrame"), ""
    )
    if library == "pandas":
        return from_pandas(table, has_commas)
    if library == "polars":
        # Arrow has no 128-bit integers.
        return table.cast({name: str for name, kind in table.schema.items() if str(kind).endswith("Int128")})
    if library == "pyspark":
        raise TypeError(f"a Spark DataFrame goes to {__package__}.spark.batch, which leaves its rows on the executors")
    if not hasattr(table, "__arrow_c_stream__"):
        raise TypeError(f"table is a {type(table).__name__}: give a data frame, an Arrow table or a file's path")
    return table


def from_pandas(frame: Any, has_commas: bool) -> pyarrow.Table:  # noqa: ANN401
    """A column of objects may hold integers past 64 bits, or floats among them. Arrow would refuse or round those."""
    import pyarrow

    def text(name: str, value: object) -> str:
        try:
            cell = _native.cell(name, value.tolist() if hasattr(value, "tolist") else value)
        except TypeError:
            return str(value)
        # As text, a number is read with the decimal mark of the texts beside it.
        return cell.replace(".", ",") if has_commas and isinstance(value, float | Decimal) else cell

    def array(name: str, column: Any) -> pyarrow.Array:  # noqa: ANN401
        if column.dtype != object:
            return pyarrow.array(column)
        cells = [None if absent else text(name, value) for value, absent in zip(column, column.isna(), strict=True)]
        return pyarrow.array(cells, pyarrow.large_string())

    named = frame.reset_index(allow_duplicates=True) if any(frame.index.names) else frame
    columns = [(str(name), array(str(name), column)) for name, column in named.items()]
    return pyarrow.Table.from_arrays([column for _, column in columns], [name for name, _ in columns])
