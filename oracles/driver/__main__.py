"""Compares rulemint with code that we did not write. Exits with 1 on a disagreement and 2 if it could not run."""

import argparse
import subprocess
import sys
from pathlib import Path

from cases import tools
from cases.cache import all_cases
from cases.generate import curated_cases
from driver.compare import compare
from driver.pins import write_pins
from driver.product import REPOSITORY, BatchError, binary, payloads


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="oracles/run", description=__doc__, epilog="RULEMINT names a binary to use instead of building one."
    )
    parser.add_argument("tools", nargs="*", metavar="TOOL", help=f"default: all of {', '.join(tools.NAMES)}")
    parser.add_argument("--pins", action="store_true", help="write the curated cases to fixture files instead")
    parser.add_argument("--output", type=Path, metavar="FOLDER", help="where --pins writes; default: fixtures/")
    arguments = parser.parse_args()
    if arguments.output and not arguments.pins:
        parser.error("--output goes with --pins")
    for name in arguments.tools:
        if name not in tools.NAMES:
            parser.error(f"there is no oracle for {name}; choose from {', '.join(tools.NAMES)}")
        if arguments.pins and name in tools.FOUNDING:
            parser.error(f"the fixtures of {name} are given, and never rewritten")
    return arguments


def pin_all(names: list[str], folder: Path) -> None:
    for name in names:
        if name not in tools.FOUNDING:
            print(write_pins(name, curated_cases(name), folder))


def compare_all(names: list[str]) -> int:
    rulemint = binary()
    status = 0
    for name in names:
        cases = all_cases(name)
        try:
            agrees = compare(name, cases, payloads(rulemint, name, [case["input"] for case in cases]))
            status = max(status, 0 if agrees else 1)
        except BatchError as error:
            print(f"{name}: {error}", file=sys.stderr)
            status = 2
    return status


def main() -> int:
    arguments = parse_arguments()
    names = arguments.tools or tools.NAMES
    try:
        if not arguments.pins:
            return compare_all(names)
        pin_all(names, arguments.output or REPOSITORY / "fixtures")
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"oracles/run: {error}", file=sys.stderr)
        return 2
    return 0


sys.exit(main())
