"""What poll-every costs while nothing changes, and a real loader that announces nothing."""

import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import Any

from data import connect, jdbc_url, postgres_database, postgres_port
from measure import WORK, require, run
from services import Server, running

PAIRS = 2500
POLL_SECONDS = 2

# It loads so many of the rows that shop.orders has.
DLT_PIPELINE = """
import sys, dlt
url, folder, count = sys.argv[1:]
rows = [{"id": n, "item": f"item {n}"} for n in range(1, int(count) + 1)]
pipeline = dlt.pipeline("orders", pipelines_dir=folder, destination=dlt.destinations.postgres(url), dataset_name="copy")
pipeline.run(rows, table_name="orders", write_disposition="merge", primary_key="id")
"""


def tables() -> Iterator[str]:
    yield "CREATE SCHEMA a; CREATE SCHEMA b"
    for first in range(0, PAIRS, 50):
        yield ";".join(f"CREATE TABLE {side}.t{n} AS SELECT 1 AS id, 'x' AS v" for n in range(first, first + 50) for side in "ab")


def query(database: str, sql: str) -> Any:
    with closing(connect(database)) as connection, connection.cursor() as cursor:
        cursor.execute(sql)
        return cursor.fetchone()[0] if cursor.description else None


def seconds_until(condition: Callable[[], bool], pause: float = 0.2) -> float:
    started = time.perf_counter()
    while not condition():
        require(time.perf_counter() - started < 1800, "no verdict came")
        time.sleep(pause)
    return time.perf_counter() - started


def verdicts(server: Server, table: str) -> list[str]:
    return [result["verdict"] for result in server.call(f"/results?table={table}")["results"]]


def quiet_tables() -> None:
    """The server's own log and statistics do the counting."""
    database = postgres_database("polled", tables)
    query(database, "DELETE FROM b.t7 WHERE id > 1")
    config = {
        "connections": {"wh": {"url": jdbc_url(database) + "&options=-c%20log_min_duration_statement=0"}},
        "pairs": {"all": {"source": "wh:a.*", "target": "wh:b.*", "poll-every": f"{POLL_SECONDS}s"}},
    }
    scans = "SELECT sum(seq_scan) FROM pg_stat_user_tables"
    with running(config) as server, open(WORK / "postgres" / "log") as log:
        first = seconds_until(lambda: len(server.call("/tables")["tables"]) == PAIRS, pause=3)
        # The last scans of that first check may be counted ten seconds late.
        time.sleep(15)
        scanned = query(database, scans)
        log.seek(0, 2)
        time.sleep(15 * POLL_SECONDS)
        lines = log.read()
        scanned = query(database, scans) - scanned
        polls = len(re.findall(r"execute [^:]*: +WITH RECURSIVE edge", lines))
        statements = re.findall(r"(?:execute [^:]*|statement): +(\w+ ?\w*)", lines)
        queries = [words for words in statements if not re.match(r"SET|BEGIN|ROLLBACK|COMMIT|SELECT set_config", words)]
        milliseconds = sum(float(found) for found in re.findall(r"duration: ([\d.]+) ms", lines))
        require(scanned == 0 and polls > 0, (scanned, polls))
        print(
            f"A poll of {2 * PAIRS} quiet tables: {len(queries) / polls:.1f} queries ({len(statements) / polls:.0f} statements with "
            f"transactions and settings), {milliseconds / polls:.0f} ms in PostgreSQL, no table scanned. The first check of all: {first:.0f} s",
            flush=True,
        )
        query(database, "INSERT INTO b.t7 VALUES (2, 'y')")
        noticed = seconds_until(lambda: verdicts(server, "wh:b.t7") == ["MISMATCH", "MATCH"])
        print(f"From an INSERT among them to its confirmed mismatch: {noticed:.1f} s", flush=True)


def dlt_as_a_silent_writer() -> None:
    python = WORK / "dlt" / "bin" / "python"
    if not (WORK / "dlt" / "bin" / "dlt").exists():
        require(run([sys.executable, "-m", "venv", WORK / "dlt"]).status == 0, "no environment for dlt")
        require(run([python, "-m", "pip", "install", "--quiet", "dlt[postgres]==1.31.0"]).status == 0, "dlt was not installed")
    database = postgres_database("dlt", list)
    query(database, "DROP SCHEMA IF EXISTS shop, copy, copy_staging CASCADE; CREATE SCHEMA shop")
    query(database, "CREATE TABLE shop.orders AS SELECT n::bigint AS id, 'item ' || n AS item FROM generate_series(1, 1000) n")
    pair = {"source": "wh:shop.*", "target": "wh:copy.*", "exclude-tables": ["_dlt_*"], "exclude": ["_dlt_*"], "poll-every": "1s"}
    folder = WORK / "dlt" / f"pipelines-{time.time_ns()}"

    def load(server: Server, count: int, verdict: str) -> None:
        before = len(verdicts(server, "wh:copy.orders"))
        url = f"postgresql://postgres:unused@127.0.0.1:{postgres_port()}/{database}"
        loaded = run([python, "-c", DLT_PIPELINE, url, folder, count], RUNTIME__DLTHUB_TELEMETRY="false")
        require(loaded.status == 0, loaded.output)
        waited = seconds_until(lambda: verdicts(server, "wh:copy.orders")[: -before or None][:1] == [verdict])
        print(f"dlt loads {count} of 1000 rows: {verdict} after {waited:.1f} s", flush=True)

    with running({"connections": {"wh": {"url": jdbc_url(database)}}, "pairs": {"copy": pair}}) as server:
        seconds_until(lambda: verdicts(server, "wh:copy.orders") == ["MISMATCH"])
        load(server, 990, "MISMATCH")
        load(server, 1000, "MATCH")
