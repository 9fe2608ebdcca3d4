"""`rulemint.spark.batch` against a Python UDF that gives the same verdicts and hashes."""

import os
import sys
from typing import Any

import pyarrow
import pyarrow.parquet
from pyspark.sql import DataFrame, SparkSession, functions

import rulemint.spark

from . import inputs, plain
from .measure import Setup, compare, require

# Enough that what a job costs to start does not count.
COPIES = 4
QUIET: dict[str, Any] = {"spark.ui.enabled": "false", "spark.ui.showConsoleProgress": "false"}


def run(setup: Setup) -> None:
    os.environ |= {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
    sales, folder = pyarrow.Table.from_pylist(inputs.sales(setup, setup.rows)), setup.scratch / "sales"
    folder.mkdir()
    for copy in range(COPIES):
        pyarrow.parquet.write_table(sales, folder / f"{copy}.parquet")
    spark = SparkSession.builder.master("local[2]").config(map=QUIET).getOrCreate()
    frame, by_hand = spark.read.parquet(str(folder)), plain.royalty()

    def check(price: str, bps: int, claim: str) -> tuple[str, str, str]:
        receipt = by_hand({"sale_price": price, "royalty_fraction_bps": bps, "claimed_royalty_amount": claim})
        payload = receipt["output_payload"]
        outcome = "pass" if payload["overall_determination"] == "CONSISTENT" else "fail"
        return outcome, payload["computed_royalty_amount"], receipt["execution_hash"]

    udf = functions.udf(check, "outcome string, royalty string, execution_hash string")
    ours = rulemint.spark.batch("royalty", frame)
    theirs = frame.select(udf(*frame.columns).alias("result")).select("result.*")
    checksums = set()

    def checksum(results: DataFrame) -> None:
        text = functions.concat("outcome", "royalty", "execution_hash")
        checksums.add(results.agg(functions.sum(functions.crc32(text))).collect()[0][0])

    unchanged = frame.mapInArrow(lambda batches: batches, frame.schema)
    jobs = {
        "`rulemint.spark.batch`": lambda: checksum(ours),
        "a Python UDF": lambda: checksum(theirs),
        "Spark sending the rows to Python and back": unchanged.write.format("noop").mode("append").save,
    }
    compare("`royalty` on Spark, two cores", setup.rows * COPIES, jobs, rounds=3)
    require(len(checksums) == 1, "the UDF gives the same results")
    spark.stop()
