"""What a sweep costs when the warehouse is far away, and whether a second instance helps."""

from typing import Any

from data import jdbc_url, postgres_database
from measure import medians, report_faster, require, seconds
from services import running
from sweep import PAIR, PAIRS, sweep, tables
from wire import Wire

DELAY = 0.1
FEWER = 1000


def slow_warehouse() -> None:
    wire = Wire()
    database = postgres_database("sweep", lambda: tables(PAIRS))
    config: dict[str, Any] = {"connections": {"wh": {"url": jdbc_url(database, wire.port)}}, "pairs": PAIR}
    with running(config) as server:
        sweep(server, PAIRS)
        wire.reset()
        wire.delay = DELAY
        time = seconds(lambda: sweep(server, PAIRS))
        print(
            f"Sweep of {PAIRS} pairs with {DELAY * 1000:.0f} ms added to each round trip (one run): {time:.1f} s; "
            f"{wire.round_trips} round trips, {wire.bytes_sent / 1e6:.1f} MB sent, {wire.bytes_received / 1e6:.1f} MB received",
            flush=True,
        )
    two_instances(wire)


def two_instances(wire: Wire) -> None:
    """Equal tables only, and a slower wire, so that the fingerprint service waits for the warehouse all the time."""
    wire.delay = 3 * DELAY
    equal = ["CREATE SCHEMA a; CREATE SCHEMA b"] + [f"CREATE TABLE {side}.t{n} AS SELECT 1 AS id" for n in range(FEWER) for side in "ab"]
    config: dict[str, Any] = {"connections": {"wh": {"url": jdbc_url(postgres_database("equal", lambda: equal), wire.port)}}, "pairs": PAIR}
    with running(config) as server:

        def timed() -> float:
            return medians(lambda: require_all_match(server.finish("/runs", {"pair": "all"})))[0]

        one = timed()
        config |= {"kafka": {"bootstrap-servers": server.ready["kafka"]}, "registry": {"url": server.ready["registry"]}}
        with running(config, "serve", "fingerprint"):
            report_faster(f"{FEWER} equal pairs at {wire.delay * 1000:.0f} ms, two fingerprint instances", timed(), "one", one)


def require_all_match(run: Any) -> None:
    require(run["summary"]["match"] == FEWER, run)
