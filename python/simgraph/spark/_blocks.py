"""The mode for a graph that fits no executor, with a local measure.

A hash of its label puts each node in a block. The task of blocks i <= j gets every edge that
touches either, so it has those nodes' whole neighbour lists, and the library applies its own rules
to them. With each neighbour's degree in the whole graph, which a first pass finds block by block,
the task's scores are exact. It ranks i against j and j against i, and Spark merges the lists by
rank key.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any

import numpy as np
import pyarrow
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as sql

from .._catalog import measure as find_measure
from .._convert import Array
from .._graph import Graph
from .._labels import Ids
from .._model import Model
from .._table import node_table
from ._job import ENDS, Job, spark_batches


def _with_blocks(table: DataFrame, job: Job) -> DataFrame:
    return table.withColumns(
        {f"{end}_block": sql.pmod(sql.xxhash64(end), job.blocks).cast("int") for end in ENDS}
    )


def _task_of(first: Column, second: Column, job: Job) -> Column:
    return sql.least(first, second) * job.blocks + sql.greatest(first, second)


def _runs(batches: Iterable[Any]) -> Iterator[tuple[int, Any]]:
    """Cuts batches that are sorted by task wherever the task changes."""
    for batch in batches:
        tasks = np.unique(batch["task"].to_numpy(), return_index=True, return_counts=True)
        for task, start, length in zip(*tasks, strict=True):
            yield int(task), batch.slice(start, length)


def _map_tasks(
    rows: DataFrame, job: Job, count: int, work: Callable[[int, Any], Iterable[Any]], schema: str
) -> DataFrame:
    """Calls `work` with each task's rows as one Arrow table, one task at a time."""

    def run(batches: Iterable[Any]) -> Iterator[Any]:
        with job.limits():
            for task, runs in groupby(_runs(batches), key=lambda run: run[0]):
                yield from work(task, pyarrow.Table.from_batches(batch for _, batch in runs))

    return rows.repartition(count, "task").sortWithinPartitions("task").mapInArrow(run, schema)


def _by_node(job: Job, graph: Graph, edges: Any, *names: str) -> list[Array]:
    """Turns values that the edges carry for each end into values for each node."""
    values = [np.zeros(graph.node_count, np.int32) for _ in names]
    for end in ENDS:
        ids = job.find(graph, edges, end).array
        for name, array in zip(names, values, strict=True):
            array[ids] = edges[f"{end}_{name}"].to_numpy()
    return values


def count_degrees(job: Job, block: int, edges: Any) -> list[Any]:
    """For each node of a block, the entries in its column of the matrix that the measure reads."""
    direction, oriented = job.direction(), edges
    if direction == "out":  # a graph's degrees count its rows, so this one is the transpose
        names = [*ENDS, *job.type_columns(*ENDS)]
        swapped = [*ENDS[::-1], *job.type_columns(*ENDS[::-1])]
        oriented = edges.rename_columns(dict(zip(names, swapped, strict=True)))
    elif job.directed and direction == "both":
        job = replace(job, directed=False, mirrored="max")
    graph = job.graph(oriented)
    own = _by_node(job, graph, edges, "block")[0] == block
    nodes = np.flatnonzero(own).astype(np.uint32)
    table = node_table(graph._labels, {"node": nodes}, degree=graph.degrees()[own].astype(np.int32))
    return [*spark_batches(table.to_arrow(), job.label_type, "node")]


def _degrees(edges: DataFrame, job: Job) -> DataFrame:
    job.direction()  # a wrong parameter fails here, before any task starts
    blocks = sql.explode(sql.array_distinct(sql.array("source_block", "target_block")))
    rows, schema = edges.withColumn("task", blocks), f"node {job.label_type}, degree int"
    schema += ", node_type string" * bool(job.types)
    return _map_tasks(rows, job, job.blocks, partial(count_degrees, job), schema)


def _shards(edges: DataFrame, job: Job) -> tuple[DataFrame, dict[str, int]]:
    """A copy of each edge, with its ends' degrees, for each task; and the whole graph's totals."""
    edges = _with_blocks(edges, job)
    degrees = _degrees(edges, job)
    nodes, total = degrees.agg(sql.count("*"), sql.sum("degree")).collect()[0]
    for end in ENDS:
        types = job.type_columns(end)
        edges = edges.join(degrees.toDF(end, f"{end}_degree", *types).hint("merge"), [end, *types])

    def tasks_of(end: str) -> Column:
        every_block = sql.sequence(sql.lit(0), sql.lit(job.blocks - 1))
        return sql.transform(every_block, lambda other: _task_of(edges[f"{end}_block"], other, job))

    tasks = sql.explode(sql.array_union(*map(tasks_of, ENDS)))
    return edges.withColumn("task", tasks), {"total-nodes": nodes, "total-degree": total or 0}


def _model(job: Job, edges: Any, totals: dict[str, int]) -> tuple[Model, Array]:
    """A shard's model, and the block of each of its nodes."""
    graph = job.graph(edges)
    blocks, degrees = _by_node(job, graph, edges, "block", "degree")
    known = find_measure(job.measure).parameters
    settings: dict[str, Any] = {**totals, "degrees": degrees}
    needed = {name: value for name, value in settings.items() if name in known}
    return Model(graph, job.measure, **needed), blocks


def _task_count(job: Job) -> int:
    return job.blocks * (job.blocks + 1) // 2


def rank_shard(
    job: Job, totals: dict[str, int], k: int, exclude_links: bool, task: int, edges: Any
) -> Iterator[Any]:
    """Ranks each of a task's two blocks against the other."""
    model, blocks = _model(job, edges, totals)
    first, second = divmod(task, job.blocks)
    for sides in {(first, second), (second, first)}:
        sources, targets = (np.flatnonzero(blocks == side) for side in sides)
        for table in job.top_k(model, k, exclude_links, sources, Ids(targets)):
            yield from job.batches(table.to_arrow(), key=model.rank_keys(table["score"]))


def top_k(edges: DataFrame, job: Job, k: int, exclude_links: bool) -> DataFrame:
    shards, totals = _shards(edges, job)
    rank = partial(rank_shard, job, totals, k, exclude_links)
    lists = _map_tasks(shards, job, _task_count(job), rank, job.schema("key long"))
    order = Window.partitionBy("source", *job.type_columns("source"))
    later_type = [sql.col(name) != job.types[0] for name in job.type_columns("target")]
    order = order.orderBy(sql.desc("key"), *later_type, "target")
    return lists.withColumn("rank", sql.row_number().over(order)).where(f"rank <= {k}").drop("key")


def score_pairs(edges: DataFrame, job: Job, pairs: DataFrame) -> DataFrame:
    shards, totals = _shards(edges, job)
    task = _task_of(sql.col("source_block"), sql.col("target_block"), job)
    asked = _with_blocks(pairs, job).withColumns({"task": task, "asked": sql.lit(True)})

    def score(_task: int, rows: Any) -> Iterable[Any]:
        wanted = rows.filter(rows["asked"].is_valid())
        if len(wanted):
            model, _ = _model(job, rows.filter(rows["asked"].is_null()), totals)
            yield from job.pairs(model, wanted)

    rows = shards.unionByName(asked, allowMissingColumns=True)
    return _map_tasks(rows, job, _task_count(job), score, job.schema())
