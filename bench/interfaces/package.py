"""The Python package against the command line and plain Python."""

import pyarrow.parquet

import rulemint

from . import inputs, plain
from .measure import Setup, compare, require


def run(setup: Setup) -> None:
    table, source = inputs.transfers(setup), setup.scratch / "in.parquet"
    pyarrow.parquet.write_table(table, source)
    jobs = {
        "the command, Parquet to receipts": setup.command("batch", "transfer-fee", source),
        "the command, Parquet to Parquet": setup.command(
            "batch", "transfer-fee", source, "-o", setup.scratch / "out.parquet"
        ),
        "`rulemint.batch` on an Arrow table": lambda: rulemint.batch("transfer-fee", table),
    }
    compare("`transfer-fee`, all cores", setup.rows, jobs)

    records, by_hand = inputs.sales(setup, setup.rows // 25), plain.royalty()
    same = (
        rulemint.run("royalty", record)["execution_hash"] == by_hand(record)["execution_hash"] for record in records
    )
    require(all(same), "plain Python gives the same hashes")

    def ours() -> None:
        for record in records:
            rulemint.run("royalty", record)

    def theirs() -> None:
        for record in records:
            by_hand(record)

    compare("`royalty`, a call for each", len(records), {"`rulemint.run`": ours, "`json` and `hashlib`": theirs})
