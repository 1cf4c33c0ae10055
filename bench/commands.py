"""Whole commands: a load, the smallest comparison, and how time and memory grow."""

import json
import os
import secrets
import subprocess
from pathlib import Path

import duckdb

from data import duckdb_file, jdbc_url, orders, postgres_database
from measure import ROOT, WORK, Finished, fresh_seeds, loadproof, maven, medians, report_cost, require, rows_of, run, seconds
from sweep import tables

SMALL_HEAP = {"LOADPROOF_JAVA_OPTS": "-Xmx256m"}
BARE_JVM = """
public class Bare {
    public static void main(String[] url) throws Exception {
        java.util.Properties properties = new java.util.Properties();
        properties.setProperty("duckdb.read_only", "true");
        try (var connection = java.sql.DriverManager.getConnection(url[0], properties)) {
            connection.createStatement().execute("SELECT 1");
        }
    }
}"""


def load() -> None:
    count = 5_000_000
    csv = WORK / "orders.csv"
    if not csv.exists():
        duckdb.execute(f"COPY ({orders(count)}) TO '{csv}'")
    file = WORK / "loaded.duckdb"
    peaks = []

    def ours() -> None:
        file.unlink(missing_ok=True)
        loaded = loadproof("load", "copy", "wh:raw.orders", csv, "--connection", f"wh=jdbc:duckdb:{file}", **SMALL_HEAP)
        require(loaded.status == 0 and rows_of(loaded)["unchanged"] == count, loaded)
        peaks.append(loaded.peak_megabytes)

    def own_copy() -> None:
        file.unlink(missing_ok=True)
        with duckdb.connect(file) as database:
            database.execute(f"CREATE TABLE orders AS {orders(1)} LIMIT 0")
            require(database.execute(f"COPY orders FROM '{csv}' (HEADER)").fetchall() == [(count,)], "COPY")

    times = medians(ours, own_copy)
    report_cost(f"Load of 5 million rows with its proof (peak {max(peaks)} MB)", times[0], "DuckDB's COPY", times[1])


def start_up() -> None:
    url = f"jdbc:duckdb:{duckdb_file('tiny', lambda: [f'CREATE TABLE a AS {orders(10)}', 'CREATE TABLE b AS FROM a'])}"
    Path(WORK, "Bare.java").write_text(BARE_JVM)
    subprocess.run(["javac", WORK / "Bare.java"], check=True)
    unpacked = next(ROOT.glob("cli/target/dist/loadproof/lib/duckdb_jdbc-*.jar"))
    usual = next(Path.home().glob(f".m2/repository/org/duckdb/duckdb_jdbc/*/{unpacked.name}"))

    def bare(driver: Path) -> None:
        require(run(["java", "-cp", f"{driver}:{WORK}", "Bare", url]).status == 0, "Bare")

    def ours() -> None:
        require(loadproof("compare", "wh:a", "wh:b", "--connection", f"wh={url}").status == 0, "compare")

    ours()
    times = medians(ours, lambda: bare(usual), lambda: bare(unpacked), rounds=9)
    report_cost("Compare of two tiny tables", times[0], "a bare JVM that opens the database", times[1])
    report_cost("Compare of two tiny tables", times[0], "that JVM with DuckDB's library unpacked, as ours is", times[2])


def scaling() -> None:
    def timed(what: str, *arguments: object) -> Finished:
        finished: list[Finished] = []
        time = seconds(lambda: finished.append(loadproof("compare", *arguments)))
        print(f"{what} (one run): {time:.1f} s, peak process memory {finished[0].peak_megabytes} MB", flush=True)
        return finished[0]

    for count in (500_000, 5_000_000):
        statements = [f"CREATE TABLE a AS {orders(count)}", "CREATE TABLE b AS SELECT * REPLACE (amount + 1 AS amount) FROM a"]
        duck = f"duck=jdbc:duckdb:{duckdb_file(f'rows{count}', lambda: statements)}"
        postgres = f"pg={jdbc_url(postgres_database(f'rows{count}', lambda: statements[:1]))}"
        for table, changed in (("a", 0), ("b", count)):
            what = f"{count:,} rows from PostgreSQL to DuckDB, {changed:,} changed"
            rows = rows_of(timed(what, "pg:a", f"duck:{table}", "--key", "id", "--connection", postgres, "--connection", duck))
            require(rows["changed"] == changed and rows["exact"], rows)
    for pairs in (500, 5000):
        file = duckdb_file("sweep" if pairs == 5000 else f"sweep{pairs}", lambda: tables(pairs))
        swept = timed(f"{pairs:,} pairs of tables in DuckDB", "wh:a.*", "wh:b.*", "--connection", f"wh=jdbc:duckdb:{file}")
        require(json.loads(swept.output)["summary"]["mismatch"] == pairs // 10, pairs)


def long_fault_suite() -> None:
    only = ["-Dtest=none", "-Dit.test=FaultIT"]
    size = ["-Dloadproof.faults.loads=250", "-Dloadproof.faults.rounds=40"]
    time = seconds(lambda: maven(*only, *size, "verify"))
    print(f"The fault suite passed with 10,000 loads, in {time:.0f} s with its build", flush=True)


def fail_every_call() -> None:
    maven("-Dtest=none", "-Dit.test=IsolationIT#anyCall*", "-Dloadproof.faults.step=1", "verify")
    print("A load and a sweep got their verdicts, whichever call to the warehouse, store or broker failed", flush=True)


def oracle_on_fresh_seeds() -> None:
    seeds = fresh_seeds(20)
    only = ["-pl", "comparison", "-Dtest=OraclePropertiesTest"]
    maven(*only, f"-Dloadproof.oracle.seeds={seeds}", "test")
    print(f"Every arrangement agreed with the oracle on the seeds {seeds}", flush=True)


def table_laws_on_fresh_seeds() -> None:
    seeds = fresh_seeds(5)
    unit = ["-Dtest=DuckDbLawsTest,PostgresLawsTest,MySqlLawsTest"]
    integration = ["-Dit.test=SnowflakeLawsIT"]
    size = [f"-Dloadproof.laws.seeds={seeds}", "-Dloadproof.laws.tables=50"]
    maven(*unit, *integration, *size, "verify")
    print(f"Exports matched and damage showed on the seeds {seeds}", flush=True)


def fuzz_parsers() -> None:
    seed = secrets.randbits(48)
    settings = [f"-Dloadproof.fuzz.seed={seed}", "-Dloadproof.fuzz.rounds=20000", "-Dloadproof.fuzz.seconds=5"]
    only = ["-pl", "cli", "-Dtest=ParserFuzzTest"]
    maven(*only, *settings, "-Dtest.jvm.options=-Xmx128m", "test")
    print(f"Every damaged input ended in a result or a clear error, on the seed {seed}", flush=True)
