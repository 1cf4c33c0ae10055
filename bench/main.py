"""Runs the benchmarks that are named, or all of them."""

import sys
from collections.abc import Callable

import airflow_dag
import appends
import commands
import fairness
import idle
import laws_of_loading
import pages
import peers
import polling
import remote
import repair
import served
import sweep

BENCHMARKS: dict[str, Callable[[], None]] = {
    "sweep-duckdb": sweep.on_duckdb,
    "sweep-postgres": sweep.on_postgres,
    "sweep-distant": remote.distant_sweep,
    "reladiff": peers.against_reladiff,
    "all-differ": peers.all_rows_differ,
    "dvt": peers.against_dvt,
    "repair": repair.million_rows,
    "scan": served.scan_and_append,
    "latency": served.latency,
    "fair": fairness.fair_shares,
    "pages-sqlite": pages.on_sqlite,
    "pages-postgres": pages.on_postgres,
    "load": commands.load,
    "append-duckdb": appends.on_duckdb,
    "append-postgres": appends.on_postgres,
    "start": commands.start_up,
    "idle": idle.start_and_idle,
    "scaling": commands.scaling,
    "instances": remote.two_instances,
    "airflow": airflow_dag.gets_its_verdicts,
    "poll": polling.quiet_tables,
    "dlt": polling.dlt_as_a_silent_writer,
    "faults": commands.long_fault_suite,
    "calls": commands.fail_every_call,
    "oracle": commands.oracle_on_fresh_seeds,
    "fuzz": commands.fuzz_parsers,
    "table-laws": commands.table_laws_on_fresh_seeds,
    "repair-laws": repair.laws_on_fresh_seeds,
    "load-laws": laws_of_loading.on_fresh_seeds,
}

if __name__ == "__main__":
    unknown = [name for name in sys.argv[1:] if name not in BENCHMARKS]
    if unknown:
        sys.exit(f"There is no benchmark {unknown[0]}. Choose from {', '.join(BENCHMARKS)}.")
    for name in sys.argv[1:] or BENCHMARKS:
        BENCHMARKS[name]()
