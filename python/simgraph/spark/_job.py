"""What both modes share: checked input, the choice of mode, and graphs from Arrow tables."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, TypedDict

import numpy as np
import pyarrow
import pyarrow.compute
from pyspark import TaskContext
from pyspark.sql import DataFrame
from pyspark.sql import functions as sql
from pyspark.sql.types import IntegralType, NumericType, StringType

from .._arrow import checked_pyarrow
from .._builder import Builder
from .._catalog import measure as find_measure
from .._columns import Ids
from .._context import configure
from .._convert import Mirrored, choice, mirrored_rule, whole
from .._errors import ArgumentError, OutOfMemoryError, UnsupportedError
from .._graph import Graph
from .._model import Model

checked_pyarrow()

DEFAULT_MEMORY_LIMIT = 2 << 30
ENDS = "source", "target"
MOST_BLOCKS = 1024
BATCH_TEXT_BYTES = 1 << 30
# Generous figures for what the library holds while it builds a graph and ranks by a local measure.
BYTES_PER_EDGE = 48
BYTES_PER_WEIGHT = 64
BYTES_PER_NODE = 160


class Options(TypedDict, total=False):
    """How to take the edges, and how to divide the work."""

    directed: bool
    mirrored: Mirrored
    memory_limit: int  # the bytes that the library may hold in each task, and on the driver
    blocks: int  # 1 ships the whole graph to each executor; by default, the fewest that fit


def _label_type(name: str, table: DataFrame) -> str:
    """The SQL type that holds the labels of both ends."""
    types = {field.name.lower(): field.dataType for field in table.schema}
    if not {"source", "target"} <= types.keys():
        raise ArgumentError(f"{name} needs the columns source and target, not {table.columns}")
    for kind, label_type in (IntegralType, "long"), (StringType, "string"):
        if isinstance(types["source"], kind) and isinstance(types["target"], kind):
            return label_type
    raise TypeError(
        f"the source and target of {name} must both be integers or both be strings, not "
        f"{types['source'].simpleString()} and {types['target'].simpleString()}"
    )


def _checked(name: str, table: DataFrame, label_type: str, *weight: str) -> DataFrame:
    """The columns that a job reads, in its own types. A null in them fails the query."""
    types = {"source": label_type, "target": label_type} | dict.fromkeys(weight, "double")
    columns = []
    for column, column_type in types.items():
        failure = sql.raise_error(f"the {column} column of {name} holds a null; drop those rows")
        columns.append(sql.coalesce(sql.col(column).cast(column_type), failure).alias(column))
    return table.select(columns)


@dataclass(frozen=True)
class Job:
    """What every task needs to know."""

    measure: str
    directed: bool
    mirrored: Mirrored
    memory_limit: int
    blocks: int
    label_type: str

    @staticmethod
    def plan(edges: DataFrame, measure: str, options: Options) -> tuple[DataFrame, "Job"]:
        for name in options:
            choice("an option", name, list(Options.__annotations__))
        mirrored = options.get("mirrored", "equal")
        mirrored_rule(mirrored)
        local = find_measure(measure).local
        label_type = _label_type("edges", edges)
        weight = [field for field in edges.schema if field.name.lower() == "weight"]
        if weight and not isinstance(weight[0].dataType, NumericType):
            raise TypeError(f"weight must be a number, not {weight[0].dataType.simpleString()}")
        edges = _checked("edges", edges, label_type, *["weight"] * len(weight))

        limit = whole("memory_limit", options.get("memory_limit", DEFAULT_MEMORY_LIMIT), bits=64)
        blocks = options.get("blocks")
        if blocks is None:
            blocks = _fewest_blocks(edges, limit) if local and limit else 1
        if not 1 <= whole("blocks", blocks) <= MOST_BLOCKS:
            raise ArgumentError(f"blocks must be from 1 to {MOST_BLOCKS}, not {blocks}")
        if blocks > 1 and not local:
            raise UnsupportedError(f"{measure} needs the whole graph, so it takes only blocks=1")
        directed = bool(options.get("directed"))
        return edges, Job(measure, directed, mirrored, limit, blocks, label_type)

    def direction(self) -> str:
        """Which arcs a local measure follows. Asking also checks the measure's parameters."""
        model = Model(Graph.from_ids([0], [1], directed=self.directed), self.measure)
        return str(model.parameter("direction")) if self.directed else "both"

    def limits(self) -> AbstractContextManager[object]:
        task = TaskContext.get()
        return configure(threads=task.cpus() if task else None, memory_limit=self.memory_limit)

    def graph(self, edges: Any) -> Graph:
        """The graph of an Arrow table, with nodes in sorted order so that ties agree everywhere."""
        label_type = pyarrow.int64() if self.label_type == "long" else pyarrow.large_string()
        ends = [edges[end].cast(label_type) for end in ENDS]  # plain strings stop at 2 GiB
        nodes = pyarrow.chunked_array(ends[0].chunks + ends[1].chunks, label_type).unique().sort()
        ids = [pyarrow.compute.index_in(end, nodes).to_numpy() for end in ends]
        weights = edges["weight"].to_numpy() if "weight" in edges.column_names else None
        if weights is not None:  # repeats must add up in the same order in every task
            order = np.argsort(weights, kind="stable")
            ids, weights = [end[order] for end in ids], weights[order]
        builder = Builder._at_once().add_nodes(nodes)
        builder.add_edges(
            Ids(ids[0]), Ids(ids[1]), weights, directed=self.directed, mirrored=self.mirrored
        )
        return Graph.build(builder)

    def schema(self, *more: str) -> str:
        ends = f"source {self.label_type}", f"target {self.label_type}"
        return ", ".join([*ends, "score double", *more])

    def batches(self, table: Any, **more: Any) -> Iterator[Any]:
        """An Arrow table of source, target and score, with more columns, as Spark takes it."""
        return spark_batches(
            pyarrow.table({name: table[name] for name in (*ENDS, "score")} | more),
            self.label_type,
            *ENDS,
        )


