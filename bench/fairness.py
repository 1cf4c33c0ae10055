"""How long small loads wait for their verdicts while everything else goes wrong."""

import os
import socket
import statistics
from contextlib import closing
from functools import partial

from data import connect, jdbc_url, orders, postgres_database
from measure import require, seconds
from served import matches
from services import Server, running

LOADS = int(os.environ.get("BENCH_FAIR_LOADS", "200"))
SWEPT_TABLES = int(os.environ.get("BENCH_FAIR_TABLES", "200"))
SWEPT_ROWS = 50_000
TARGET_SECONDS = 2


def statements() -> list[str]:
    made = [f"CREATE SCHEMA {schema}" for schema in "abcd"]
    made += [f"CREATE TABLE {schema}.{table} AS {orders(100)}" for schema in "ab" for table in ("small", "locked")]
    return made + [f"CREATE TABLE {schema}.t{i} AS {orders(SWEPT_ROWS)}" for schema in "cd" for i in range(SWEPT_TABLES)]


def is_under_way(server: Server, run_id: str) -> bool:
    runs = server.call("/runs")["runs"]
    return not any(run["runId"] == run_id and run["status"] == "COMPLETED" for run in runs)


def fair_shares() -> None:
    database = postgres_database(f"fair{SWEPT_TABLES}", statements)
    # It never accepts, so connections succeed and nothing answers.
    with socket.create_server(("127.0.0.1", 0), backlog=1000) as silent, closing(connect(database)) as holder:
        config = {
            "connections": {"wh": {"url": jdbc_url(database)}, "far": {"url": jdbc_url(database, silent.getsockname()[1])}},
            "pairs": {
                "loads": {"source": "wh:a.*", "target": "wh:b.*"},
                "sweep": {"source": "wh:c.*", "target": "wh:d.*"},
                "far": {"source": "far:a.small", "target": "far:b.small"},
            },
        }
        with running(config) as server:
            load = partial(matches, server, "/loads/completed", {"table": "wh:b.small"})
            idle = [seconds(load) for _ in range(40)][20:]
            holder.cursor().execute("BEGIN; LOCK TABLE b.locked")
            locked = server.call("/loads/completed", {"table": "wh:b.locked"})["loadId"]
            sweep = server.call("/runs", {"pair": "sweep"})["runId"]
            times = []
            for number in range(LOADS):
                if number % 20 == 0:
                    server.call("/loads/completed", {"table": "far:b.small"})
                if not is_under_way(server, sweep):
                    sweep = server.call("/runs", {"pair": "sweep"})["runId"]
                times.append(seconds(load))
            require(not server.call(f"/results?loadId={locked}")["results"], "the locked table has a verdict")
            holder.cursor().execute("ROLLBACK")
    slow = statistics.quantiles(times, n=20)[-1]
    print(
        f"Small loads during a sweep, beside a locked table and a silent host: median {statistics.median(times):.3f} s,",
        f"95% within {slow:.3f} s (the target is {TARGET_SECONDS} s); when idle: median {statistics.median(idle):.3f} s",
        flush=True,
    )
