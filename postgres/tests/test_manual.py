"""Each block of SQL in the manual must print the block of text that follows it, if any."""

import re
from pathlib import Path

from conftest import Connection, Server

PAGE = Path(__file__).parents[2] / "docs" / "postgres.md"


def test_the_manual_is_true(server: Server, sql: Connection) -> None:
    blocks = re.findall(r"```sql\n(.*?)```\n\n(?:```text\n(.*?)```)?", PAGE.read_text(), re.DOTALL)
    assert blocks
    psql = "psql", "--no-psqlrc", "--quiet", "--no-align", "--tuples-only", "--set=ON_ERROR_STOP=1"
    for statements, expected in blocks:
        assert server.run(*psql, "--username=ann", input=statements).stdout == expected
