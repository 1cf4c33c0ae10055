"""Checks on warm services: a large table, an append to it, and the time from a load to its verdict."""

import statistics

import duckdb

from data import duckdb_file, orders
from measure import medians, report_cost, require, seconds
from services import Server, running

LARGE = 20_000_000
APPENDED_DAY = "2022-09-26"


def matches(server: Server, path: str, body: object) -> None:
    run = server.finish(path, body)
    require(run["summary"]["match"] == run["planned"] == 1, run)


def scan_and_append() -> None:
    """The table has 1,000 days, so its last is an append of 0.1%."""
    file = duckdb_file("large", lambda: [f"CREATE TABLE a AS {orders(LARGE)}", "CREATE TABLE b AS FROM a"])
    pair = {"source": "wh:a", "target": "wh:b", "partition-by": "day"}
    with running({"connections": {"wh": {"url": f"jdbc:duckdb:{file}"}}, "pairs": {"large": pair}}) as server:

        def append() -> None:
            matches(server, "/loads/completed", {"table": "wh:b", "partitions": [APPENDED_DAY]})

        for _ in range(30):
            append()
        last = server.call("/results?limit=1")["results"][0]
        require(last["rows"]["source"] == LARGE // 1000, last)
        whole, part = medians(lambda: matches(server, "/runs", {"pair": "large"}), append, rounds=5)
    # Every value is read; the filter keeps DuckDB from answering from its statistics.
    bare = "SELECT sum(id), sum(customer), max(day), sum(amount), sum(ratio), max(status), max(name), max(flag), max(created), max(note) FROM {} WHERE ratio + customer >= 0"
    with duckdb.connect(file, read_only=True) as database:
        scan = medians(lambda: database.execute(bare.format("a") + " UNION ALL " + bare.format("b")).fetchall(), rounds=5)[0]
    report_cost("Fingerprints of two tables of 20 million rows", whole, "a bare scan of both", scan)
    report_cost("An append of 0.1%, by partition", part, "the full check", whole)


def latency() -> None:
    file = duckdb_file("latency", lambda: [f"CREATE TABLE a AS {orders(100_000)}", "CREATE TABLE b AS FROM a"])
    with running({"connections": {"wh": {"url": f"jdbc:duckdb:{file}"}}, "pairs": {"p": {"source": "wh:a", "target": "wh:b"}}}) as server:
        times = [seconds(lambda: matches(server, "/loads/completed", {"table": "wh:b"})) for _ in range(120)][20:]
    slow = statistics.quantiles(times, n=20)[-1]
    print(f"From a load of 100,000 rows to its stored verdict: median {statistics.median(times):.3f} s, 95% within {slow:.3f} s", flush=True)
