"""Large tables in two databases: the whole command, against reladiff, Google's DVT, and our own time for equal tables."""

import functools
from collections.abc import Iterator

from data import duckdb_file, jdbc_url, orders, postgres_database, postgres_port
from measure import WORK, loadproof, medians, report_cost, report_faster, require, rows_of, run, seconds
from wire import Wire

ROWS = 2_000_000
CHANGES = 100
CASES = {"same": 0, "changed": CHANGES}
# Each is tried once, and the quickest is then timed.
RELADIFF_SETTINGS = [
    ["-j", "2"],
    ["-j", "2", "--bisection-factor", "16", "--bisection-threshold", "4096"],
    ["-j", "4", "--bisection-factor", "8", "--bisection-threshold", "4096"],
]


def tables(with_index: bool) -> Iterator[str]:
    yield f"CREATE TABLE same AS {orders(ROWS)}"
    # reladiff cannot compare DuckDB's dates.
    yield "ALTER TABLE same ALTER day TYPE timestamp"
    yield "CREATE TABLE changed AS SELECT * FROM same"
    yield f"UPDATE changed SET amount = amount + 1 WHERE id % {ROWS // CHANGES} = 777"
    if with_index:
        yield from (f"ALTER TABLE {table} ADD PRIMARY KEY (id)" for table in CASES)


def database(name: str) -> str:
    return postgres_database(name, lambda: tables(True))


def ours(source: str, target: str, table: str) -> None:
    rows = rows_of(loadproof("compare", "a:same", f"b:{table}", "--key", "id", "--connection", f"a={source}", "--connection", f"b={target}"))
    require((rows["changed"], rows["unchanged"]) == (CASES[table], ROWS - CASES[table]), rows)


def reladiff(target: str, table: str, settings: list[str]) -> None:
    source = f"postgresql://postgres@127.0.0.1:{postgres_port()}/one"
    quickest = ["--assume-unique-key", "--skip-sort-results", *settings]
    found = run([WORK / "tools/bin/reladiff", source, "same", target, table, "-k", "id", "-c", "%", *quickest])
    listed = [line for line in found.output.splitlines() if line.startswith(("- ", "+ "))]
    require(found.status == 0 and len(listed) == 2 * CASES[table], found)


def against_reladiff() -> None:
    source = jdbc_url(database("one"))
    file = duckdb_file("two", lambda: tables(False))
    targets = {
        "PostgreSQL": (jdbc_url(database("two")), f"postgresql://postgres@127.0.0.1:{postgres_port()}/two"),
        "DuckDB": (f"jdbc:duckdb:{file}", f"duckdb://{file}"),
    }
    for engine, (our_url, their_url) in targets.items():
        for table in CASES:
            theirs = functools.partial(reladiff, their_url, table)
            best = min(RELADIFF_SETTINGS, key=lambda settings: seconds(lambda: theirs(settings)))
            ours(source, our_url, table)
            times = medians(lambda: ours(source, our_url, table), lambda: theirs(best))
            report_faster(f"PostgreSQL to {engine}, {CASES[table]} changes", times[0], "reladiff " + " ".join(best), times[1])
    share_read_out()


def all_rows_differ() -> None:
    count = 1_000_000
    statements = [f"CREATE TABLE a AS {orders(count)}", "CREATE TABLE b AS SELECT * REPLACE (amount + 1 AS amount) FROM a"]
    duck = f"duck=jdbc:duckdb:{duckdb_file(f'rows{count}', lambda: statements)}"
    postgres = f"pg={jdbc_url(postgres_database(f'rows{count}', lambda: statements[:1]))}"

    def compare(table: str, changed: int) -> None:
        rows = rows_of(loadproof("compare", "pg:a", f"duck:{table}", "--key", "id", "--connection", postgres, "--connection", duck))
        require((rows["changed"], rows["unchanged"]) == (changed, count - changed), rows)

    times = medians(lambda: compare("b", count), lambda: compare("a", 0))
    report_cost(f"PostgreSQL to DuckDB, all of {count:,} rows changed", times[0], "equal", times[1])


def share_read_out() -> None:
    wire = Wire()
    source, target = jdbc_url("one", wire.port), jdbc_url("two", wire.port)
    ours(source, target, "changed")
    read = wire.bytes_received
    wire.reset()
    loadproof("compare", "a:same", "b:same", "--strategy", "streamed", "--connection", f"a={source}", "--connection", f"b={target}")
    print(f"With {CHANGES} changes, {read / 1e6:.1f} MB left PostgreSQL: {read / wire.bytes_received:.2%} of what all the rows take", flush=True)


def against_dvt() -> None:
    dvt = WORK / "dvt/bin/data-validation"
    home = str(WORK / "dvt-connections") + "/"
    for name in ("one", "two"):
        address = ["--host", "127.0.0.1", "--port", postgres_port(), "--user", "postgres", "--password", "unused"]
        run([dvt, "connections", "add", "-c", name, "Postgres", *address, "--database", database(name)], PSO_DV_CONN_HOME=home)

    def theirs(table: str) -> None:
        flags = ["-tbls", f"public.same=public.{table}", "--primary-keys", "id", "--hash", "*", "--filter-status", "fail", "--format", "csv"]
        found = run([dvt, "validate", "row", "-sc", "one", "-tc", "two", *flags], PSO_DV_CONN_HOME=home)
        require(found.status == 0 and found.output.count(",fail") == CASES[table], found)

    for table in CASES:
        time = medians(lambda: ours(jdbc_url("one"), jdbc_url("two"), table))[0]
        report_faster(f"PostgreSQL to PostgreSQL, {CASES[table]} changes", time, "DVT (one run)", seconds(lambda: theirs(table)))
