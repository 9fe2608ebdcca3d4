"""Time and peak memory at a usual size and at ten times that, for each thing that can grow."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

import pyarrow
import pyarrow.csv
import pyarrow.parquet

from . import inputs, samples
from .measure import Setup, best_seconds, print_row

# Writes an input of a size, and gives the arguments that work on it.
Case = Callable[[int], Sequence[object]]
ROUNDS = 3
# The rows of a file in which each row grows, and of the block that a longer file repeats.
FEW_ROWS = 1000
BLOCK_ROWS = 100_000


def run(setup: Setup) -> None:
    print()
    print_row(["what grows", "usual size", "ms", "MiB", "at ten times: ms", "MiB", "times as long"], is_heading=True)
    for name, usual, case in Cases(setup).all():
        (short, small), (long, large) = (cost(setup, case(size)) for size in (usual, usual * 10))
        figures = [f"{figure:,.0f}" for figure in (usual, short * 1e3, small, long * 1e3, large)]
        print_row([name, *figures, f"{long / short:.1f}"])


def cost(setup: Setup, arguments: Sequence[object]) -> tuple[float, float]:
    """Seconds and MiB. GNU time starts the job, since a child of ours would be charged with our memory."""
    peak = setup.scratch / "peak"
    options = ("--quiet", "--format=%M", f"--output={peak}")
    [best] = best_seconds([setup.command(*options, setup.binary, *arguments, program="time", statuses=(0, 1))], ROUNDS)
    return best, int(peak.read_text()) / 1024


class Cases:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.block = inputs.transfers(setup)[:BLOCK_ROWS]

    def all(self) -> list[tuple[str, int, Case]]:
        report, workbook = ("--report", self.path("report.html")), ("-o", self.path("out.xlsx"))
        return [
            ("Rows of JSON Lines, with a report", 1_000_000, lambda size: self.batch(self.lines(size), *report)),
            ("Rows of CSV", 1_000_000, lambda size: self.batch(self.csv(self.rows(size), "in.csv"))),
            ("Rows of gzipped CSV", 100_000, lambda size: self.batch(self.csv(self.rows(size), "in.csv.gz"))),
            ("Rows of Parquet, in and out", 1_000_000, self.parquet),
            ("Rows of xlsx in", 20_000, lambda size: self.batch(self.workbook(size))),
            ("Rows of xlsx out", 100_000, lambda size: self.batch(self.lines(size), *workbook)),
            ("Receipts to verify", 100_000, self.receipts),
            ("Columns of CSV", 1000, self.columns),
            ("Bytes of a field", 20_000, lambda size: self.carrying({"memo": "x" * size})),
            ("Keys of a record", 200, lambda size: self.carrying({f"k{key * 7919 % size}": 1 for key in range(size)})),
            ("Values in a spec, to `check`", 200, self.spec),
        ]

    def path(self, name: str) -> Path:
        return self.setup.scratch / name

    def batch(self, source: Path, *options: object) -> Sequence[object]:
        return ["batch", "transfer-fee", source, *options]

    def rows(self, count: int) -> pyarrow.Table:
        return pyarrow.concat_tables([self.block] * -(-count // len(self.block)))[:count]

    def lines(self, count: int) -> Path:
        block = inputs.write_lines(self.path("in.jsonl"), self.block.to_pylist()).read_bytes()
        with self.path("in.jsonl").open("wb") as file:
            file.writelines([block] * (count // len(self.block)))
        return self.path("in.jsonl")

    def csv(self, table: pyarrow.Table, name: str) -> Path:
        with pyarrow.output_stream(self.path(name)) as file:
            pyarrow.csv.write_csv(table, file)
        return self.path(name)

    def parquet(self, count: int) -> Sequence[object]:
        pyarrow.parquet.write_table(self.rows(count), self.path("in.parquet"))
        return self.batch(self.path("in.parquet"), "-o", self.path("out.parquet"))

    def workbook(self, count: int) -> Path:
        rows = ([str(cell) for cell in row.values()] for row in self.rows(count).to_pylist())
        return samples.write_workbook(self.path("in.xlsx"), self.block.column_names, rows)

    def receipts(self, count: int) -> Sequence[object]:
        self.setup.command(*self.batch(self.lines(count), "-o", self.path("receipts.jsonl")))()
        return ["verify", self.path("receipts.jsonl"), "--require-replay"]

    def columns(self, count: int) -> Sequence[object]:
        table = self.rows(FEW_ROWS)
        others = {f"other {index}": table["execution_epoch"] for index in range(count - table.num_columns)}
        return self.batch(self.csv(pyarrow.table(table.to_pydict() | others), "in.csv"))

    def carrying(self, extra: dict[str, object]) -> Sequence[object]:
        records = [record | extra for record in self.rows(FEW_ROWS).to_pylist()]
        return self.batch(inputs.write_lines(self.path("in.jsonl"), records))

    def spec(self, count: int) -> Sequence[object]:
        """Each value builds on the last, as in a schedule of fees."""
        values = {f"step_{step + 1}": f"step_{step} - floor(step_{step} * rate / 10000)" for step in range(count)}
        spec = {"id": "steps", "version": "1.0.0", "not_proven": ["Anything."], "values": values}
        self.path("steps.yaml").write_text(json.dumps(spec | {"inputs": {"step_0": "u64", "rate": "0..10000"}}))
        self.setup.command("check", self.path("steps.yaml"), statuses=(0,))()
        return ["check", self.path("steps.yaml")]
