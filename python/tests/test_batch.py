"""`batch`, held to the command line."""

import itertools
import signal
import subprocess
import sys
import threading
from decimal import Decimal
from pathlib import Path

import duckdb
import pandas
import polars
import pyarrow
import pyarrow.csv
import pyarrow.parquet
import pytest

import rulemint

MARCH = Path(__file__).parents[2] / "examples/march.csv"
READERS = {
    "path": lambda path: path,
    "pyarrow": pyarrow.csv.read_csv,
    "polars": polars.read_csv,
    "pandas": pandas.read_csv,
    "duckdb": lambda path: duckdb.read_csv(str(path)),
}


@pytest.mark.parametrize("library", READERS)
def test_every_kind_of_table_gives_the_commands_table(library, tmp_path):
    command = [sys.executable, "-m", "rulemint", "batch", "transfer-fee", MARCH, "--keep", "signature"]
    assert subprocess.run([*command, "-o", tmp_path / "out.parquet"], check=False).returncode == 1
    expected = pyarrow.parquet.read_table(tmp_path / "out.parquet")
    table = rulemint.batch("transfer-fee", READERS[library](MARCH), keep="signature")
    assert table.drop_columns("line").equals(expected.drop_columns("line"))
    assert table["line"].to_pylist()[:2] == ([2, 3] if library == "path" else [1, 2])


def test_integers_past_64_bits_in_data_frames():
    prices = [2**100 + 1, None, 7]
    frames = [
        pandas.DataFrame({"sale_price": prices}, dtype=object),
        polars.DataFrame({"sale_price": polars.Series(prices, dtype=polars.Int128)}),
    ]
    for frame in frames:
        table = rulemint.batch("royalty", frame, set={"royalty_fraction_bps": 10_000})
        assert table["royalty"].to_pylist() == [str(2**100 + 1), None, "7"]
        assert table["outcome"].to_pylist() == ["undetermined", "refused", "undetermined"]
    mixed = pandas.DataFrame({"sale_price": [2**60 + 1, 2.0**60], "royalty_fraction_bps": 10_000}, dtype=object)
    assert rulemint.batch("royalty", mixed)["royalty"].to_pylist() == [str(2**60 + 1), None]


def test_options_receipts_and_many_chunks():
    rows = 20_000
    table = pyarrow.table(
        {"Price": [f"{row}.01" for row in range(rows)], "paid": [row * 100 + 1 + row % 2 for row in range(rows)]}
    )
    options = {"map": {"sale_price": "price", "claimed_royalty_amount": "paid"}, "decimals": {"sale_price": 2}}
    failed = rulemint.batch(
        "royalty", table, set={"royalty_fraction_bps": 10_000}, only="fail", receipts=True, **options
    )
    assert failed["line"].to_pylist() == list(range(2, rows + 1, 2))
    assert rulemint.verify("\n".join(failed["receipt"].to_pylist()))["replay"]["same"]["fail"] == rows // 2


def test_a_claim_that_was_left_out_is_a_warning_and_numbers_keep_their_value_beside_decimal_commas():
    frame = pandas.DataFrame({"sale_price": ["1.000", Decimal("1.125")], "royalty_fraction_bps": 1, "paid": 1})
    with pytest.warns(UserWarning, match="columns left out: paid"):
        table = rulemint.batch("royalty", frame, decimals={"sale_price": 3}, decimal_mark="comma")
    assert table["sale_price"].to_pylist() == ["1000000", "1125"]


def test_exceptions_name_the_cause():
    with pytest.raises(ValueError, match="sale_price=price"):
        rulemint.batch("royalty", pyarrow.table({"price": [1]}))
    with pytest.raises(FileNotFoundError, match="missing"):
        rulemint.batch("royalty", "missing.csv")
    with pytest.raises(TypeError, match="no option kept"):
        rulemint.batch("royalty", MARCH, kept=["id"])
    with pytest.raises(TypeError, match="table is a list"):
        rulemint.batch("royalty", [])


def test_other_threads_run_meanwhile_and_ctrl_c_stops_it():
    rows = pyarrow.record_batch({"sale_price": [1] * 1000, "royalty_fraction_bps": [1] * 1000})
    endless = pyarrow.RecordBatchReader.from_batches(rows.schema, itertools.repeat(rows))
    # Tests that run in the background start with SIGINT ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        rulemint.batch("royalty", endless, only="fail")
