"""A private server for the tests. scripts/test-postgres puts its programs on the path."""

import os
import pwd
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import psycopg2
import pytest

SETTINGS = """
listen_addresses = ''
unix_socket_permissions = 0700
fsync = off
autovacuum = off
jit = off
timezone = UTC
"""

SCORE = "SELECT simgraph_score('g', 'a', 'c', 'cn')"
RANDOM_GRAPH = """
    SELECT setseed(0.5);
    CREATE TABLE pairs AS
        SELECT DISTINCT least(a, b) AS u, greatest(a, b) AS v
        FROM (SELECT 5000000000 + (random() * 199)::int AS a,
                     5000000000 + (random() * 199)::int AS b
              FROM generate_series(1, 1500)) r WHERE a <> b;
    CREATE TABLE arcs AS SELECT u, v FROM pairs UNION SELECT v, u FROM pairs;
    CREATE TABLE common AS
        SELECT a.u AS source, b.v AS target, count(*)::float8 AS score
        FROM arcs a JOIN arcs b ON a.v = b.u WHERE a.u <> b.v GROUP BY 1, 2;
    CREATE VIEW missing AS
        SELECT * FROM common WHERE (source, target) NOT IN (SELECT * FROM arcs);
    SELECT simgraph_build('r', 'SELECT u, v FROM pairs ORDER BY random()',
                          source_type => 'n', target_type => 'n')"""


class Connection:
    """A connection in autocommit mode, which is called with a statement and its parameters."""

    def __init__(self, folder: Path, database: str, role: str) -> None:
        self.link = psycopg2.connect(host=str(folder), port=5432, dbname=database, user=role)
        self.link.set_client_encoding("UTF8")
        self.link.autocommit = True

    def __call__(self, statement: str, *parameters: object) -> list[tuple[Any, ...]]:
        with self.link.cursor() as cursor:
            cursor.execute(statement, parameters or None)
            return cursor.fetchall() if cursor.description else []

    def value(self, statement: str, *parameters: object) -> Any:
        [(value,)] = self(statement, *parameters)
        return value

    def error(self, statement: str, *parameters: object) -> str:
        """The SQLSTATE, message and hint of a statement that must fail."""
        with pytest.raises(psycopg2.Error) as failure:
            self(statement, *parameters)
        return f"{failure.value.pgcode} {failure.value}"


class Server:
    """A new server in a temporary folder, or a standby of the one in the folder `primary`."""

    def __init__(self, primary: Path | None = None) -> None:
        self.folder = folder = Path(tempfile.mkdtemp())
        self.data = folder / "data"
        self.connections: list[Connection] = []
        self.account: dict[str, Any] = {"cwd": folder}
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            os.chown(folder, nobody.pw_uid, nobody.pw_gid)
            self.account.update(user=nobody.pw_uid, group=nobody.pw_gid, extra_groups=[])
        command = ["initdb", "--locale=C", "--encoding=UTF8", "--auth=trust"]
        if primary:
            command = ["pg_basebackup", f"--host={primary}", "-p5432", "-R", "--checkpoint=fast"]
        command += ["--no-sync", "--username=admin", f"--pgdata={self.data}"]
        subprocess.run(command, check=True, **self.account)
        with (self.data / "postgresql.conf").open("a") as settings:
            settings.write(f"{SETTINGS}unix_socket_directories = '{folder}'\n")

    def __enter__(self) -> "Server":
        self.start()
        return self

    def __exit__(self, *failure: object) -> None:
        self.stop(signal.SIGINT)
        shutil.rmtree(self.folder)

    def start(self) -> None:
        self.process = subprocess.Popen(["postgres", "-D", self.data, "-p5432"], **self.account)
        while self.run("pg_isready", check=False).returncode:
            assert self.process.poll() is None, "the server did not start"
            time.sleep(0.05)

    def disconnect(self) -> None:
        while self.connections:
            self.connections.pop().link.close()

    def stop(self, how: signal.Signals) -> None:
        self.disconnect()
        self.process.send_signal(how)
        self.process.wait()

    def connect(self, role: str = "admin", database: str = "test") -> Connection:
        self.connections.append(Connection(self.folder, database, role))
        return self.connections[-1]

    def run(self, *command: str, check: bool = True, **options: Any) -> Any:
        """Runs one of PostgreSQL's client programs against this server."""
        place = {"PGHOST": str(self.folder), "PGPORT": "5432", "PGDATABASE": "test"}
        environment = {"PATH": os.environ["PATH"], "PGUSER": "admin", **place}
        return subprocess.run(
            command, env=environment, check=check, stdout=subprocess.PIPE, text=True, **options
        )

    def wait_for(self, condition: str) -> int:
        """The process of Ann's that meets a condition on pg_stat_activity, once there is one."""
        admin = self.connect()
        search = f"SELECT pid FROM pg_stat_activity WHERE usename = 'ann' AND {condition}"
        for _ in range(3000):
            for (pid,) in admin(search):
                return int(pid)
            time.sleep(0.01)
        pytest.fail(f"no process has {condition}")

    def copy_by_dump(self, database: str) -> None:
        self.connect()(f"CREATE DATABASE {database} TEMPLATE template0")
        dump = self.run("pg_dump").stdout
        self.run("psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", database, input=dump)

    def shared_files(self) -> list[Path]:
        """The temporary files of the database `test`, and any that belong to no database."""
        number = self.connect().value("SELECT oid FROM pg_database WHERE datname = 'test'")
        files = (self.data / "base" / "pgsql_tmp").glob("*")
        return sorted(f for f in files if f".{number}." in f.name or "simgraph" not in f.name)


@pytest.fixture(scope="session")
def server() -> Iterator[Server]:
    for name in [name for name in os.environ if name.startswith("PG")]:
        del os.environ[name]  # such as PGHOSTADDR, which would lead to another server
    with Server() as running:
        setup = running.connect(database="template1")
        setup("CREATE EXTENSION simgraph; GRANT CREATE ON SCHEMA public TO PUBLIC")
        setup("CREATE ROLE ann LOGIN; CREATE ROLE bob LOGIN")
        running.disconnect()
        yield running


@pytest.fixture
def sql(server: Server) -> Iterator[Connection]:
    """Ann, an ordinary role, in a new database. Her graph `g` is the square a-b-c-d and d-e."""
    admin = server.connect(database="postgres")
    admin("DROP DATABASE IF EXISTS test WITH (FORCE)")
    admin("CREATE DATABASE test STRATEGY file_copy")
    ann = server.connect("ann")
    ann("""CREATE TABLE edges(u text, v text, w int);
           INSERT INTO edges VALUES ('a', 'b', 1), ('b', 'c', 2), ('c', 'd', 3), ('d', 'a', 4),
                                    ('d', 'e', 5);
           SELECT simgraph_build('g', 'SELECT u, v FROM edges')""")
    yield ann
    server.disconnect()