def spark_batches(table: Any, label_type: str, *label_columns: str) -> Iterator[Any]:
    """A table in batches whose columns of labels have Spark's type, and fit its 32-bit offsets."""
    if not len(table):
        return
    arrow_type, rows = pyarrow.int64(), len(table)
    if label_type == "string":
        lengths = (pyarrow.compute.binary_length(table[name]) for name in label_columns)
        longest = max(pyarrow.compute.max(each).as_py() for each in lengths)
        arrow_type, rows = pyarrow.string(), BATCH_TEXT_BYTES // (longest + 1)
    for batch in table.to_batches(rows):
        columns = dict(zip(batch.column_names, batch.columns, strict=True))
        for name in label_columns:  # a slice keeps the whole column's offsets until it is copied
            columns[name] = pyarrow.concat_arrays([columns[name]]).cast(arrow_type)
        yield pyarrow.record_batch(columns)


def checked_pairs(pairs: DataFrame, job: Job) -> DataFrame:
    if _label_type("pairs", pairs) != job.label_type:
        raise TypeError("pairs and edges must both have integer labels or both have strings")
    return _checked("pairs", pairs, job.label_type)


def task_bytes(
    edge_bytes: float, edges: float, node_bytes: float, nodes: float, blocks: int
) -> float:
    """What one task needs. Two blocks touch at most 4 / blocks of the edges."""
    task_edges = edges * min(4 / blocks, 1)
    return edge_bytes * task_edges + node_bytes * min(nodes, 2 * nodes / blocks + task_edges)


def _fewest_blocks(edges: DataFrame, memory_limit: int) -> int:
    label = sql.explode(sql.array("source", "target")).alias("label")
    length = sql.avg(sql.octet_length(sql.col("label").cast("string")))
    totals = edges.select(label).agg(sql.count("*"), sql.approx_count_distinct("label"), length)
    ends, nodes, label_bytes = totals.collect()[0]
    edge_bytes = BYTES_PER_EDGE + BYTES_PER_WEIGHT * ("weight" in edges.columns)
    node_bytes = BYTES_PER_NODE + 2 * (label_bytes or 0)
    for blocks in range(1, MOST_BLOCKS + 1):
        if task_bytes(edge_bytes, ends / 2, node_bytes, nodes, blocks) <= memory_limit:
            return blocks
    raise OutOfMemoryError(
        f"{ends // 2:,} edges do not fit tasks of {memory_limit:,} bytes even in {MOST_BLOCKS} "
        "blocks; raise memory_limit"
    )
