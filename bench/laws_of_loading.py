"""The laws of loading, on more and larger generated tables than CI has time for."""

import secrets
import subprocess

from measure import ROOT


def on_fresh_seeds() -> None:
    seeds = ",".join(str(secrets.randbits(48)) for _ in range(10))
    only = [
        "-pl",
        "load-service",
        "-Dtest=LoadLawsTest",
        "-Dit.test=SnowflakeLoaderIT#theLawsHold",
        "-Dsurefire.failIfNoSpecifiedTests=false",
        "-Dfailsafe.failIfNoSpecifiedTests=false",
    ]
    size = [f"-Dloadproof.laws.seeds={seeds}", "-Dloadproof.laws.rows=200"]
    subprocess.run(["mvn", "--batch-mode", "--quiet", "-Dquick", *only, *size, "verify"], cwd=ROOT, check=True)
    print(f"The laws of loading held on the seeds {seeds}", flush=True)
