"""Edits and prepared models, checked against graphs that are built afresh."""

import random
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import RANDOM_GRAPH, SCORE, Connection, Server

EDGES = "SELECT edges FROM simgraph_info('g')"


def all_scores(sql: Connection, graph: str, measure: str) -> list[float]:
    return [
        score or 0  # a node that lost its edges is in one graph and not in the other
        for (score,) in sql(
            """SELECT simgraph_score(%s, u, v, %s) FROM generate_series(0, 14) u,
               generate_series(0, 14) v WHERE u <> v ORDER BY u, v""",
            graph,
            measure,
        )
    ]


@pytest.mark.parametrize("directed", [False, True])
def test_random_edits_agree_with_a_rebuild(server: Server, sql: Connection, directed: bool) -> None:
    build = """SELECT simgraph_build(%s, 'TABLE truth', directed => %s, replace => true,
                                     source_type => 'n', target_type => 'n')"""
    sql("""CREATE TABLE truth(u int, v int, weight int, PRIMARY KEY (u, v));
           INSERT INTO truth VALUES (0, 1, 2), (1, 2, 3)""")
    sql(build, "live", directed)
    sql("SELECT simgraph_prepare('live', 'katz:alpha=0.001')")
    reader = server.connect("ann")
    dice = random.Random(1)
    for step in range(60):
        u, v = dice.sample(range(15), 2)
        key = (u, v) if directed else (min(u, v), max(u, v))
        action = dice.choice(["add", "add", "set", "remove"])
        row = f"{u}, {v}" if action == "remove" else f"{u}, {v}, {step % 5 + 1}"
        sql("BEGIN")
        if step % 2:
            count = sql.value(f"SELECT simgraph_{action}_edge('live', {row})")
        else:
            query = f"SELECT {row}" + ("" if action == "remove" else " AS weight")
            count = sql.value(f"SELECT simgraph_{action}_edges('live', %s)", query)
        if action != "add":
            sql("DELETE FROM truth WHERE (u, v) = %s", key)
        if action != "remove":
            sql(
                """INSERT INTO truth VALUES (%s, %s, %s) ON CONFLICT (u, v)
                   DO UPDATE SET weight = truth.weight + excluded.weight""",
                *key,
                step % 5 + 1,
            )
        assert count == sql.value("SELECT count(*) FROM truth")
        sql("SELECT simgraph_score('live', 0, 2, 'cn:weights=product')")
        sql("ROLLBACK" if step % 7 == 3 else "COMMIT")
        if step == 40:
            sql("SELECT simgraph_compact('live')")
        if step % 6 == 5:
            sql(build, "fresh", directed)
            for measure in "cn:weights=product", "katz:alpha=0.001":
                expected = pytest.approx(all_scores(sql, "fresh", measure), abs=1e-9)
                for connection in sql, reader, server.connect("ann"):
                    assert all_scores(connection, "live", measure) == expected


def test_a_statement_edits_by_what_it_reads(sql: Connection) -> None:
    sql("""SELECT simgraph_add_edge('g', u, target)
           FROM unnest(ARRAY['a', 'b', 'c', 'd', 'e']) u, simgraph_predict('g', u, 9, 'cn')""")
    assert sql.value(EDGES) == 9  # b and e had no common neighbour when the statement began


def test_edits_keep_types_and_times(sql: Connection) -> None:
    sql("SELECT simgraph_build('t', 'SELECT 1, 1 WHERE false')")
    assert sql("SELECT simgraph_predict('t', 1, 5, NULL, 'user', 'film')") == []
    add = "SELECT simgraph_add_edge('t', %s, 1, NULL, %s, 'user', 'film')"
    sql(add, 1, "2020-01-01")
    sql(add, 2, "2020-01-02")
    assert sql("SELECT nodes, timed, types FROM simgraph_info('t')") == [
        (3, True, ["user", "film"])
    ]
    assert sql("SELECT target FROM simgraph_similar('t', 1, source_type => 'user')") == [(2,)]
    for call, cause in {
        "add_edge('t', 3, 1)": "several types",
        "add_edge('g', 'a', 'z', source_type => 'x', target_type => 'y')": "has no types",
        "add_edge('g', 'a', NULL)": "target is null",
        "add_edge('g', 'a', 'z', -1)": "-1",
        "set_edge('g', 'a', 'b', 0)": "remove it",
        "add_edges('g', 'SELECT 1, 2, 3 AS cost')": "costs",
    }.items():
        assert cause in sql.error(f"SELECT simgraph_{call}")
    assert sql.value(EDGES) == 5


def test_rows_that_repeat_an_edge(sql: Connection) -> None:
    sql("SELECT simgraph_build('w', 'SELECT u, v, w AS weight FROM edges')")
    for action, score in ("add", 18), ("set", 14), ("remove", 12):
        sql(f"SELECT simgraph_{action}_edges('w', $$ VALUES ('a', 'b'), ('a', 'b') $$)")
        assert sql.value("SELECT simgraph_score('w', 'a', 'c', 'cn:weights=product')") == score
    sql("SELECT simgraph_remove_edges('w', $$ SELECT 'd', 'e', 0 AS weight $$)")
    sql("SELECT simgraph_remove_edge('w', 'zebra', 'a')")
    assert sql("SELECT nodes, edges FROM simgraph_info('w')") == [(5, 3)]


