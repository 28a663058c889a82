"""Spark's results against one machine's, on a cluster of two executor processes on loopback."""

import os
import signal
import sys
from itertools import combinations_with_replacement, groupby, islice
from pathlib import Path

import numpy as np
import pyarrow
import pyspark
import pytest
import simgraph
import simgraph.spark
from pyspark.sql import SparkSession
from simgraph.spark import _blocks, _snapshot
from simgraph.spark._job import Job

LOCAL = [
    each.name for each in simgraph.measures() if each.local and each.name not in ("split", "custom")
]


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    # The cluster's workers write below Spark's home, so they get one of their own.
    home = tmp_path_factory.mktemp("spark")
    for part in "bin", "jars", "python":
        (home / part).symlink_to(Path(pyspark.__file__).parent / part)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_HOME", str(home))
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_LOCAL_HOSTNAME", "127.0.0.1")
        patch.setenv("SPARK_SCALA_VERSION", "2.13")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.setenv("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
        settings = {
            "spark.ui.enabled": False,
            "spark.ui.showConsoleProgress": False,
            "spark.log.level": "OFF",
            "spark.sql.shuffle.partitions": 2,
            "spark.default.parallelism": 2,
            "spark.sql.execution.arrow.maxRecordsPerBatch": 1500,
            "spark.shuffle.io.maxRetries": 0,
            "spark.locality.wait": 0,
            "spark.task.maxFailures": 2,
        }
        session = SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings)
        with session.getOrCreate() as started:
            yield started


def edge_table(nodes, count, *, text=False, weighted=False):
    """Edges with hubs, loops, repeats and mirrors; and zero weights, which leave bare nodes."""
    random = np.random.default_rng(count)
    ends = (random.random((2, count)) ** 2 * nodes).astype(np.int64) * 7 - 50
    ends[:, 0] = 10**12
    sources, targets = ([f"é{each}" for each in end] for end in ends) if text else ends
    columns = {"source": sources, "target": targets}
    if weighted:
        columns["weight"] = random.choice([0, 0.1, 0.7, 2], count)
    return pyarrow.table(columns).sort_by("weight") if weighted else pyarrow.table(columns)


def one_machine(table, measure, **options):
    nodes = sorted({*table["source"].to_pylist(), *table["target"].to_pylist()})
    weights = table["weight"] if "weight" in table.column_names else None
    graph = simgraph.Graph.from_edges(
        table["source"], table["target"], weights, nodes=nodes, **options
    )
    return simgraph.Model(graph, measure)


def in_order(result):
    rows = result.toArrow().sort_by([("source", "ascending"), ("rank", "ascending")])
    return [(row["source"], row["target"], row["score"]) for row in rows.to_pylist()]


def losing_an_executor(result, marker):
    """Kills the executor of the first task that gives any rows."""

    def die_once(batches):
        for batch in batches:
            try:
                marker.touch(exist_ok=False)
            except FileExistsError:
                yield batch
                continue
            daemon = Path(f"/proc/{os.getppid()}/stat").read_text()
            executor = int(daemon.rpartition(")")[2].split()[1])
            assert b"CoarseGrainedExecutorBackend" in Path(f"/proc/{executor}/cmdline").read_bytes()
            marker.write_text(str(executor))
            os.kill(executor, signal.SIGKILL)

    return result.mapInArrow(die_once, result.schema)


def test_manual(spark, run_manual, capsys):
    run_manual("docs/spark.md", capsys)


def test_snapshot_takes_a_global_measure(spark):
    table = edge_table(60, 300, text=True)
    edges, model = spark.createDataFrame(table), one_machine(table, "katz")
    found = in_order(simgraph.spark.top_k(edges, "katz", 3))
    expected = list(model.top_k(3))
    assert [row[0] for row in found] == [row.source for row in expected]
    assert [row[2] for row in found] == pytest.approx([row.score for row in expected], abs=1e-8)


@pytest.mark.parametrize("blocks", [1, 3])
def test_pairs_of_a_weighted_directed_graph(spark, blocks):
    table, measure = edge_table(80, 900, text=True, weighted=True), "ra1:weights=product,tail=0.5"
    pairs = table.drop_columns("weight").slice(300, 400)
    frames = spark.createDataFrame(table), spark.createDataFrame(pairs)
    found = simgraph.spark.score_pairs(*frames, measure, directed=True, blocks=blocks).collect()
    sources, targets = pairs.to_pydict().values()
    scores = one_machine(table, measure, directed=True).pairs(sources, targets)
    assert scores.any()
    assert sorted(map(tuple, found)) == sorted(zip(sources, targets, scores, strict=True))


