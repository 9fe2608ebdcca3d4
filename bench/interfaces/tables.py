"""`batch` on each format, on one thread and two, and the same job in DuckDB."""

import json
from pathlib import Path

import duckdb
import pyarrow.csv
import pyarrow.parquet

from . import inputs
from .measure import Job, Setup, compare, require

QUERY = Path(__file__).with_name("transfer_fee.sql").read_text()
FIXTURES = Path(__file__).parents[2] / "fixtures/art-715-token2022-transfer-fee-reconciler.fixtures.json"


def run(setup: Setup) -> None:
    table = inputs.transfers(setup)
    lines = inputs.write_lines(setup.scratch / "in.jsonl", table.to_pylist())
    csv, parquet = setup.scratch / "in.csv", setup.scratch / "in.parquet"
    pyarrow.csv.write_csv(table, csv, pyarrow.csv.WriteOptions(quoting_style="none"))
    pyarrow.parquet.write_table(table, parquet)

    def batch(source: Path, jobs: int, output: str | None = None) -> Job:
        to_file = ["-o", setup.scratch / output] if output else []
        return setup.command("batch", "transfer-fee", source, "--jobs", jobs, *to_file)

    compare(
        "`transfer-fee` to receipts",
        setup.rows,
        {
            "JSON Lines, one thread": batch(lines, 1),
            "CSV, one thread": batch(csv, 1),
            "Parquet, one thread": batch(parquet, 1),
            "JSON Lines, two threads": batch(lines, 2),
            "CSV, two threads": batch(csv, 2),
            "Parquet, two threads": batch(parquet, 2),
        },
    )
    for source in (csv, parquet):
        ours, theirs = f"ours{source.suffix}", setup.scratch / f"theirs{source.suffix}"
        compare(
            f"{source.suffix} to {source.suffix} with hashes, two threads",
            setup.rows,
            {"`rulemint batch`": batch(source, 2, ours), f"DuckDB {duckdb.__version__}": peer(setup, source, theirs)},
        )
        hashes = [
            duckdb.execute(f"SELECT execution_hash FROM '{path}'").fetchall() for path in (setup.scratch / ours, theirs)
        ]
        require(hashes[0] == hashes[1], "DuckDB gives the same hashes")


def peer(setup: Setup, source: Path, output: Path) -> Job:
    note = json.loads(FIXTURES.read_text())["vectors"][0]["output_payload"]["note"]
    connection = duckdb.connect(config={"threads": 2})
    connection.execute("SET VARIABLE note = ?", [note])
    connection.execute(f"CREATE VIEW transfers AS FROM '{source}'")
    return lambda: connection.execute(f"COPY ({QUERY}) TO '{output}'")
