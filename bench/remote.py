"""What a sweep costs when the warehouse is far away, and whether a second instance helps."""

from collections.abc import Callable, Iterator
from typing import Any

from data import connect, jdbc_url, orders, postgres_database
from measure import medians, report_faster, require
from services import running
from sweep import PAIR, sweep, sweep_by_command, usual_script
from wire import Wire

DELAY = 0.1
PAIRS = 1000


def small_tables() -> Iterator[str]:
    yield f"CREATE SCHEMA a; CREATE SCHEMA b; CREATE TABLE template AS {orders(300)}"
    for n in range(PAIRS):
        yield f"CREATE TABLE a.t{n} AS TABLE template; CREATE TABLE b.t{n} AS TABLE template"
        if n % 10 == 0:
            yield f"UPDATE b.t{n} SET amount = amount + 1 WHERE id = 150"


def distant_sweep() -> None:
    wire = Wire(DELAY)
    database = postgres_database("distant", small_tables)
    url = jdbc_url(database, wire.port)
    traffic: dict[str, str] = {}

    def counted(name: str, contender: Callable[[], object]) -> Callable[[], None]:
        def run() -> None:
            wire.reset()
            contender()
            traffic[name] = f"{name} ({wire.round_trips} round trips, {wire.bytes_sent / 1e6:.1f} MB sent, {wire.bytes_received / 1e6:.1f} MB received)"

        return run

    with running({"connections": {"wh": {"url": url}}, "pairs": PAIR}) as server:
        first = medians(counted("services just started", lambda: sweep(server, PAIRS)), rounds=1)
        *ours, script = medians(
            counted("warm services", lambda: sweep(server, PAIRS)),
            counted("the whole command", lambda: sweep_by_command(url, PAIRS)),
            counted("the script", lambda: usual_script(lambda: connect(database, wire.port), "hash_record_extended(t, 0)", PAIRS, False)),
        )
    for name, time in zip(traffic.values(), first + ours):
        report_faster(f"Sweep of {PAIRS} pairs {DELAY * 1000:.0f} ms away, {name}", time, traffic["the script"], script)


def two_instances() -> None:
    """Equal tables only, and a slower wire, so that the fingerprint service waits for the warehouse all the time."""
    wire = Wire(3 * DELAY)
    equal = ["CREATE SCHEMA a; CREATE SCHEMA b"] + [f"CREATE TABLE {side}.t{n} AS SELECT 1 AS id" for n in range(PAIRS) for side in "ab"]
    config: dict[str, Any] = {"connections": {"wh": {"url": jdbc_url(postgres_database("equal", lambda: equal), wire.port)}}, "pairs": PAIR}
    with running(config) as server:

        def timed() -> float:
            return medians(lambda: require_all_match(server.finish("/runs", {"pair": "all"})))[0]

        one = timed()
        config |= {"kafka": {"bootstrap-servers": server.ready["kafka"]}, "registry": {"url": server.ready["registry"]}}
        with running(config, "serve", "fingerprint"):
            report_faster(f"{PAIRS} equal pairs at {wire.delay * 1000:.0f} ms, two fingerprint instances", timed(), "one", one)


def require_all_match(run: Any) -> None:
    require(run["summary"]["match"] == PAIRS, run)
