"""The tools on Spark. The executors need this package too."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import pyarrow
from pyspark.sql import DataFrame
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema

from . import _native
from ._batch import Options, settings
from ._native import Tool

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["batch"]


def batch(tool: str | Tool, dataframe: DataFrame, **options: Unpack[Options]) -> DataFrame:
    """Checks each row, lazily, on the executors. It takes the options of the package's own `batch`.

    The result has no "line", since Spark's rows have no order: name what identifies a row in `keep`. The columns are
    matched with the inputs at once, from the schema alone. A `key` is sent to the executors, and so is the text of a
    loaded spec.
    """
    # Spark gives each task one core, and a task that runs again must give the same receipts.
    shared = settings(options)
    shared |= {"jobs": shared["jobs"] or 1, "at": shared["at"] or _native.now()}
    names = dataframe.columns
    no_rows = to_arrow_schema(dataframe.schema).empty_table()
    schema = from_arrow_schema(_native.batch(tool, no_rows, shared).schema.remove(0))

    def check(batches: Iterable[pyarrow.RecordBatch]) -> Iterator[pyarrow.RecordBatch]:
        for rows in batches:
            table = pyarrow.Table.from_arrays(rows.columns, names)
            yield from _native.batch(tool, table, shared).read_all().remove_column(0).to_batches()

    # Spark would take a dot in a name for a field of a struct.
    return dataframe.toDF(*(f"column_{index}" for index in range(len(names)))).mapInArrow(check, schema)
