"""The benchmarks' tables, which are the same on both engines, and the servers that hold them."""

import atexit
import functools
import os
import shutil
import socket
import subprocess
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from typing import Any

import duckdb
import psycopg2

from measure import WORK


def orders(count: int, first: int = 1, per_day: int = 20_000) -> str:
    """A query of ten columns of mixed types, in the order of their days."""
    return f"""SELECT CAST(n AS bigint) AS id, CAST(CAST(n AS bigint) * 7919 % 100000 AS integer) AS customer,
        DATE '2020-01-01' + CAST(floor((n - 1) / {per_day}.0) AS integer) AS day,
        CAST(n * 31 % 1000000 * 0.01 AS decimal(12, 2)) AS amount, CAST(n % 9973 AS double precision) / 8 AS ratio,
        CASE n % 3 WHEN 0 THEN 'open' WHEN 1 THEN 'shipped' ELSE 'returned' END AS status,
        'customer ' || (CAST(n AS bigint) * 104729 % 1000003) AS name, n % 2 = 0 AS flag,
        TIMESTAMP '2020-01-01' + n * INTERVAL '7 seconds' AS created,
        CASE WHEN n % 5 > 0 THEN 'order note ' || (n % 5000) END AS note
        FROM generate_series({first}, {first + count - 1}) AS numbers (n)"""


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def duckdb_file(name: str, statements: Callable[[], Iterable[str]]) -> Path:
    """Made once, and kept for later runs."""
    file = WORK / f"{name}.duckdb"
    if not file.exists():
        partial = WORK / f"{name}_partial.duckdb"
        partial.unlink(missing_ok=True)
        with duckdb.connect(partial) as connection:
            for statement in statements():
                connection.execute(statement)
        partial.rename(file)
    return file


@functools.cache
def postgres_port() -> int:
    """Starts a server of our own. It keeps its defaults, but for its cache and a lock for each of many tables."""
    binaries = Path(shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"))).parent
    folder = WORK / "postgres"
    as_owner = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"] if os.geteuid() == 0 else []

    def call(program: str, *arguments: str) -> None:
        subprocess.run([*as_owner, binaries / program, "-D", folder, *arguments], check=True, stdout=subprocess.DEVNULL, cwd="/")

    if not folder.exists():
        folder.mkdir()
        if as_owner:
            shutil.chown(folder, "nobody")
        call("initdb", "--auth=trust", "--username=postgres", "--encoding=UTF8", "--locale=C")
    port = free_port()
    settings = f"-p {port} -h 127.0.0.1 -k '' -c shared_buffers=2GB -c max_wal_size=8GB -c max_locks_per_transaction=1024"
    call("pg_ctl", "start", "--wait", "--log", str(folder / "log"), "-o", settings)
    atexit.register(call, "pg_ctl", "stop", "--wait", "--mode=fast")
    return port


def connect(database: str, port: int | None = None) -> Any:
    connection = psycopg2.connect(host="127.0.0.1", port=port or postgres_port(), user="postgres", dbname=database)
    connection.autocommit = True
    return connection


def postgres_database(name: str, statements: Callable[[], Iterable[str]]) -> str:
    """Made once, and kept for later runs."""
    with closing(connect("postgres")) as server, server.cursor() as admin:
        admin.execute("SELECT 1 FROM pg_database WHERE datname = %s", [name])
        if not admin.fetchall():
            admin.execute("DROP DATABASE IF EXISTS partial")
            admin.execute("CREATE DATABASE partial")
            with closing(connect("partial")) as connection, connection.cursor() as cursor:
                for statement in ["SET synchronous_commit = off", *statements(), "VACUUM (FREEZE, ANALYZE)", "CHECKPOINT"]:
                    cursor.execute(statement)
            admin.execute(f"ALTER DATABASE partial RENAME TO {name}")
    return name


def jdbc_url(database: str, port: int | None = None) -> str:
    return f"jdbc:postgresql://127.0.0.1:{port or postgres_port()}/{database}?user=postgres"
