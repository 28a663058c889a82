"""Other libraries' tables, as sources of columns."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np

from ._arrow import checked_pyarrow
from ._errors import NotFoundError
from ._table import Table


class Frame:
    """The columns of a table of any library, found by name in any letter case."""

    def __init__(self, table: Any) -> None:
        if hasattr(table, "collect_schema") and not hasattr(table, "__len__"):  # lazy, in Polars
            table = table.collect()
        indexed = hasattr(table, "to_numpy") or isinstance(table, Table)
        if hasattr(table, "__arrow_c_stream__") and not indexed:  # such as a query in DuckDB
            table = checked_pyarrow().table(table)
        names: Any
        if isinstance(table, Mapping):
            names = table
        elif isinstance(table, np.ndarray):
            names = table.dtype.names
        else:
            names = getattr(table, "column_names", getattr(table, "columns", None))
        if names is None:
            raise TypeError(f"a table with named columns is needed, not {type(table).__name__}")
        self._table, self._names = table, list(names)

    def _find(self, name: Hashable) -> list[Hashable]:
        if name in self._names:
            return [name]
        return [each for each in self._names if str(each).lower() == str(name).lower()]

    def __contains__(self, name: Hashable) -> bool:
        return bool(self._find(name))

    def __getitem__(self, name: Hashable) -> Any:
        found = self._find(name)
        if len(found) != 1:
            raise NotFoundError(f"the table has no column {name!r}; its columns are {self._names}")
        return self._table[found[0]]
