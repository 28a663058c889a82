"""The mode for a graph that fits an executor: ship it once with its model, and share the work."""

import hashlib
import logging
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow
from pyspark import SparkFiles
from pyspark.sql import DataFrame

from .._convert import Array
from .._errors import OutOfMemoryError
from .._graph import Graph
from .._model import Model
from ._job import Job

RANGES_PER_CORE = 4


def _ship(edges: DataFrame, write: Callable[[Path], None], suffix: str) -> str:
    """Sends a file to the executors, and gives its name there.

    Spark keeps a file until the application ends, so the name follows the content, and later jobs
    on the same graph do not ship it again.
    """
    folder = Path(SparkFiles.getRootDirectory(), "simgraph")
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        draft = Path(scratch, f"draft{suffix}")
        write(draft)
        with draft.open("rb") as file:
            path = folder / f"{hashlib.file_digest(file, 'sha256').hexdigest()}{suffix}"
        draft.replace(path)
    if not Path(SparkFiles.get(path.name)).exists():
        edges.sparkSession.sparkContext.addFile(str(path))
    return path.name


def _prepare(edges: DataFrame, job: Job) -> tuple[Model, Callable[[], Model]]:
    """Makes the model on the driver, and gives it with a function that opens it in a task."""
    saved = None
    with job.limits():
        model = Model(job.graph(edges.toArrow(), check_ends=True), job.measure)
        # Queries need not hold all that preparing does, so the tasks may yet have room for theirs.
        with suppress(OutOfMemoryError):
            saved = _ship(edges, model.write, ".sgmodel")
    snapshot, measure = _ship(edges, model.graph.write, ".sgraph"), model.description
    if model.report:
        logging.getLogger("simgraph").info(model.report)

    def open_model() -> Model:
        """Maps the files, so that the tasks on one executor share their memory."""
        integers = job.label_type == "long"
        graph = Graph.read(SparkFiles.get(snapshot), map=True, integer_labels=integers)
        if saved is None:
            return Model(graph, measure)
        return Model.read(graph, SparkFiles.get(saved), map=True)

    return model, open_model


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
    model, open_model = _prepare(edges, job)
    graph = model.graph
    work = np.ones(graph.node_count)
    if model.measure.local:
        direction = str(model.parameter("direction")) if job.directed else "both"
        work += _two_step_paths(graph, direction) + k
    if job.source_type:
        work *= graph.node_types == job.source_type
    cores = edges.sparkSession.sparkContext.defaultParallelism
    bounds = equal_ranges(work, cores * RANGES_PER_CORE)
    next(job.top_k(model, k, exclude_links, np.empty(0, np.uint32)), None)  # refuses a wrong query

    def rank_ranges(batches: Iterable[Any]) -> Iterator[Any]:
        with job.limits(), open_model() as model:
            for index in (index for batch in batches for index in batch["id"].to_pylist()):
                sources, last = np.arange(bounds[index], bounds[index + 1]), (-1, 0)
                for table in job.top_k(model, k, exclude_links, sources):
                    numbers = ranks(table.ids["source"], *last)
                    last = table.ids["source"][-1], numbers[-1]
                    yield from job.batches(table.to_arrow(), rank=numbers)

    ranges = edges.sparkSession.range(len(bounds) - 1, numPartitions=max(len(bounds) - 1, 1))
    return ranges.mapInArrow(rank_ranges, job.schema("rank int"))


def score_pairs(edges: DataFrame, job: Job, pairs: DataFrame) -> DataFrame:
    _, open_model = _prepare(edges, job)

    def score(batches: Iterable[Any]) -> Iterator[Any]:
        with job.limits(), open_model() as model:
            for batch in batches:
                yield from job.pairs(model, pyarrow.table(batch))

    return pairs.mapInArrow(score, job.schema())
