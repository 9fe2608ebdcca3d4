"""Every tool's seeded inputs, from the Rust benchmark, in each format."""

import itertools
import json
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import openpyxl

import rulemint

from .measure import Setup

BENCH = ["cargo", "run", "--quiet", "--release", "--manifest-path", str(Path(__file__).parents[1] / "Cargo.toml"), "--"]


@dataclass(frozen=True)
class Sample:
    tool: dict[str, Any]
    lines: Path

    def first(self, count: int) -> "Sample":
        shorter = self.lines.with_name(f"first-{count}.jsonl")
        with self.lines.open("rb") as lines:
            shorter.write_bytes(b"".join(itertools.islice(lines, count)))
        return Sample(self.tool, shorter)

    def half_refused(self) -> Path:
        """Half of the records, by their hash, have an unusable value for the first required input."""
        spoiled = next(each for each in self.tool["inputs"] if each["required"])
        patch = json.dumps({spoiled["name"]: [] if spoiled["type"].startswith("text") else "n/a"})
        line = f"if(hash(json, row_number() OVER ()) % 2 = 0, json, json_merge_patch(json, '{patch}'))"
        return self.copy(f"SELECT {line}", ".refused.jsonl", "(FORMAT csv, HEADER false, QUOTE '', DELIMITER '\t')")

    def table(self, suffix: str) -> Path:
        """A text column for each input, and for each field of a record. A list is JSON."""
        columns = ", ".join(f"json->>'$.{path}' AS \"{path}\"" for path in paths(self.tool["inputs"]))
        return self.copy(f"SELECT {columns}", suffix)

    def workbook(self) -> Path:
        rows = duckdb.execute(f"FROM '{self.table('.parquet')}'").fetchall()
        return write_workbook(self.lines.with_suffix(".xlsx"), list(paths(self.tool["inputs"])), rows)

    def copy(self, select: str, suffix: str, options: str = "") -> Path:
        path = self.lines.with_suffix(suffix)
        duckdb.execute(f"COPY ({select} FROM read_ndjson_objects('{self.lines}')) TO '{path}' {options}")
        return path


def write_workbook(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> Path:
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet()
    for row in itertools.chain([header], rows):
        sheet.append(row)
    workbook.save(path)
    return path


def paths(inputs: list[dict[str, Any]], prefix: str = "") -> Iterator[str]:
    for each in inputs:
        is_record = each["fields"] and not each["type"].startswith(("list", "map"))
        yield from paths(each["fields"], f"{prefix}{each['name']}.") if is_record else [prefix + each["name"]]


def each_tool(setup: Setup, rows: int) -> Iterator[Sample]:
    """One tool at a time, since the files are large."""
    folder = setup.scratch / "sample"
    for tool in rulemint.tools():
        if setup.tool in (None, tool["name"]):
            options = ["--tool", tool["name"], "--records", str(rows), "--seed", str(setup.seed), "--keep", str(folder)]
            subprocess.run([*BENCH, "inputs", *options], stdout=subprocess.DEVNULL, check=True)
            yield Sample(tool, folder / f"{tool['name']}.jsonl")
            for path in folder.iterdir():
                path.unlink()