def ratings():
    """Users and movies that are numbered separately, and the same with each end's type."""
    random = np.random.default_rng(0)
    table = pyarrow.table({"source": random.integers(90, size=900), "target": np.arange(900) % 40})
    builder = simgraph.Builder().add_nodes(range(90), type="user")
    builder.add_nodes(range(40), type="movie").add_edges(*table.columns, types=("user", "movie"))
    return table, simgraph.Graph.build(builder)


def typed_rows(result):
    order = [(name, "ascending") for name in ("source", "rank")]
    rows = result.toArrow().sort_by([("source_type", "descending"), *order]).drop_columns("rank")
    return [tuple(row.values()) for row in rows.to_pylist()]


@pytest.mark.parametrize("measure", ["auto", "learned:effort=0.05"])
def test_a_trained_model_is_shipped(spark, measure):
    table, graph = ratings()
    asked = {"source_type": "user", "target_type": "movie", "exclude_links": True}
    edges = spark.createDataFrame(table)
    found = simgraph.spark.top_k(edges, measure, 3, types=("user", "movie"), **asked)
    assert typed_rows(found) == list(simgraph.predict(graph, 3, measure=measure, **asked))


@pytest.mark.parametrize("blocks", [1, 2])
def test_two_kinds_of_node_are_kept_apart(spark, blocks):
    table, graph = ratings()
    edges, model = spark.createDataFrame(table), simgraph.Model(graph, "ra")
    with pytest.raises(simgraph.InputError, match="numbered separately.*types="):
        simgraph.spark.top_k(edges, "ra", blocks=blocks)
    options = {"types": ("user", "movie"), "blocks": blocks}
    assert typed_rows(simgraph.spark.top_k(edges, "ra", 3, **options)) == list(model.top_k(3))
    asked = {"source_type": "movie", "target_type": "movie"}
    found = simgraph.spark.top_k(edges, "ra", 3, **options, **asked)
    assert typed_rows(found) == list(model.top_k(3, **asked))
    pairs = spark.createDataFrame([(1, 2)], "source int, target int")
    [row] = simgraph.spark.score_pairs(edges, pairs, "ra", **options, **asked).collect()
    assert tuple(row) == (1, 2, model.score(1, 2, **asked), "movie", "movie")


def test_columns_of_types_and_times(spark):
    rows = [(1, 1, "user", "movie", 0), (2, 1, "user", "movie", 2), (1, 2, "user", "user", 2)]
    schema = "source int, target int, source_type string, target_type string, day int"
    edges, measure = spark.createDataFrame(rows, schema), "cn:via=movie,half-life=1"
    found = simgraph.spark.top_k(edges, measure, time="day", source_type="user")
    assert typed_rows(found) == [(1, 2, 0.25, "user", "user"), (2, 1, 0.25, "user", "user")]
    for each in "cn", "cosine:weighting=bm25":
        with pytest.raises(simgraph.UnsupportedError, match="whole graph"):
            simgraph.spark.top_k(edges, each, blocks=2)


def test_blocks_take_a_graph_past_the_memory_limit(spark):
    table, limit = edge_table(1000, 60_000), 1_400_000
    edges = spark.createDataFrame(table)
    with pytest.raises(simgraph.OutOfMemoryError):
        simgraph.spark.top_k(edges, "ra", memory_limit=limit, blocks=1)
    found = simgraph.spark.top_k(edges, "ra", 3, memory_limit=limit)
    assert in_order(found) == list(one_machine(table, "ra").top_k(3))


def test_bad_input_names_its_cause(spark):
    def top_k(rows, schema, measure="cn", **options):
        return simgraph.spark.top_k(spark.createDataFrame(rows, schema), measure, **options)

    plain = [(1, 2)], "source int, target int"
    with pytest.raises(Exception, match="target column of edges holds a null"):
        top_k([(1, None)], "source int, target int")
    with pytest.raises(simgraph.InputError, match="(?i)nan"):
        top_k([(1, 2, float("nan"))], "source int, target int, weight double", blocks=1)
    with pytest.raises(TypeError, match="not double and int"):
        top_k([(1.0, 2)], "source double, target int")
    with pytest.raises(TypeError, match="weight must be a number"):
        top_k([(1, 2, "3")], "source int, target int, weight string")
    with pytest.raises(simgraph.ArgumentError, match="needs the columns"):
        top_k([(1, 2)], "a int, b int")
    with pytest.raises(simgraph.UnsupportedError, match="whole graph"):
        top_k(*plain, "katz", blocks=2)
    with pytest.raises(simgraph.ArgumentError, match="threshold"):
        top_k(*plain, "ra1:treshold=3", blocks=2)
    with pytest.raises(simgraph.OutOfMemoryError, match="raise memory_limit"):
        top_k(*plain, memory_limit=1)


