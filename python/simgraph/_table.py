"""Results, as named columns. A column of nodes holds ids, and becomes labels only on request."""

from collections import namedtuple
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from ._convert import Array, NodeIds
from ._labels import Labels, Property

if TYPE_CHECKING:
    import pandas
    import pyarrow


class Lookup(NamedTuple):
    """A column of labels or types that have not been looked up yet."""

    values: Property
    ids: NodeIds


class Table:
    """Named columns of equal length.

    `table["score"]` is a NumPy array, and iterating gives the rows as named tuples. Polars, DuckDB
    and PyArrow take a table directly, through the Arrow stream interface.
    """

    def __init__(self, columns: dict[str, Array | Lookup]) -> None:
        self._columns = columns

    @property
    def columns(self) -> list[str]:
        return list(self._columns)

    @property
    def ids(self) -> "Table":
        """The same table with dense ids in place of labels, and no types. Nothing is copied."""
        return Table(
            {
                name: column.ids if isinstance(column, Lookup) else column
                for name, column in self._columns.items()
                if not isinstance(column, Lookup) or isinstance(column.values, Labels)
            }
        )

    def __len__(self) -> int:
        column = next(iter(self._columns.values()))
        return len(column.ids if isinstance(column, Lookup) else column)

    def __getitem__(self, name: str) -> Array:
        if not isinstance(name, str):
            raise TypeError("a table takes a column's name; for rows, use head() or iterate")
        if name not in self._columns:
            raise KeyError(f"the table has no column {name!r}; its columns are {self.columns}")
        column = self._columns[name]
        return column.values.take(column.ids) if isinstance(column, Lookup) else column

    def __contains__(self, name: str) -> bool:
        return name in self._columns

    def __iter__(self) -> Iterator[Any]:
        row = namedtuple("Row", self.columns, rename=True)  # type: ignore[misc]  # fields vary
        return map(row, *(self[name].tolist() for name in self._columns))

    def head(self, count: int = 10) -> "Table":
        return Table(
            {
                name: Lookup(column.values, column.ids[:count])
                if isinstance(column, Lookup)
                else column[:count]
                for name, column in self._columns.items()
            }
        )

    def to_dict(self) -> dict[str, Array]:
        return {name: self[name] for name in self._columns}

    def to_pandas(self) -> "pandas.DataFrame":
        import pandas

        return pandas.DataFrame(self.to_dict())

    def to_arrow(self) -> "pyarrow.Table":
        import pyarrow

        return pyarrow.table(
            {
                name: column.values.take_arrow(column.ids) if isinstance(column, Lookup) else column
                for name, column in self._columns.items()
            }
        )

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.to_arrow().__arrow_c_stream__(requested_schema)

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds labels, and not the graph that turns ids into them."""
        return vars(self) | {"_columns": self.to_dict()}

    def __repr__(self) -> str:
        rows = [self.columns, *([_cell(value) for value in row] for row in self.head(20))]
        widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        if len(self) >= len(rows):
            lines.append(f"... {len(self):,} rows in all")
        return "\n".join(lines)


def _cell(value: object) -> str:
    shown = f"{value:.6g}" if isinstance(value, float) else str(value)
    return shown if shown.isprintable() else repr(shown)


def node_table(labels: Labels, nodes: dict[str, NodeIds], **values: Array) -> Table:
    """Columns of nodes, then of values, then of the nodes' types if the graph has any."""
    columns: dict[str, Array | Lookup] = {name: Lookup(labels, ids) for name, ids in nodes.items()}
    columns |= values
    if labels.typed:
        columns |= {f"{name}_type": Lookup(labels.types, ids) for name, ids in nodes.items()}
    return Table(columns)
