"""The laws of loading, on more and larger generated tables than CI has time for."""

from measure import fresh_seeds, maven


def on_fresh_seeds() -> None:
    seeds = fresh_seeds(10)
    only = [
        "-pl",
        "load-service",
        "-Dtest=LoadLawsTest",
        "-Dit.test=SnowflakeLoaderIT#theLawsHold",
    ]
    size = [f"-Dloadproof.laws.seeds={seeds}", "-Dloadproof.laws.rows=200"]
    maven(*only, *size, "verify")
    print(f"The laws of loading held on the seeds {seeds}", flush=True)
