"""Building graphs and asking them, checked against plain SQL and the command."""

import subprocess
from pathlib import Path

import pytest
from conftest import RANDOM_GRAPH, Connection, Server


@pytest.mark.parametrize("key", ["bigint", "text"])
def test_lateral_joins_agree_with_plain_sql(sql: Connection, key: str) -> None:
    sql(RANDOM_GRAPH)
    for function, expected in ("similar", "common"), ("predict", "missing"):
        ranked = f"""FROM (SELECT DISTINCT u FROM arcs) n,
                     LATERAL simgraph_{function}('r', u::{key}, %s, 'cn')"""
        whole = sql(f"SELECT u, target::bigint, score {ranked} ORDER BY 1, 2", 10**10)
        assert whole == sql(f"SELECT * FROM {expected} ORDER BY 1, 2")
        assert sql(f"SELECT u, rank, score {ranked} ORDER BY 1, 2", 3) == sql(
            f"""SELECT * FROM (SELECT source, row_number() OVER (PARTITION BY source
                ORDER BY score DESC) AS rank, score FROM {expected}) r
                WHERE rank <= 3 ORDER BY 1, 2"""
        )
        assert sql.value(f"SELECT DISTINCT pg_typeof(target)::text {ranked}", 1) == key
    assert sql.value(
        f"""SELECT bool_and(simgraph_score('r', source::{key}, target::{key}, 'cn') = score)
            FROM common"""
    )


def test_missing_links_agree_with_plain_sql(sql: Connection) -> None:
    sql(RANDOM_GRAPH)
    found = sql("""SELECT rank, l.score, m.score FROM simgraph_missing_links('r', 2500, 'cn') l
                   JOIN missing m ON (m.source::text, m.target::text) = (l.source, l.target)
                   ORDER BY rank""")
    best = sql("SELECT score FROM missing WHERE source < target ORDER BY 1 DESC LIMIT 2500")
    assert found == [(rank, score, score) for rank, (score,) in enumerate(best, 1)]


def test_weights_direction_and_mirrored_pairs(sql: Connection) -> None:
    sql(
        "SELECT simgraph_build('w', 'SELECT w::numeric AS weight, v AS target, u AS source "
        "FROM edges;'), simgraph_build('d', 'SELECT u, v FROM edges', directed => true)"
    )
    assert sql("""SELECT simgraph_score('w', 'a', 'c', 'cn:weights=product'),
                         simgraph_score('d', 'a', 'e', 'cn'),
                         simgraph_score('d', 'a', 'e', 'cn:direction=in')""") == [(14, 0, 1)]
    assert sql("SELECT * FROM simgraph_info('d')") == [(5, 5, True, False, False, [], [])]
    both_ways = "SELECT * FROM (VALUES ('a', 'b', 2), ('b', 'a', 5), ('b', 'c', 1)) r(u, v, weight)"
    assert "directed => true, or join them with mirrored => 'sum'" in sql.error(
        "SELECT simgraph_build('m', %s)", both_ways
    )
    for rule, weight in ("sum", 7), ("max", 5):
        sql("SELECT simgraph_build('m', %s, mirrored => %s, replace => true)", both_ways, rule)
        assert sql.value("SELECT simgraph_score('m', 'a', 'c', 'cn:weights=product')") == weight


@pytest.mark.parametrize("kind", ["date", "timestamp", "timestamptz"])
def test_times_reach_the_command(sql: Connection, tmp_path: Path, kind: str) -> None:
    query = f"SELECT u, v, (date '1999-12-29' + w)::{kind} AS time FROM edges"
    sql("SELECT simgraph_build('t', %s)", query)
    (tmp_path / "t.sgraph").write_bytes(sql.value("SELECT simgraph_export('t')"))
    subprocess.run(["simgraph", "convert", "t.sgraph", "-o", "t.csv"], cwd=tmp_path, check=True)
    listed = (tmp_path / "t.csv").read_text()
    assert "a,b,1999-12-30" in listed and "d,e,2000-01-03" in listed


def test_a_snapshot_from_the_command_is_imported(sql: Connection, tmp_path: Path) -> None:
    (tmp_path / "e.csv").write_text("source,target\nx,y\ny,z\n")
    subprocess.run(["simgraph", "convert", "e.csv", "-o", "e.sgraph"], cwd=tmp_path, check=True)
    snapshot = (tmp_path / "e.sgraph").read_bytes()
    assert sql.value("SELECT simgraph_import('e', %s)", snapshot) == 2
    assert sql("SELECT target FROM simgraph_similar('e', 'x')") == [("z",)]
    assert bytes(sql.value("SELECT simgraph_export('e')")) == snapshot
    for other in snapshot[:-64], b"x,y\n", b"":
        assert sql.error("SELECT simgraph_import('f', %s)", other).startswith("22000")


