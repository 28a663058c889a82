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
max_prepared_transactions = 1
"""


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
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.data = folder / "data"
        self.connections: list[Connection] = []
        self.account: dict[str, Any] = {"cwd": folder}
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            os.chown(folder, nobody.pw_uid, nobody.pw_gid)
            self.account.update(user=nobody.pw_uid, group=nobody.pw_gid, extra_groups=[])
        initdb = ["initdb", "--no-sync", "--locale=C", "--encoding=UTF8", "--auth=trust"]
        subprocess.run([*initdb, "--username=admin", self.data], check=True, **self.account)
        with (self.data / "postgresql.conf").open("a") as settings:
            settings.write(f"{SETTINGS}unix_socket_directories = '{folder}'\n")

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

    def shared_files(self) -> list[Path]:
        """The temporary files of the database `test`, and any that belong to no database."""
        number = self.connect().value("SELECT oid FROM pg_database WHERE datname = 'test'")
        files = (self.data / "base" / "pgsql_tmp").glob("*")
        return sorted(f for f in files if f".{number}." in f.name or "simgraph" not in f.name)


@pytest.fixture(scope="session")
def server() -> Iterator[Server]:
    for name in [name for name in os.environ if name.startswith("PG")]:
        del os.environ[name]  # such as PGHOSTADDR, which would lead to another server
    folder = Path(tempfile.mkdtemp())
    running = Server(folder)
    running.start()
    try:
        setup = running.connect(database="template1")
        setup("CREATE EXTENSION simgraph; GRANT CREATE ON SCHEMA public TO PUBLIC")
        setup("CREATE ROLE ann LOGIN; CREATE ROLE bob LOGIN")
        running.disconnect()
        yield running
    finally:
        running.stop(signal.SIGINT)
        shutil.rmtree(folder)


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
