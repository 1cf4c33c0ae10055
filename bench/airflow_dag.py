"""A real Airflow, which is too slow for CI, with no Loadproof code in its DAG."""

import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import Any

from data import connect, jdbc_url, postgres_database, postgres_port
from measure import WORK, require, run
from services import Server, running

AIRFLOW = ["apache-airflow==3.3.2", "apache-airflow-providers-openlineage==2.20.3", "apache-airflow-providers-postgres==7.1.1"]
NIGHT = "2026-03-01T00:00:00Z"

# The last task commits half of its rows, and then fails.
DAG = """
from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator
from airflow.sdk import DAG

def task(name, *statements):
    return SQLExecuteQueryOperator(task_id=name, conn_id="shop", sql=list(statements), autocommit=True)

with DAG("nightly", schedule="@daily"):
    (
        task("orders", "INSERT INTO copy.orders SELECT * FROM raw.orders")
        >> task("totals", "INSERT INTO mart.totals SELECT count(*) FROM copy.orders")
        >> task("items", "INSERT INTO copy.items SELECT * FROM raw.items WHERE id <= 50", "SELECT 1 / 0")
    )
"""


def airflow_command() -> Path:
    """In an environment of its own, since it pins some 140 packages."""
    folder = WORK / "airflow"
    if not (folder / "bin/airflow").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "--quiet", *AIRFLOW], check=True)
    return folder / "bin/airflow"


def results_once_there_are(count: int, server: Server) -> Any:
    deadline = time.monotonic() + 120
    while len(results := server.call("/results")["results"]) < count and time.monotonic() < deadline:
        time.sleep(0.2)
    return results


def gets_its_verdicts() -> None:
    """A DAG of plain SQL tasks, and the one variable that OpenLineage needs."""
    database = postgres_database("airflow", list)
    with closing(connect(database)) as connection, connection.cursor() as cursor:
        cursor.execute("DROP SCHEMA IF EXISTS raw, copy, mart CASCADE; CREATE SCHEMA raw; CREATE SCHEMA copy; CREATE SCHEMA mart")
        cursor.execute("CREATE TABLE mart.totals (orders bigint)")
        for table in ("orders", "items"):
            cursor.execute(f"CREATE TABLE raw.{table} AS SELECT id FROM generate_series(1, 100) id; CREATE TABLE copy.{table} (id int)")
    config = {"connections": {"wh": {"url": jdbc_url(database)}}, "pairs": {"copy": {"source": "wh:raw.*", "target": "wh:copy.*"}}}
    with running(config) as server, tempfile.TemporaryDirectory(dir=WORK) as home:
        Path(home, "dags").mkdir()
        Path(home, "dags/nightly.py").write_text(DAG)
        environment = {
            "OPENLINEAGE_URL": server.ready["url"],
            "AIRFLOW_HOME": home,
            "AIRFLOW_CONN_SHOP": f"postgres://postgres@127.0.0.1:{postgres_port()}/{database}",
            "AIRFLOW__CORE__LOAD_EXAMPLES": "false",
            "DO_NOT_TRACK": "1",
            "SCARF_ANALYTICS": "false",
        }
        migrated = run([airflow_command(), "db", "migrate"], **environment)
        require(migrated.status == 0, migrated.output)
        (WORK / "airflow.log").write_text(run([airflow_command(), "dags", "test", "nightly", NIGHT], **environment).output)
        results = results_once_there_are(2, server)
        outputs = server.call("/lineage/outputs")["outputs"]
    found = sorted((result["target"], result["verdict"], result["rows"]["removed"], result["batchId"]) for result in results)
    require(found == [("wh:copy.items", "MISMATCH", 50, NIGHT), ("wh:copy.orders", "MATCH", 0, NIGHT)], (found, outputs))
    require([output["name"] for output in outputs if not output["tables"]] == ["airflow.mart.totals"], outputs)
    print("Airflow: a task's table matches, a failed task's half-written one does not, and an unpaired one is listed", flush=True)
