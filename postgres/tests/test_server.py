"""What transactions, roles, cancels, restarts and dumps do to a graph."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import SCORE, Connection, Server

REBUILD = "SELECT simgraph_build('g', 'SELECT u, v FROM edges WHERE w < 3', replace => true)"
RING = """SELECT simgraph_build('ring', $$ SELECT i, (i + step) % 4000
          FROM generate_series(0, 3999) i, unnest(ARRAY[1, 7, 59, 401]) step $$)"""
ENDLESS = "SELECT simgraph_score('ring', 0, 2, 'simrank:decay=0.999')"


def test_a_rollback_undoes_a_build(server: Server, sql: Connection) -> None:
    other = server.connect("ann")
    sql(f"BEGIN; SAVEPOINT s; {REBUILD}; SELECT simgraph_build('new', 'SELECT 1, 2')")
    assert (sql.value(SCORE), other.value(SCORE)) == (1, 2)
    sql("ROLLBACK TO s")
    assert sql.value(SCORE) == 2
    sql(f"{REBUILD}; {SCORE}; ROLLBACK")
    assert sql.value(SCORE) == 2
    assert sql.value("SELECT to_regclass('new')") is None
    sql.error("SELECT simgraph_build('g', 'SELECT u, 1 / (w - 5) FROM edges', replace => true)")
    assert sql.value(SCORE) == 2


@pytest.mark.parametrize("level, seen", [("READ COMMITTED", 1), ("REPEATABLE READ", 2)])
def test_readers_follow_their_isolation(
    server: Server, sql: Connection, level: str, seen: int
) -> None:
    fresh = server.connect("ann")
    sql(f"BEGIN ISOLATION LEVEL {level} READ ONLY; {SCORE}")
    fresh(f"BEGIN ISOLATION LEVEL {level}; SELECT 1")
    server.connect("ann")(f"{REBUILD}; {SCORE}")
    assert (sql.value(SCORE), fresh.value(SCORE)) == (seen, seen)
    sql("COMMIT")
    assert sql.value(SCORE) == 1


def test_a_cursor_keeps_the_graph_that_it_began_with(sql: Connection) -> None:
    sql(f"BEGIN; DECLARE c CURSOR FOR {SCORE} FROM edges")
    assert sql.value("FETCH c") == 2
    sql(REBUILD)
    assert (sql.value(SCORE), sql.value("FETCH c"), sql.value(SCORE)) == (1, 2, 1)


def test_connections_map_one_file(server: Server, sql: Connection) -> None:
    sql(SCORE)
    [file] = server.shared_files()
    written = file.stat()
    other = server.connect("ann")
    other(SCORE)
    assert file.stat().st_ino == written.st_ino
    with open(f"/proc/{other.link.get_backend_pid()}/maps") as maps:
        assert str(file) in maps.read()

    file.unlink()
    assert other.value(SCORE) == server.connect("ann").value(SCORE) == 2
    sql(f"{REBUILD}; {SCORE}")
    assert len(server.shared_files()) == 1 and not file.exists()
    sql("DROP TABLE g; SELECT simgraph_build('h', 'SELECT 1, 2'); SELECT simgraph_info('h')")
    assert len(server.shared_files()) == 1


def test_a_graph_of_several_pieces(server: Server, sql: Connection) -> None:
    query = "SELECT repeat('x', 10000) || i, 'hub' FROM generate_series(1, 1000) i"
    sql("SELECT simgraph_build('big', %s)", query)
    assert sql.value("SELECT count(*) FROM big WHERE kind = 'snapshot'") == 2
    assert sql.value("SELECT simgraph_import('copy', simgraph_export('big'))") == 1000
    assert sql.value("SELECT simgraph_score('copy', 'hub', 'hub', 'cn')") == 1000


def test_a_damaged_table_is_an_error(server: Server, sql: Connection) -> None:
    sql("UPDATE g SET bytes = set_byte(bytes, 200, 9) WHERE kind = 'snapshot'")
    message = sql.error(SCORE)
    assert "stored" in message and "pgsql_tmp" not in message
    assert server.shared_files() == []
    sql(REBUILD)
    assert sql.value(SCORE) == 1


def test_privileges_are_those_of_the_table(server: Server, sql: Connection) -> None:
    bob = server.connect("bob")
    reads = [SCORE] + [
        f"SELECT simgraph_{call}"
        for call in (
            "similar('g', 'a')",
            "predict('g', 'a', 1, 'ra')",
            "export('g')",
            "info('g')",
            "missing_links('g', 1, 'ra')",
        )
    ]
    changes = [
        "SELECT simgraph_build('g', 'SELECT 1, 2', replace => true)",
        "SELECT simgraph_import('g', '', replace => true)",
        "SELECT simgraph_add_edge('g', 'a', 'z')",
        "SELECT simgraph_remove_edges('g', 'SELECT 1, 2')",
        "SELECT simgraph_prepare('g', 'ra')",
        "SELECT simgraph_unprepare('g', 'ra')",
        "SELECT simgraph_import_model('g', '')",
        "SELECT simgraph_compact('g')",
    ]
    for statement in reads + changes + ["SELECT simgraph_build('x', 'SELECT u, v FROM edges')"]:
        assert bob.error(statement).startswith("42501")

    sql("GRANT SELECT ON g TO bob")
    for statement in reads:
        bob(statement)
    for statement in changes + ["DROP TABLE g"]:
        assert bob.error(statement).startswith("42501")
    sql(REBUILD)
    assert bob.value(SCORE) == 1
    sql("GRANT INSERT, UPDATE, DELETE ON g TO bob")
    bob(changes[0])
    assert bob.error("DROP TABLE g").startswith("42501")
    sql("REVOKE ALL ON g FROM bob")
    assert bob.error(SCORE).startswith("42501")


def test_an_open_graph_is_closed_to_another_role(server: Server, sql: Connection) -> None:
    admin = server.connect()
    admin(f"BEGIN; {SCORE}; SET ROLE bob")
    assert admin.error(SCORE).startswith("42501")
    admin("ROLLBACK; CREATE SCHEMA private AUTHORIZATION ann")
    sql("ALTER TABLE g SET SCHEMA private; GRANT SELECT ON private.g TO bob")
    number = sql.value("SELECT 'private.g'::regclass::oid")
    assert "schema private" in server.connect("bob").error("SELECT simgraph_info(%s)", number)
    number = sql.value(
        "SELECT simgraph_build('pg_temp.t', 'SELECT 1, 2'); SELECT 't'::regclass::oid"
    )
    assert sql.value("SELECT edges FROM simgraph_info('t')") == 1
    assert "not a graph" in admin.error("SELECT simgraph_info(%s)", number)


def test_row_level_security(server: Server, sql: Connection) -> None:
    bob = server.connect("bob")
    sql("""GRANT SELECT ON edges, g TO bob; ALTER TABLE edges ENABLE ROW LEVEL SECURITY;
           CREATE POLICY light ON edges USING (w < 3)""")
    assert bob.value("SELECT simgraph_build('his', 'SELECT u, v FROM edges')") == 2
    bob(SCORE)
    sql("ALTER TABLE g ENABLE ROW LEVEL SECURITY")
    assert "row-level security" in bob.error(SCORE)
    assert sql.value(SCORE) == 2


def test_an_ordinary_role_gets_no_more_than_its_own_rights(sql: Connection) -> None:
    assert sql("""SELECT count(*) > 0, bool_or(prosecdef) FROM pg_proc
                  WHERE proname LIKE 'simgraph%'""") == [(True, False)]
    query = "SELECT pg_read_file('PG_VERSION'), 1"
    assert sql.error("SELECT simgraph_build('x', %s)", query).startswith("42501")
    for setting in "memory_limit", "threads":
        assert sql.error(f"SET simgraph.{setting} = 0").startswith("42501")


def test_a_timeout_stops_the_library(sql: Connection) -> None:
    sql(f"{RING}; SET statement_timeout = '200ms'")
    assert "57014 canceling statement due to statement timeout" in sql.error(ENDLESS)
    endless = "SELECT i % 7, i % 11 FROM (SELECT generate_series(1, 999999999999) AS i) n"
    assert "timeout" in sql.error("SELECT simgraph_build('x', %s)", endless)
    sql("RESET statement_timeout")
    assert sql.value("SELECT simgraph_score('ring', 0, 2, 'cn')") == 1


@pytest.mark.parametrize("how, message", [("cancel", "user request"), ("terminate", "terminat")])
def test_an_administrator_stops_the_library(
    server: Server, sql: Connection, how: str, message: str
) -> None:
    sql(RING)
    with ThreadPoolExecutor() as pool:
        failure = pool.submit(sql.error, ENDLESS)
        pid = server.wait_for("query LIKE '%simrank%' AND now() - query_start > '0.1 s'")
        server.connect()(f"SELECT pg_{how}_backend({pid})")
        assert message in failure.result()


def test_errors_leak_nothing(server: Server, sql: Connection) -> None:
    sql(RING)
    sql("SELECT simgraph_build('names', $$ VALUES ('2', 'hub'), ('x', 'hub') $$)")
    admin = server.connect()
    failing = [
        "SELECT simgraph_build('x', 'SELECT i, 1 / (3000 - i) FROM generate_series(1, 3000) i')",
        "SELECT simgraph_build('x', 'SELECT i, 0, 9 - i AS weight FROM generate_series(1, 30) i')",
        "SELECT simgraph_import('x', substr(simgraph_export('ring'), 1, 9000))",
        "SELECT simgraph_similar('names', 2)",
        "SELECT simgraph_add_edges('ring', 'SELECT i, 1 / (9 - i) FROM generate_series(1, 9) i')",
        "SELECT simgraph_add_edge('ring', 1, 3); SELECT simgraph_prepare('ring', 'ra'); SELECT 1/0",
        "SELECT simgraph_score('ring', 1, 2, 'ra:nonsense=1')",
        "SET LOCAL temp_file_limit = 0; SET LOCAL work_mem = 64;"
        "SELECT count(*) FROM simgraph_missing_links('ring', 9000, 'ra')",
        f"SET LOCAL statement_timeout = 50; {ENDLESS}",
    ]

    def used_after_failures() -> int:
        for statement in failing:
            admin.error(statement)
        admin(f"""DO $do$ BEGIN FOR i IN 1..3 LOOP
                      BEGIN PERFORM{failing[0].removeprefix("SELECT")};
                      EXCEPTION WHEN division_by_zero THEN END;
                  END LOOP; END $do$""")
        return int(admin.value("SELECT simgraph_memory_used()"))

    assert used_after_failures() == used_after_failures() == used_after_failures()
    assert all("simgraph" in file.name for file in server.shared_files())


def test_the_memory_limit_is_kept_and_named(server: Server, sql: Connection) -> None:
    sql(RING)
    admin = server.connect()
    admin("SET simgraph.memory_limit = '16kB'")
    message = admin.error("SELECT simgraph_similar('ring', 1)")
    assert message.startswith("53200") and "simgraph.memory_limit" in message
    admin("SET simgraph.memory_limit = '1MB'")
    for threshold in range(1, 30):
        admin(f"SELECT simgraph_similar('ring', 1, 1, 'ra1:threshold={threshold}')")


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGQUIT], ids=["shutdown", "crash"])
def test_a_restart_keeps_what_was_committed(
    server: Server, sql: Connection, how: signal.Signals
) -> None:
    sql(SCORE)
    sql(f"BEGIN; {REBUILD}")
    server.stop(how)
    server.start()
    assert server.shared_files() == []
    assert server.connect("ann").value(SCORE) == 2


def test_a_standby_follows(server: Server, sql: Connection) -> None:
    sql(f"SELECT simgraph_prepare('g', 'cn'); {SCORE}")
    with Server(primary=server.folder) as standby:
        reader = standby.connect("ann")
        reader("BEGIN")
        assert reader.value(SCORE) == 2
        sql("SELECT simgraph_add_edge('g', 'c', 'e'), simgraph_add_edge('g', 'a', 'e')")
        written = sql.value("SELECT pg_current_wal_lsn()")
        while reader.value("SELECT pg_last_wal_replay_lsn() < %s", written):
            time.sleep(0.01)
        assert reader.value(SCORE) == 3


def test_a_dump_keeps_graphs_views_and_grants(server: Server, sql: Connection) -> None:
    sql(f"CREATE VIEW v AS {SCORE}; GRANT SELECT ON g, v TO bob; DROP TABLE edges")
    assert "view v depends on table g" in sql.error("DROP TABLE g")
    server.copy_by_dump("restored")
    assert server.connect("bob", "restored").value("TABLE v") == 2
