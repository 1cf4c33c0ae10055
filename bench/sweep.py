"""5,000 pairs of tables by the services and by the command, against the script that people write."""

import functools
import json
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from typing import Any

import duckdb

from data import connect, duckdb_file, jdbc_url, orders, postgres_database
from measure import loadproof, medians, report_faster, require
from services import Server, running

PAIRS = 5000
PAIR = {"all": {"source": "wh:a.*", "target": "wh:b.*"}}


def tables(pairs: int) -> Iterator[str]:
    """One pair in 500 has 200,000 rows, and nine have 20,000. One in ten has a changed row."""
    yield "CREATE SCHEMA a; CREATE SCHEMA b"
    yield f"CREATE TABLE template AS {orders(200_000)}"
    yield "CREATE TABLE small AS SELECT * FROM template WHERE id <= 1000"
    for first in range(0, pairs, 50):
        statements = []
        for n in range(first, first + 50):
            rows = "template" if n % 500 == 1 else "template WHERE id <= 20000" if n % 500 in range(2, 11) else "small"
            statements += [f"CREATE TABLE {side}.t{n} AS SELECT * FROM {rows}" for side in "ab"]
            if n % 10 == n // 500 % 10:
                statements.append(f"UPDATE b.t{n} SET amount = amount + 1 WHERE id = 500")
        yield ";".join(statements)


def usual_script(open_cursor: Callable[[], Any], row_hash: str, pairs: int, cached: bool) -> None:
    def query(cursor: Any, sql: str) -> Any:
        cursor.execute(sql)
        return cursor.fetchall()

    def differing(first: int) -> list[str]:
        with closing(open_cursor()) as connection:
            parts = [
                f"SELECT 't{n}', " + ", ".join(f"(SELECT {what} FROM {side}.t{n} t)" for side in "ab" for what in (f"sum({row_hash})", "count(*)"))
                for n in range(first, first + 25)
            ]
            return [row[0] for row in query(connection.cursor(), " UNION ALL ".join(parts)) if row[1:3] != row[3:5]]

    with ThreadPoolExecutor(3) as threads:
        mismatches = [table for found in threads.map(differing, range(0, pairs, 25)) for table in found]
    look_up = "SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = 'a' {} ORDER BY ordinal_position"
    with closing(open_cursor()) as connection:
        cursor = connection.cursor()
        every_column: dict[str, list[str]] = {}
        for table, column in query(cursor, look_up.format("")) if cached else []:
            every_column.setdefault(table, []).append(column)
        for table in mismatches:
            columns = ", ".join(every_column.get(table) or [row[1] for row in query(cursor, look_up.format(f"AND table_name = '{table}'"))])
            for one, other in ("ab", "ba"):
                rows = query(cursor, f"SELECT {columns} FROM {one}.{table} EXCEPT SELECT {columns} FROM {other}.{table}")
                require(len(rows) == 1, rows)
    require(len(mismatches) == pairs // 10, mismatches)


def require_a_tenth_differing(run: Any, pairs: int) -> None:
    require(run["summary"] == {"match": pairs - pairs // 10, "mismatch": pairs // 10, "error": 0}, run["summary"])


def sweep(server: Server, pairs: int) -> None:
    require_a_tenth_differing(server.finish("/runs", {"pair": "all"}), pairs)


def sweep_by_command(url: str, pairs: int) -> int:
    """Returns the peak memory in megabytes."""
    finished = loadproof("compare", "wh:a.*", "wh:b.*", "--connection", f"wh={url}")
    run = json.loads(finished.output)
    require_a_tenth_differing(run, pairs)
    for result in run["results"]:
        rows = result["rows"]
        require((rows["changed"], rows["added"], rows["removed"]) == (int(result["verdict"] == "MISMATCH"), 0, 0), result)
    return finished.peak_megabytes


def against_script(engine: str, url: str, script: Callable[[], None]) -> None:
    """The services come first and alone, since they hold a DuckDB file."""
    with running({"connections": {"wh": {"url": url}}, "pairs": PAIR}) as server:
        sweep(server, PAIRS)
        served, served_peak = medians(lambda: sweep(server, PAIRS))[0], server.peak_megabytes()
    peaks: list[int] = []
    command, theirs = medians(lambda: peaks.append(sweep_by_command(url, PAIRS)), script)
    # Linux counts this process's memory towards a child's peak, and the script makes it grow.
    for how, time, peak in (("warm services", served, served_peak), ("the whole command", command, peaks[0])):
        report_faster(f"Sweep of {PAIRS} pairs, {engine}, {how} (peak {peak} MB)", time, "the script with its look-ups cached", theirs)


def on_duckdb() -> None:
    file = duckdb_file("sweep", lambda: tables(PAIRS))
    with ExitStack() as opened:
        database = functools.cache(lambda: opened.enter_context(duckdb.connect(file, read_only=True)))
        against_script("DuckDB", f"jdbc:duckdb:{file}", lambda: usual_script(database().cursor, "hash(t)", PAIRS, True))


def on_postgres() -> None:
    database = postgres_database("sweep", lambda: tables(PAIRS))
    against_script("PostgreSQL", jdbc_url(database), lambda: usual_script(lambda: connect(database), "hash_record_extended(t, 0)", PAIRS, True))
