"""The mode for a graph that fits an executor: ship its snapshot once, and share out the sources."""

import hashlib
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow
from pyspark import SparkFiles
from pyspark.sql import DataFrame

from .._convert import Array
from .._graph import Graph
from .._labels import Ids
from .._model import Model
from ._job import Job

RANGES_PER_CORE = 4


def _ship(edges: DataFrame, job: Job) -> tuple[Model, str]:
    """Builds the graph on the driver, and gives its model and the name of its shipped snapshot.

    The model shows at once whether the measure is right. Spark keeps a file until the application
    ends, so the name follows the content, and later jobs on the same graph ship nothing.
    """
    with job.limits():
        model = Model(job.graph(edges.toArrow()), job.measure)
    folder = Path(SparkFiles.getRootDirectory(), "simgraph")
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        draft = Path(scratch, "draft.sgraph")
        model.graph.write(draft)
        with draft.open("rb") as file:
            path = folder / f"{hashlib.file_digest(file, 'sha256').hexdigest()}.sgraph"
        draft.replace(path)
    if not Path(SparkFiles.get(path.name)).exists():
        edges.sparkSession.sparkContext.addFile(str(path))
    return model, path.name


def _task_model(snapshot: str, job: Job) -> Model:
    """Maps the snapshot, so that the tasks on one executor share its memory."""
    graph = Graph.read(SparkFiles.get(snapshot), map=True, integer_labels=job.label_type == "long")
    return Model(graph, job.measure)


def _two_step_paths(graph: Graph, direction: str) -> Array:
    """The work of a local measure for each source."""
    edges = graph.edges().ids
    rows, columns = edges["source"], edges["target"]
    if direction == "in":
        rows, columns = columns, rows
    elif direction == "both":
        rows, columns = np.concatenate([rows, columns]), np.concatenate([columns, rows])
    return np.bincount(rows, np.bincount(columns)[columns], graph.node_count)


def equal_ranges(work: Array, count: int) -> list[int]:
    """The bounds of at most `count` ranges of nearly equal work."""
    done = np.cumsum(work)
    cuts = np.searchsorted(done, np.arange(1, count) * work.sum() / count, side="right")
    return sorted({0, *cuts.tolist(), len(work)})


def ranks(sources: Array, last_source: int, last_rank: int) -> Array:
    """Numbers each source's rows from 1. The first source may go on from an earlier batch."""
    numbers = np.arange(1, len(sources) + 1) - np.searchsorted(sources, sources)
    numbers[sources == last_source] += last_rank
    return numbers.astype(np.int32)


def top_k(edges: DataFrame, job: Job, k: int, exclude_links: bool) -> DataFrame:
    model, snapshot = _ship(edges, job)
    cores = edges.sparkSession.sparkContext.defaultParallelism
    if model.measure.local:
        work = _two_step_paths(model.graph, job.direction()) + k + 1
        bounds = equal_ranges(work, cores * RANGES_PER_CORE)
    else:  # each task must prepare the model afresh, so there are few of them
        bounds = equal_ranges(np.ones(model.graph.node_count), cores)

    def rank_ranges(batches: Iterable[Any]) -> Iterator[Any]:
        with job.limits(), _task_model(snapshot, job) as model:
            for index in (index for batch in batches for index in batch["id"].to_pylist()):
                sources = Ids(np.arange(bounds[index], bounds[index + 1]))
                last = -1, 0
                for table in model.stream(k=k, sources=sources, exclude_links=exclude_links):
                    numbers = ranks(table.ids["source"], *last)
                    last = table.ids["source"][-1], numbers[-1]
                    yield from job.batches(table.to_arrow(), rank=numbers)

    ranges = edges.sparkSession.range(len(bounds) - 1, numPartitions=max(len(bounds) - 1, 1))
    return ranges.mapInArrow(rank_ranges, job.schema("rank int"))


def score_pairs(edges: DataFrame, job: Job, pairs: DataFrame) -> DataFrame:
    _, snapshot = _ship(edges, job)

    def score(batches: Iterable[Any]) -> Iterator[Any]:
        with job.limits(), _task_model(snapshot, job) as model:
            for batch in batches:
                scores = model.pairs(batch["source"], batch["target"])
                yield batch.append_column("score", pyarrow.array(scores))

    return pairs.mapInArrow(score, job.schema())