def test_edits_are_compacted_when_they_pile_up(sql: Connection) -> None:
    stored = "SELECT count(*) FROM g WHERE kind = 'edit'"
    sql("SELECT simgraph_add_edge('g', 'a', i::text) FROM generate_series(1, 1003) i")
    assert (sql.value(stored), sql.value(EDGES)) == (3, 1008)
    sql("SELECT simgraph_add_edges('g', 'SELECT -i, 0 FROM generate_series(1, 50000) i')")
    assert (sql.value(stored), sql.value(EDGES)) == (0, 51008)


@pytest.mark.parametrize("level", ["READ COMMITTED", "REPEATABLE READ"])
def test_two_writers_lose_no_edit(server: Server, sql: Connection, level: str) -> None:
    other = server.connect("ann")
    other(f"BEGIN ISOLATION LEVEL {level}; {EDGES}")
    sql("BEGIN; SELECT simgraph_add_edge('g', 'a', 'x')")
    assert other.value(EDGES) == 5
    edit = "SELECT simgraph_add_edge('g', 'c', 'x')"
    with ThreadPoolExecutor() as pool:
        second = pool.submit(other.value if level == "READ COMMITTED" else other.error, edit)
        server.wait_for("wait_event_type = 'Lock'")
        sql("COMMIT")
        if level == "READ COMMITTED":
            assert second.result() == 7
        else:
            assert second.result().startswith("40001")
    other("COMMIT")
    assert sql.value(SCORE) == (3 if level == "READ COMMITTED" else 2)


def test_connections_share_a_prepared_model(server: Server, sql: Connection) -> None:
    sql(RANDOM_GRAPH)
    predict = "SELECT * FROM simgraph_predict('r', 5000000001)"
    expected = sql(predict)
    assert "simgraph_prepare would" in sql.link.notices[-1]
    measure = sql.value("SELECT simgraph_prepare('r')")
    assert sql.value("SELECT prepared FROM simgraph_info('r')") == [measure]
    other = server.connect("ann")
    assert other(predict) == expected
    assert other.link.notices == []
    assert len(server.shared_files()) == 2

    query = "SELECT u, v FROM pairs LIMIT 900"
    sql("SELECT simgraph_build('r', %s, false, 'n', 'n', replace => true)", query)
    assert sql.value("SELECT prepared FROM simgraph_info('r')") == [measure]
    assert sql(predict) != expected
    unprepare = "SELECT simgraph_unprepare('r', %s)"
    assert (sql.value(unprepare, measure), sql.value(unprepare, measure)) == (True, False)


def test_a_trained_model_is_used_and_follows_edits(server: Server, sql: Connection) -> None:
    sql(RANDOM_GRAPH)
    sql("SELECT simgraph_prepare('r', 'learned')")
    scores = "SELECT simgraph_score('r', u, v, 'learned') FROM pairs ORDER BY u, v LIMIT 50"
    before = sql(scores)
    sql("SELECT simgraph_remove_edges('r', 'SELECT u, v FROM pairs WHERE (u + v) % 3 = 0')")
    moved = sql(scores)
    assert moved != before
    assert server.connect("ann")(scores) == moved
    sql("SELECT simgraph_compact('r')")
    assert server.connect("ann")(scores) == moved
    sql("SELECT simgraph_prepare('r', 'learned')")
    assert sql(scores) != moved


def test_a_measure_that_depends_on_the_types_needs_them(sql: Connection) -> None:
    sql("SELECT simgraph_build('t', 'SELECT u, v FROM edges', false, 'user', 'film')")
    assert sql.value("SELECT simgraph_prepare('t', 'rp3')") == "rp3"
    assert "give source_type" in sql.error("SELECT simgraph_prepare('t', 'auto')")
    assert sql.value("SELECT simgraph_prepare('t', 'auto', 'user', 'film')") == sql.value(
        "SELECT simgraph_prepare('t', NULL, 'user', 'film')"
    )


def test_a_model_from_the_command_is_imported(sql: Connection, tmp_path: Path) -> None:
    (tmp_path / "g.sgraph").write_bytes(sql.value("SELECT simgraph_export('g')"))
    prepare = ["simgraph", "prepare", "g.sgraph", "-m", "commute", "-o", "g.sgmodel"]
    subprocess.run(prepare, cwd=tmp_path, check=True)
    model = (tmp_path / "g.sgmodel").read_bytes()
    assert sql.value("SELECT simgraph_import_model('g', %s)", model) == "commute"
    assert sql.value("SELECT simgraph_score('g', 'd', 'e', 'commute')") == pytest.approx(10)
    assert sql.error("SELECT simgraph_import_model('g', %s)", model[:-8]).startswith("22000")
    sql("SELECT simgraph_add_edge('g', 'a', 'c')")
    assert "graph" in sql.error("SELECT simgraph_import_model('g', %s)", model)


def test_edits_and_models_survive_a_crash_and_a_dump(server: Server, sql: Connection) -> None:
    sql("SELECT simgraph_prepare('g', 'commute'), simgraph_add_edge('g', 'e', 'f')")
    server.stop(signal.SIGQUIT)
    server.start()
    server.copy_by_dump("copy")
    for database in "test", "copy":
        assert server.connect("ann", database)(
            """SELECT edges, prepared, round(simgraph_score('g', 'e', 'f', 'commute'))
               FROM simgraph_info('g')"""
        ) == [(6, ["commute"], 12)]
