"""A small load with its proof, into a large table and into a small one."""

import itertools
import json
import resource
import statistics
import time
from collections.abc import Callable

import duckdb
from data import duckdb_file, jdbc_url, orders, postgres_database
from measure import ROUNDS, WORK, loadproof, medians, report_cost, require

LOADED = 1000
SIZES = (10_000_000, 1000)


def keyed(count: int) -> list[str]:
    return [f"CREATE TABLE orders AS {orders(count)}", "ALTER TABLE orders ADD PRIMARY KEY (id)"]


def processor_seconds() -> float:
    """Of the commands that have ended. A database server's are not among them."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def compare(engine: str, url_of: Callable[[int], str]) -> None:
    # The tables are kept for later runs, so each run takes keys that no earlier one had.
    firsts = itertools.count(int(time.time()) * 1_000_000, LOADED)
    used: dict[int, list[float]] = {size: [] for size in SIZES}

    def appending(size: int) -> Callable[[], None]:
        url = url_of(size)
        files = [WORK / f"append_{size}_{turn}.csv" for turn in range(ROUNDS + 1)]
        for file in files:
            duckdb.execute(f"COPY (SELECT * REPLACE (id + {next(firsts)} AS id) FROM ({orders(LOADED)})) TO '{file}'")

        def append() -> None:
            before = processor_seconds()
            loaded = loadproof("load", "copy", "wh:orders", files.pop(), "--connection", f"wh={url}")
            used[size].append(processor_seconds() - before)
            require(loaded.status == 0, loaded)
            proof = json.loads(loaded.output)["results"][0]
            require(proof["rows"]["unchanged"] == LOADED and proof["scope"]["coverage"] == "LOADED_ROWS", proof)

        # The first load creates the ledger.
        append()
        return append

    large, small = medians(*(appending(size) for size in SIZES))
    report_cost(f"{LOADED:,} rows, proved, into {SIZES[0]:,} on {engine}", large, f"into {SIZES[1]:,}", small)
    large, small = (statistics.median(used[size][1:]) for size in SIZES)
    report_cost("The command's own processor time for that", large, f"into {SIZES[1]:,}", small)


def on_duckdb() -> None:
    compare("DuckDB", lambda size: f"jdbc:duckdb:{duckdb_file(f'keyed{size}', lambda: keyed(size))}")


def on_postgres() -> None:
    compare("PostgreSQL", lambda size: jdbc_url(postgres_database(f"keyed{size}", lambda: keyed(size))))
