"""What both modes share: checked input, the choice of mode, and graphs from Arrow tables."""

from collections.abc import Iterable, Iterator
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
from .._builder import Builder, Types, end_types
from .._catalog import aimed
from .._catalog import measure as find_measure
from .._columns import Ids
from .._context import call, configure
from .._convert import Array, Mirrored, choice, mirrored_rule, required_text, string, text, whole
from .._errors import ArgumentError, OutOfMemoryError, UnsupportedError
from .._graph import Graph
from .._model import Model
from .._native import ffi, lib
from .._table import Table

checked_pyarrow()

DEFAULT_MEMORY_LIMIT = 2 << 30
ENDS = "source", "target"
END_TYPES = "source_type", "target_type"
MOST_BLOCKS = 1024
MOST_TYPES = 256
MOST_SAMPLED_EDGES = 1 << 20
BATCH_TEXT_BYTES = 1 << 30
# Generous figures for what the library holds while it builds a graph and ranks by a local measure.
BYTES_PER_EDGE = 48
BYTES_PER_WEIGHT = 64
BYTES_PER_NODE = 160


class Options(TypedDict, total=False):
    """How to take the edges, and how to divide the work."""

    directed: bool
    mirrored: Mirrored
    types: Types  # of the sources and targets; or else the columns source_type and target_type
    time: str  # the column that holds times, as numbers, dates or timestamps
    source_type: str  # of the nodes that are asked about
    target_type: str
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


def _checked(name: str, table: DataFrame, types: dict[str, str]) -> DataFrame:
    """The columns that a job reads, in its own types. A null in them fails the query."""
    columns = []
    for column, column_type in types.items():
        failure = sql.raise_error(f"the {column} column of {name} holds a null; drop those rows")
        columns.append(sql.coalesce(sql.col(column).cast(column_type), failure).alias(column))
    return table.select(columns)


def _has_types(name: str, table: DataFrame) -> bool:
    found = {column.lower() for column in table.columns} & set(END_TYPES)
    if len(found) == 1:
        raise ArgumentError(f"{name} needs both source_type and target_type, or neither")
    return bool(found)


def _with_types(table: DataFrame, names: Iterable[str | None]) -> DataFrame:
    return table.withColumns(dict(zip(END_TYPES, map(sql.lit, names), strict=True)))


def _checked_edges(edges: DataFrame, label_type: str, options: Options) -> DataFrame:
    types = dict.fromkeys(ENDS, label_type)
    for field in edges.schema:
        if field.name.lower() == "weight":
            if not isinstance(field.dataType, NumericType):
                raise TypeError(f"weight must be a number, not {field.dataType.simpleString()}")
            types["weight"] = "double"
    if options.get("types") is not None:
        edges = _with_types(edges, end_types(options["types"]))
    if _has_types("edges", edges):
        types |= dict.fromkeys(END_TYPES, "string")
    if "time" not in options:
        return _checked("edges", edges, types)
    time = edges[options["time"]]
    if not isinstance(edges.select(time).schema[0].dataType, NumericType):
        time = time.cast("timestamp")
    return _checked("edges", edges.withColumn("time", time), types | {"time": "double"})


def _node_types(edges: DataFrame, given: Types) -> tuple[str, ...]:
    if given is not None:
        return tuple(dict.fromkeys(map(str, end_types(given))))
    if "source_type" not in edges.columns:
        return ()
    names = edges.select(sql.explode(sql.array(*END_TYPES))).distinct().limit(MOST_TYPES + 1)
    return tuple(sorted(name for (name,) in names.collect()))


def _whole_graph_need(measure: str, options: Options, edges: DataFrame) -> str | None:
    """What keeps a job from being divided into blocks, if anything does."""

    def given(parameter: str) -> str:
        if parameter not in about.parameters:
            return ""
        value = ffi.new("char[]", 1 << 12)
        names = required_text("the measure", measure), text("a parameter", parameter)
        call(lib.simgraph_measure_get, *names, len(value), value)
        return string(value)

    about = find_measure(measure)
    if (
        not about.local
        or given("via")
        or given("direction") == "through"
        or given("weighting") == "bm25"
    ):
        return measure
    if "time" in options:
        return "a job with times"
    if options.get("types") is None and "source_type" in edges.columns:
        return "a job with columns of types"
    return None


