"""A million differing rows, repaired in a small heap and applied with psql."""

import os
import subprocess
from contextlib import closing

from commands import SMALL_HEAP
from data import connect, duckdb_file, jdbc_url, orders, postgres_database
from measure import (
    LAUNCHER,
    WORK,
    fresh_seeds,
    loadproof,
    maven,
    require,
    rows_of,
    seconds,
)

ROWS = 1_000_000


def damage(database: str) -> None:
    """A tenth of the million is lost, a tenth is made up, and the rest is changed."""
    with closing(connect(database)) as connection, connection.cursor() as cursor:
        cursor.execute("DROP TABLE IF EXISTS copy; CREATE TABLE copy (LIKE orders, PRIMARY KEY (id))")
        cursor.execute(f"""INSERT INTO copy SELECT id, customer, day, amount + 1, ratio, status, upper(name), flag, created, note
            FROM ({orders(ROWS * 9 // 10, first=1 + ROWS // 10)}) AS shifted""")
        cursor.execute("ANALYZE copy")


def repair(title: str, source: str, database: str, connections: list[str]) -> None:
    damage(database)
    sides = [source, "wh:public.copy", *connections]
    script = WORK / "repair.sql"
    with script.open("w") as output:
        command = [LAUNCHER, "repair", *sides]
        writing = seconds(lambda: subprocess.run(command, stdout=output, env=os.environ | SMALL_HEAP, check=True))
    with script.open() as text:
        header = text.read(1000)
    require(f"It touches {ROWS} rows" in header, header)
    client = ["psql", "--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", f"--file={script}", jdbc_url(database).removeprefix("jdbc:")]
    applying = seconds(lambda: subprocess.run(client, stdout=subprocess.DEVNULL, check=True))
    compared = loadproof("compare", *sides)
    require(compared.status == 0, rows_of(compared))
    megabytes = script.stat().st_size / 1e6
    print(f"Repair of {ROWS:,} rows {title}, 256 MB heap: {megabytes:.2f} MB written in {writing:.0f} s, applied in {applying:.0f} s", flush=True)
    script.unlink()


def million_rows() -> None:
    create = f"CREATE TABLE orders AS {orders(ROWS * 9 // 10)}"
    database = postgres_database("repair", lambda: [create])
    file = duckdb_file("repair", lambda: [create])
    connections = ["--connection", f"wh={jdbc_url(database)}", "--connection", f"duck=jdbc:duckdb:{file}"]
    repair("from DuckDB to PostgreSQL", "duck:main.orders", database, connections)
    repair("within PostgreSQL", "wh:public.orders", database, connections)


def laws_on_fresh_seeds() -> None:
    seeds = fresh_seeds(5)
    # Without DuckDB's own client, its half of the test would be skipped.
    path = f"{WORK / 'tools/bin'}{os.pathsep}{os.environ['PATH']}"
    maven("-pl", "cli", "-Dtest=RepairLawTest", f"-Dloadproof.laws.seeds={seeds}", "-Dloadproof.laws.tables=12", "test", PATH=path)
    print(f"Every repair ended in a MATCH on the seeds {seeds}", flush=True)