@pytest.mark.parametrize("blocks", [1, 3])
def test_an_executor_is_lost_midway(spark, tmp_path, blocks):
    table, marker = edge_table(300, 2500, text=True), tmp_path / "killed"
    result = simgraph.spark.top_k(
        spark.createDataFrame(table), "cn", 4, exclude_links=True, blocks=blocks
    )
    found = in_order(losing_an_executor(result, marker))
    assert not Path("/proc", marker.read_text()).exists()
    assert found == list(one_machine(table, "cn").top_k(4, exclude_links=True))


@pytest.mark.parametrize("direction", [None, "out", "in", "both"])
@pytest.mark.parametrize("weighted", [False, True])
def test_every_local_measure_is_exact_on_shards(direction, weighted):
    """Runs the tasks' own code without a cluster, which would take seconds for each measure."""
    table, blocks = edge_table(70, 400, weighted=weighted), 3
    options = {"directed": direction is not None, "mirrored": "sum"}
    ends = {end: table[end].to_numpy() for end in _blocks.ENDS}
    for end, labels in ends.items():
        table = table.append_column(f"{end}_block", [labels % blocks])

    def touching(table, *wanted):
        return table.filter(np.isin([end % blocks for end in ends.values()], wanted).any(axis=0))

    job = Job(
        f"cn:direction={direction or 'out'}",
        **options,
        memory_limit=0,
        blocks=blocks,
        label_type="long",
    )
    counted = [_blocks.count_degrees(job, b, touching(table, b)) for b in range(blocks)]
    degrees = dict(
        zip(
            *pyarrow.table(pyarrow.concat_batches(sum(counted, []))).to_pydict().values(),
            strict=True,
        )
    )
    totals = {"total-nodes": len(degrees), "total-degree": sum(degrees.values())}
    for end, labels in ends.items():
        table = table.append_column(f"{end}_degree", [[degrees[label] for label in labels]])

    for name in LOCAL:
        measure = f"{name}:direction={direction or 'out'}"
        measure += ",tail=0.7" * ("tail" in simgraph.measure(name).parameters)
        job = Job(measure, **options, memory_limit=0, blocks=blocks, label_type="long")
        rows = [
            row
            for i, j in combinations_with_replacement(range(blocks), 2)
            for batch in _blocks.rank_shard(
                job, totals, 4, True, i * blocks + j, touching(table, i, j)
            )
            for row in batch.to_pylist()
        ]
        rows.sort(key=lambda row: (row["source"], -row["key"], row["target"]))
        merged = [
            (row["source"], row["target"], row["score"])
            for _, group in groupby(rows, lambda row: row["source"])
            for row in islice(group, 4)
        ]
        expected = one_machine(table, measure, **options).top_k(4, exclude_links=True)
        assert merged == list(expected), measure


def test_labels_past_two_gibibytes_in_a_column():
    long = "x" * 1_000_000
    chunk = pyarrow.table(
        {"source": [long] * 10, "target": list("abcdeabcde"), "weight": [1.0] * 10}
    )
    table, job = pyarrow.concat_tables([chunk] * 220), Job("cn", False, "equal", 0, 1, "string")
    assert job.graph(table).edges()["weight"].tolist() == [440] * 5
    wide = table["source"].cast(pyarrow.large_string()).combine_chunks()
    scored = {"source": wide, "target": table["target"], "score": table["weight"]}
    scored = pyarrow.table(scored).combine_chunks()
    assert sum(len(batch) for batch in job.batches(scored)) == 2200


def test_ranges_have_equal_work():
    assert _snapshot.equal_ranges(np.array([6, 1, 1, 1, 1, 1, 1, 3, 3]), 3) == [0, 1, 7, 9]
    assert _snapshot.equal_ranges(np.array([]), 3) == [0]


def test_ranks_go_on_across_batches():
    assert _snapshot.ranks(np.array([4, 4, 6, 6, 7]), 4, 2).tolist() == [3, 4, 1, 2, 1]
