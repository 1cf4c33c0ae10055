"""What `up` costs before it has anything to do: the time until it is ready, and the processor while it waits."""

import os
import time
from pathlib import Path

from data import duckdb_file, orders
from served import matches
from services import running

# Java is still compiling the waiting loops in the first of these minutes.
MEASURED_MINUTES = (2, 6)
TARGET_PERCENT = 3


def processor_seconds(pid: int) -> float:
    """Of all its threads, in the process and in the kernel. Linux only."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def start_and_idle() -> None:
    file = duckdb_file("idle", lambda: [f"CREATE TABLE a AS {orders(100)}", "CREATE TABLE b AS FROM a"])
    config = {"connections": {"wh": {"url": f"jdbc:duckdb:{file}"}}, "pairs": {"p": {"source": "wh:a", "target": "wh:b"}}}
    started = time.perf_counter()
    with running(config) as server:
        print(f"up is ready after {time.perf_counter() - started:.1f} s, and {processor_seconds(server.pid):.1f} s of processor time", flush=True)
        matches(server, "/loads/completed", {"table": "wh:b"})
        idle_since = time.perf_counter()
        for minute in MEASURED_MINUTES:
            time.sleep(idle_since + 60 * (minute - 1) - time.perf_counter())
            before = processor_seconds(server.pid)
            time.sleep(60)
            share = 100 * (processor_seconds(server.pid) - before) / 60
            print(f"In its idle minute {minute}, up uses {share:.1f}% of a core (the target is under {TARGET_PERCENT}%)", flush=True)
