"""The data of each page of the web report, from a store with 30 nights of loads of 5,000 pairs."""

import functools
import subprocess
import tempfile
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from data import connect, jdbc_url
from measure import ROOT, WORK, medians, require
from services import Server, running

TABLES = 5000
NIGHTS = 30
TARGET_SECONDS = 1
SWEEP = f"sweep-{NIGHTS - 1}"


def fill(url: str) -> None:
    jar = ROOT / "cli/target/dist/loadproof/lib/loadproof.jar"
    program = ROOT / "report-service/src/test/java/dev/loadproof/report/store/Nights.java"
    subprocess.run(["java", "-cp", jar, program, url, str(TABLES), str(NIGHTS)], check=True, stdout=subprocess.DEVNULL)


def pages(server: Server) -> dict[str, list[str]]:
    """What each page asks for. It also checks that the answers hold the history."""
    require(len(server.call("/tables")["tables"]) >= TABLES * 0.99, "the states of the tables")
    require(all(server.call("/status")[group] for group in ("new", "worse", "healed")), "the news")
    require(server.call("/runs?kind=comparison")["runs"][0]["runId"] == SWEEP, "the latest sweep")
    require(len(server.call("/history?table=wh:b.t31")["results"]) > NIGHTS, "a table's history")
    mismatch = server.call("/results?verdict=MISMATCH&limit=1")["results"][0]["comparisonId"]
    oldest_sweep = f"sweep-{(NIGHTS - 1) % 7}"
    return {
        "Overview": ["/tables", "/status?since=1d", "/runs?limit=3", "/trend?span=24h", "/alerts/set-aside"],
        "Overview, the month's chart": ["/trend?span=30d"],
        "Runs": ["/runs?limit=51"],
        "Runs, an old page": [f"/runs?limit=51&before={oldest_sweep}"],
        "Runs, comparisons only": ["/runs?limit=51&kind=comparison"],
        "Runs, a search": ["/runs?limit=51&q=b.t4321"],
        "Runs, with an error": ["/runs?limit=51&verdict=ERROR"],
        "Run of 5,000 pairs": [f"/runs/{SWEEP}/progress", f"/runs/{SWEEP}/summary"],
        "Comparison": [f"/results/{mismatch}"],
        "Table": ["/history?table=wh:b.t31", "/tables?table=wh:b.t31"],
    }


def await_feed(server: Server) -> None:
    """The service first passes the whole history to its alerts, which a real one would have done night by night."""
    position = -1
    while position != (position := server.call("/verdicts")["position"]):
        time.sleep(10)


def measure(engine: str, url: str) -> None:
    config = {
        "connections": {"wh": {"url": "jdbc:duckdb:wh.duckdb"}},
        "pairs": {"twins": {"source": "wh:a.*", "target": "wh:b.*"}},
        "store": {"url": url},
    }
    with running(config) as server, ThreadPoolExecutor() as connections:

        def fetch(path: str) -> None:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{server.ready['url']}/api/v1{path}") as response:
                response.read()

        def open_page(paths: list[str]) -> None:
            list(connections.map(fetch, paths))

        await_feed(server)
        asked = pages(server)
        times = medians(*(functools.partial(open_page, paths) for paths in asked.values()), rounds=7)
    for page, taken in zip(asked, times, strict=True):
        print(f"{page}, on {engine}: {taken:.2f} s{'' if taken < TARGET_SECONDS else ', missed'}", flush=True)


def on_sqlite() -> None:
    with tempfile.TemporaryDirectory(dir=WORK) as folder:
        url = f"jdbc:sqlite:{folder}/report.db"
        fill(url)
        measure("SQLite", url)


def on_postgres() -> None:
    with closing(connect("postgres")) as server, server.cursor() as admin:
        admin.execute("DROP DATABASE IF EXISTS pages")
        admin.execute("CREATE DATABASE pages")
    fill(jdbc_url("pages"))
    # In thirty real nights, autovacuum would have done this.
    with closing(connect("pages")) as store, store.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
    measure("PostgreSQL", jdbc_url("pages"))
