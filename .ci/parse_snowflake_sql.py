"""Parses every statement that the tests sent to the loopback Snowflake, with sqlfluff's grammar."""

import sys
from multiprocessing import Pool
from pathlib import Path

from sqlfluff.core import FluffConfig, Linter

LINTER = Linter(config=FluffConfig(overrides={"dialect": "snowflake", "templater": "raw", "large_file_skip_byte_limit": 0}))


def faults_in(file: Path) -> list[str]:
    parsed = LINTER.parse_string(file.read_text(encoding="utf-8"))
    return [f"{file}: {violation.desc()[:300]}" for violation in parsed.violations]


def main() -> int:
    written = sorted(Path().glob("*/target/snowflake-sql/*.sql"))
    files = [file for file in written if not file.name.endswith(".unparsed.sql")]
    with Pool() as pool:
        faults = [fault for found in pool.imap_unordered(faults_in, files) for fault in found]
    print(*faults, sep="\n")
    print(f"Parsed {len(files)} Snowflake statements, with {len(faults)} faults; {len(written) - len(files)} are beyond the grammar.")
    return 1 if faults or not files else 0


if __name__ == "__main__":
    sys.exit(main())
