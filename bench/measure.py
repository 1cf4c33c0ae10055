"""Timing, and the lines of the report."""

import json
import os
import secrets
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
WORK = Path(os.environ["BENCH_DIR"])
LAUNCHER = os.environ.get("BENCH_LAUNCHER", str(ROOT / "loadproof"))
ROUNDS = int(os.environ.get("BENCH_ROUNDS", "3"))


@dataclass(frozen=True)
class Finished:
    status: int
    output: str
    peak_megabytes: int


def require(holds: bool, what: object) -> None:
    """A time counts only if the answer was right."""
    if not holds:
        raise SystemExit(f"Wrong answer: {str(what)[:2000]}")


def run(command: Sequence[object], **environment: str) -> Finished:
    with tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen([str(word) for word in command], stdout=output, cwd=WORK, env=os.environ | environment)
        _, status, usage = os.wait4(process.pid, 0)
        output.seek(0)
        return Finished(os.waitstatus_to_exitcode(status), output.read(), usage.ru_maxrss // 1024)


def loadproof(*arguments: object, **environment: str) -> Finished:
    return run([LAUNCHER, *arguments, "--format", "json"], **environment)


def maven(*arguments: str, **environment: str) -> None:
    subprocess.run(["mvn", "--batch-mode", "--quiet", "-Dquick", *arguments], cwd=ROOT, env=os.environ | environment, check=True)


def fresh_seeds(count: int) -> str:
    return ",".join(str(secrets.randbits(48)) for _ in range(count))


def rows_of(finished: Finished) -> Any:
    """The row counts of a command's one result."""
    result = json.loads(finished.output)["results"][0]
    require(result["rows"] is not None, result)
    return result["rows"]


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def medians(*contenders: Callable[[], object], rounds: int = ROUNDS) -> list[float]:
    """The contenders take turns, so that a busy moment does not fall on one alone."""
    times = [[seconds(contender) for contender in contenders] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times)]


def report_faster(work: str, ours: float, peer: str, theirs: float) -> None:
    print(f"{work}: {ours:.2f} s; {peer}: {theirs:.2f} s; {theirs / ours:.1f} times as fast", flush=True)


def report_cost(work: str, ours: float, floor: str, theirs: float) -> None:
    print(f"{work}: {ours:.3f} s; {floor}: {theirs:.3f} s; {ours / theirs:.3g} times its time", flush=True)