@dataclass(frozen=True)
class Job:
    """What every task needs to know. With types, each table has the columns `END_TYPES`."""

    measure: str
    directed: bool
    mirrored: Mirrored
    memory_limit: int
    blocks: int
    label_type: str
    types: tuple[str, ...] = ()  # in the order of their nodes
    source_type: str | None = None
    target_type: str | None = None

    @staticmethod
    def plan(edges: DataFrame, measure: str, options: Options) -> tuple[DataFrame, "Job"]:
        for name in options:
            choice("an option", name, list(Options.__annotations__))
        mirrored = options.get("mirrored", "equal")
        mirrored_rule(mirrored)
        label_type = _label_type("edges", edges)
        edges = _checked_edges(edges, label_type, options)
        need = _whole_graph_need(measure, options, edges)
        types = _node_types(edges, options.get("types"))
        asked = options.get("source_type"), options.get("target_type")
        for name, each in zip(END_TYPES, asked, strict=True):
            if each is not None and not types:
                raise ArgumentError(f"{name} needs edges with types; give types=")
            choice(name, each, [None, *types])

        limit = whole("memory_limit", options.get("memory_limit", DEFAULT_MEMORY_LIMIT), bits=64)
        blocks = options.get("blocks")
        if blocks is None:
            blocks = _fewest_blocks(edges, limit) if limit and not need else 1
        if not 1 <= whole("blocks", blocks) <= MOST_BLOCKS:
            raise ArgumentError(f"blocks must be from 1 to {MOST_BLOCKS}, not {blocks}")
        if blocks > 1 and need:
            raise UnsupportedError(f"{need} needs the whole graph, so it takes only blocks=1")
        directed, measure = bool(options.get("directed")), aimed(measure, *asked, 0)
        job = Job(measure, directed, mirrored, limit, blocks, label_type, types, *asked)
        if blocks > 1 and not types:
            job._check_sample(edges)
        return edges, job

    def _check_sample(self, edges: DataFrame) -> None:
        """Looks for two kinds of node in as many edges as the driver has room for."""
        room = self.memory_limit // (BYTES_PER_EDGE + 2 * BYTES_PER_NODE) or MOST_SAMPLED_EDGES
        share = min(room, MOST_SAMPLED_EDGES) / max(edges.count(), 1)
        self.graph(edges.select(*ENDS).sample(min(share, 1.0), 0).toArrow(), check_ends=True)

    def direction(self) -> str:
        """Which arcs a local measure follows. Asking also checks the measure's parameters."""
        model = Model(Graph.from_ids([0], [1], directed=self.directed), self.measure)
        return str(model.parameter("direction")) if self.directed else "both"

    def limits(self) -> AbstractContextManager[object]:
        task = TaskContext.get()
        return configure(threads=task.cpus() if task else None, memory_limit=self.memory_limit)

    def _rows_by_type(self, table: Any, end: str) -> Iterator[tuple[str | None, Any, Any]]:
        """Each type, with the rows in which an end has it, and that end's labels there."""
        if not self.types:
            yield None, slice(None), table[end]
        for name in self.types:
            rows = pyarrow.compute.equal(table[f"{end}_type"], name)
            yield name, np.asarray(rows, bool), table[end].filter(rows)

    def find(self, graph: Graph, table: Any, end: str) -> Ids:
        """The nodes of one end of a table's rows."""
        ids, found = np.empty(len(table), np.uint32), 0
        for name, rows, labels in self._rows_by_type(table, end):
            if len(labels):
                ids[rows] = graph.find(labels, name).array
                found += len(labels)
        if found < len(table):
            for name in table[f"{end}_type"].unique().to_pylist():
                choice(f"{end}_type", name, self.types)
        return Ids(ids)

    def graph(self, edges: Any, *, check_ends: bool = False) -> Graph:
        """The graph of an Arrow table, with nodes in sorted order so that ties agree everywhere.

        With `check_ends`, columns that seem to number two kinds of node are refused.
        """
        label_type = pyarrow.int64() if self.label_type == "long" else pyarrow.large_string()
        for end in ENDS:  # plain strings stop at 2 GiB
            edges = edges.set_column(
                edges.column_names.index(end), end, edges[end].cast(label_type)
            )
        builder, known = Builder._at_once(), 0
        ids = np.empty((2, len(edges)), np.uint32)
        for ends in zip(*(self._rows_by_type(edges, end) for end in ENDS), strict=True):
            chunks = [chunk for _, _, labels in ends for chunk in labels.chunks]
            nodes = pyarrow.chunked_array(chunks, label_type).unique().sort()
            for numbers, (_, rows, labels) in zip(ids, ends, strict=True):
                numbers[rows] = pyarrow.compute.index_in(labels, nodes).to_numpy() + known
            builder.add_nodes(nodes, type=ends[0][0])
            known += len(nodes)
        weights, times = (
            edges[name].to_numpy() if name in edges.column_names else None
            for name in ("weight", "time")
        )
        if weights is not None:  # repeats must add up in the same order in every task
            order = np.argsort(weights, kind="stable")
            ids, weights = ids[:, order], weights[order]
            times = None if times is None else times[order]
        builder.add_edges(
            Ids(ids[0]),
            Ids(ids[1]),
            weights,
            times=times,
            directed=self.directed,
            mirrored=self.mirrored,
        )
        if check_ends:
            check = lib.simgraph_builder_check_ends
            builder._steps.append(lambda handle: call(check, handle, ffi.NULL, ffi.NULL))
        return Graph.build(builder)

    def top_k(
        self, model: Model, k: int, exclude_links: bool, sources: Array, targets: Ids | None = None
    ) -> Iterator[Table]:
        """The matches of those of the sources that have the type asked for."""
        return model.stream(
            k=k,
            sources=Ids(sources),
            targets=targets,
            source_type=self.source_type,
            target_type=self.target_type,
            exclude_links=exclude_links,
        )

    def pairs(self, model: Model, table: Any) -> Iterator[Any]:
        scores = model.pairs(*(self.find(model.graph, table, end) for end in ENDS))
        return self.batches(table.append_column("score", pyarrow.array(scores)))

    def type_columns(self, *ends: str) -> list[str]:
        return [f"{end}_type" for end in ends if self.types]

    def schema(self, *more: str) -> str:
        ends = f"source {self.label_type}", f"target {self.label_type}"
        types = [f"{name} string" for name in self.type_columns(*ENDS)]
        return ", ".join([*ends, "score double", *types, *more])

    def batches(self, table: Any, **more: Any) -> Iterator[Any]:
        """An Arrow table of source, target, score and types, with more, as Spark takes it."""
        names = *ENDS, "score", *self.type_columns(*ENDS)
        columns = {name: table[name] for name in names} | more
        return spark_batches(pyarrow.table(columns), self.label_type, *ENDS)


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
            if f"{name}_type" in columns:
                columns[f"{name}_type"] = columns[f"{name}_type"].cast(pyarrow.string())
        yield pyarrow.record_batch(columns)


def checked_pairs(pairs: DataFrame, job: Job, edge_types: Types) -> DataFrame:
    if _label_type("pairs", pairs) != job.label_type:
        raise TypeError("pairs and edges must both have integer labels or both have strings")
    types = dict.fromkeys(ENDS, job.label_type)
    if job.types and not _has_types("pairs", pairs):
        usual = end_types(edge_types)
        ends = job.source_type or usual[0], job.target_type or usual[1]
        if None in ends:
            raise ArgumentError("pairs needs source_type and target_type, as columns or options")
        pairs = _with_types(pairs, ends)
    return _checked("pairs", pairs, types | dict.fromkeys(job.type_columns(*ENDS), "string"))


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
