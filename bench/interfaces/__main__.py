"""Reads the command line and runs the chosen parts."""

import argparse
import importlib
import os
import tempfile
from pathlib import Path

from .measure import ROUNDS, Setup

PARTS = ["batches", "calls", "tables", "growth", "receipts", "server", "package", "spark"]


def main() -> None:
    parser = argparse.ArgumentParser(description="Set RULEMINT to time a binary other than target/release/rulemint.")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)} [default: all]")
    parser.add_argument("--rows", type=int, default=500_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--load-seconds", type=int, default=60, help="how long the sustained load lasts")
    parser.add_argument("--rounds", type=int, default=ROUNDS, help="of `batches` and `calls`")
    parser.add_argument("--tool", help="the only tool for `batches` and `calls`")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)}")
    binary = Path(os.environ.get("RULEMINT", "target/release/rulemint")).resolve()
    # The Rust benchmark, which makes the inputs, must not build another.
    os.environ["RULEMINT"] = str(binary)
    with tempfile.TemporaryDirectory() as scratch:
        options = {name: getattr(arguments, name) for name in ("rows", "seed", "load_seconds", "rounds", "tool")}
        setup = Setup(binary, Path(scratch), **options)
        for part in arguments.parts or PARTS:
            importlib.import_module(f"{__package__}.{part}").run(setup)


main()