def test_two_kinds_of_node_are_never_merged_unasked(sql: Connection) -> None:
    sql("""CREATE TABLE users(id int PRIMARY KEY); CREATE TABLE films(id int PRIMARY KEY);
           INSERT INTO users VALUES (1), (2); INSERT INTO films VALUES (1), (2);
           CREATE TABLE seen(who int REFERENCES users, what int REFERENCES films);
           INSERT INTO seen VALUES (1, 1), (2, 1), (2, 2)""")
    assert "source_type => 'users', target_type => 'films'" in sql.error(
        "SELECT simgraph_build('s', 'SELECT who, what FROM seen')"
    )
    numbered = """SELECT u, f FROM generate_series(1, 60) u, generate_series(1, 200) f
                  WHERE hashint4(1000 * u + f) % 5 = 0"""
    assert "source_type => 'a', target_type => 'b'" in sql.error(
        "SELECT simgraph_build('s', %s)", numbered
    )

    sql("SELECT simgraph_build('s', 'TABLE seen', source_type => 'user', target_type => 'film')")
    assert sql("SELECT nodes, edges, types FROM simgraph_info('s')") == [(4, 3, ["user", "film"])]
    assert sql("SELECT target FROM simgraph_predict('s', 1, 5, 'rp3', 'user', 'film')") == [(2,)]
    assert sql("SELECT target FROM simgraph_similar('s', 2, source_type => 'film')") == [(1,)]
    assert "give source_type" in sql.error("SELECT simgraph_similar('s', 1)")
    assert "give target_type" in sql.error("SELECT simgraph_predict('s', 1, source_type => 'user')")
    assert "usr" in sql.error("SELECT simgraph_similar('s', 1, source_type => 'usr')")

    sql("""SELECT simgraph_build('t', $$
               SELECT who::text, what::text, 'user' AS source_type, 'film' AS target_type FROM seen
               UNION ALL SELECT '1', 'noir', 'film', 'genre' $$)""")
    assert sql.value("SELECT simgraph_score('t', '2', 'noir', 'cn', 'user', 'genre')") == 1


def test_unknown_and_null_keys_give_nothing(sql: Connection) -> None:
    assert sql("""SELECT key, target, simgraph_score('g', key, 'c', 'cn')
                  FROM unnest(ARRAY['a', 'zebra', NULL]) key
                  LEFT JOIN LATERAL simgraph_predict('g', key, 1, 'cn') ON true""") == [
        ("a", "c", 2),
        ("zebra", None, None),
        (None, None, None),
    ]
    among = "SELECT target FROM simgraph_similar('g', 'a', targets => %s::text[])"
    assert sql(among, ["e", None, "zebra"]) == [("e",)]
    assert sql(among, []) == []
    assert sql.value("SELECT simgraph_build('none', 'SELECT u, v FROM edges WHERE false')") == 0
    assert sql("SELECT * FROM simgraph_similar('none', 'a')") == []


def test_keys_and_names_stay_data(sql: Connection) -> None:
    name = '"x""; DROP TABLE edges; --%s"'
    query = "SELECT k, 'hub'::char(9) FROM unnest(ARRAY['007', '7', '%s'';', '']) k"
    assert sql.value("SELECT simgraph_build(%s, %s)", name, query) == 4
    found = sql("SELECT target FROM simgraph_similar(%s, '7')", name)
    assert found == [("007",), ("%s';",), ("",)]
    assert sql.value("SELECT simgraph_score(%s, 'hub', 'hub', 'cn')", name) == 4
    assert "node '007' has no bigint key" in sql.error("SELECT simgraph_similar(%s, 7)", name)
    assert sql.value("SELECT count(*) FROM edges") == 5


def test_a_database_in_another_encoding(server: Server, sql: Connection) -> None:
    server.connect()("CREATE DATABASE latin TEMPLATE template0 ENCODING 'LATIN1'")
    latin = server.connect(database="latin")
    latin("CREATE EXTENSION simgraph")
    latin("SELECT simgraph_build('g', $$ VALUES ('Zoë', 'x'), ('René', 'x') $$)")
    sql("SELECT simgraph_import('moved', %s)", latin.value("SELECT simgraph_export('g')"))
    assert latin("SELECT target FROM simgraph_similar('g', 'Zoë')") == [("René",)]
    assert sql("SELECT target FROM simgraph_similar('moved', 'Zoë')") == [("René",)]


def test_bad_input_names_its_cause(sql: Connection) -> None:
    for query, cause in {
        "SELECT 1": "a column for each end",
        "SELECT u, v, w FROM edges": 'column "w" of the query has no meaning',
        "SELECT u, v, u AS source FROM edges": "columns 1 and 3 of the query are both its source",
        "SELECT u, NULL AS v FROM edges": 'column "v" of the query is null',
        "SELECT 1.0, 2": "key cannot be of type numeric",
        "SELECT u, v, u AS weight FROM edges": "weight cannot be of type text",
        "SELECT 1, 2, -1 AS weight": "-1",
        "SELECT 1, 2, 'infinity'::date AS time": "time",
        "SELECT 1, 2, 'user' AS source_type": "both source_type and target_type",
        "DELETE FROM edges RETURNING u, v": "DELETE is not allowed",
        "SELECT 1, 2; DROP TABLE edges": "multi-query",
    }.items():
        assert cause in sql.error("SELECT simgraph_build('x', %s)", query)
    for call, cause in {
        "build('g', 'SELECT 1, 2')": "replace => true",
        "build('edges', 'SELECT 1, 2', replace => true)": '"edges" is not a graph',
        "build('x', 'SELECT 1, 2', mirrored => 'min')": "'sum', 'max' or null",
        "build(NULL, 'SELECT 1, 2')": "name is null",
        "score('edges', 'a', 'b')": '"edges" is not a graph',
        "score('pg_tables', 'a', 'b')": '"pg_tables" is not a graph',
        "score(0, 'a', 'b')": "does not exist",
        "score(NULL, 'a', 'b')": "graph is null",
        "score('g', 'a', 'zebra', 'cosin')": "cosine",
        "score('g', 'a', 'b', 'cn:half-life=3')": "with AS time",
        "similar('g', 'a', -1)": "k is negative",
        "similar('g', 'a', source_type => 'user')": "with source_type and target_type",
    }.items():
        assert cause in sql.error(f"SELECT simgraph_{call}")
    assert sql.value("SELECT count(*) FROM edges") == 5
