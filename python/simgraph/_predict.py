"""The whole job of predicting links, in one call."""

from typing import Unpack

from ._catalog import aimed
from ._files import Path
from ._graph import Graph
from ._labels import Property
from ._model import Model
from ._native import lib
from ._ranking import Query
from ._table import Lookup, Table


class Predictions(Table):
    """A table of source, target and score, with the measure that found them."""

    measure: str  # pass it to `predict` or `Model` to skip the search
    report: str | None  # how well that measure found edges that were hidden from it

    def __repr__(self) -> str:
        return f"{super().__repr__()}\n{self.report or self.measure}"


def predict(
    graph: Graph | Path,
    k: int = 10,
    *,
    best: int | None = None,
    cutoff: float | None = None,
    measure: str | None = None,
    **query: Unpack[Query],
) -> Predictions:
    """The k likeliest missing links of each node or, with `best`, that many pairs overall.

    Known links are left out, and nodes come with their display names if the graph has any. Without
    a `measure`, the one that best finds the graph's own hidden edges is used.
    """
    if not isinstance(graph, Graph):
        graph = Graph.read(graph)
    ends = query.get("source_type"), query.get("target_type")
    measure = graph.advise("predict", *ends) if measure is None else measure
    query.setdefault("exclude_links", True)
    with Model(graph, aimed(measure, *ends, best or 0)) as model:
        if best is None:
            table = model.top_k(k, cutoff=cutoff, **query)
        else:
            table = model.best(best, cutoff=cutoff, **query)
        columns = table._columns
        names = Property(graph._open, lib.SIMGRAPH_PROPERTY_NAME)
        if names.exist:
            columns |= {
                f"{end}_name": Lookup(names, table.ids[end]) for end in ("source", "target")
            }
        result = Predictions(columns)
        result.measure, result.report = model.description, model.report
    return result
