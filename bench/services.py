"""Running services, and a client for them."""

import json
import subprocess
import tempfile
import time
import urllib.error
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from measure import LAUNCHER, WORK


@dataclass(frozen=True)
class Server:
    ready: dict[str, Any]
    pid: int

    def peak_megabytes(self) -> int:
        return int(Path(f"/proc/{self.pid}/status").read_text().split("VmHWM:")[1].split()[0]) // 1024

    def call(self, path: str, body: object = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(f"{self.ready['url']}/api/v1{path}", data, {"Content-Type": "application/json"})
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
            return json.load(response)

    def finish(self, path: str, body: object) -> Any:
        """Sends a request, and returns its run once the last verdict is stored."""
        started = time.perf_counter()
        run_id = self.call(path, body)["runId"]
        while True:
            time.sleep(min(0.5, max(0.004, (time.perf_counter() - started) / 50)))
            try:
                run = self.call(f"/runs/{run_id}?results=false")
            except urllib.error.HTTPError as error:
                if error.code != 404:
                    raise
            else:
                if run["status"] == "COMPLETED":
                    return run


@contextmanager
def running(config: dict[str, Any], *command: str) -> Iterator[Server]:
    """Runs `up`, or the given command, with an empty data folder."""
    with tempfile.TemporaryDirectory(dir=WORK) as folder, open(WORK / "services.log", "a") as log:
        Path(folder, "loadproof.yml").write_text(json.dumps(config))
        words = [LAUNCHER, *(command or ("up", "--kafka-port", "0")), "--port", "0", "--format", "json"]
        process = subprocess.Popen(words, cwd=folder, stdout=subprocess.PIPE, stderr=log, text=True)
        try:
            assert process.stdout
            yield Server(json.loads("".join(iter(process.stdout.readline, "}\n")) + "}"), process.pid)
        finally:
            process.terminate()
            process.wait()
