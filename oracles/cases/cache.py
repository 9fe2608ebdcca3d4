"""Keeps each tool's cases under target/, until a file that they depend on changes."""

import hashlib
import sys

from cases import tools
from cases.generate import curated_cases, curated_path, seeded_cases
from cases.oracle import HOME
from cases.records import Record, from_lines, to_lines

FOLDER = HOME / "target" / "cases"


def all_cases(name: str) -> list[Record]:
    path = FOLDER / f"{name}.{fingerprint(name)}.jsonl"
    if not path.exists():
        print(f"{name}: asking the oracle", file=sys.stderr)
        lines = to_lines(curated_cases(name) + seeded_cases(name))
        FOLDER.mkdir(parents=True, exist_ok=True)
        for stale in FOLDER.glob(f"{name}.*"):
            stale.unlink()
        # Renamed into place, so that an interrupted run leaves no short file behind.
        partial = path.with_suffix(".partial")
        partial.write_bytes(lines)
        partial.rename(path)
    return from_lines(path.read_bytes())


def fingerprint(name: str) -> str:
    sources = [*(HOME / "cases").glob("*.py"), tools.source(name), *tools.load(name).oracle.sources()]
    if name not in tools.FOUNDING:
        sources.append(curated_path(name))
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in sorted(sources))).hexdigest()[:16]
