"""A real Spark, with two executors in processes of their own on loopback."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pyspark
import pytest
from pyspark.sql import SparkSession, functions

import rulemint.spark

MARCH = Path(__file__).parents[2] / "examples/march.csv"
SWELL = Path(__file__).parents[2] / "tests/cli/swell.yaml"


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    home = tmp_path_factory.mktemp("spark")
    # The workers keep their files under SPARK_HOME, and without the Scala version they look for a source tree.
    for part in Path(pyspark.__file__).parent.iterdir():
        (home / part.name).symlink_to(part)
    os.environ |= {
        "SPARK_HOME": str(home),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_SCALA_VERSION": "2.13",
        "PYSPARK_PYTHON": sys.executable,
    }
    settings = {"spark.ui.enabled": "false", "spark.driver.host": "127.0.0.1", "spark.sql.warehouse.dir": str(home)}
    session = SparkSession.builder.master("local-cluster[2, 1, 1024]").config(map=settings).getOrCreate()
    yield session
    session.stop()


def test_the_hashes_are_the_commands_and_nothing_runs_before_it_is_asked_for(spark):
    frame = spark.read.csv(str(MARCH), header=True, inferSchema=True).repartition(4)
    tracker = spark.sparkContext.statusTracker()
    jobs = tracker.getJobIdsForGroup()
    checked = rulemint.spark.batch("transfer-fee", frame, keep=["signature"])
    assert tracker.getJobIdsForGroup() == jobs
    assert not spark.sparkContext._jsc.sc().isLocal()

    receipts = subprocess.run(
        [sys.executable, "-m", "rulemint", "batch", "transfer-fee", MARCH], capture_output=True, check=False
    )
    signatures = [row.split(",")[1] for row in MARCH.read_text().splitlines()[1:]]
    hashes = [json.loads(line)["execution_hash"] for line in receipts.stdout.splitlines()]
    assert {row.signature: row.execution_hash for row in checked.collect()} == dict(
        zip(signatures, hashes, strict=True)
    )
    assert checked.where("outcome = 'fail'").agg(functions.sum("credited_minus_net")).first()[0] == 9_264_171


def test_amounts_past_38_digits_are_text_and_a_missing_column_shows_at_once(spark):
    frame = spark.createDataFrame([(str(2**256 - 1),)], "price string")
    with pytest.raises(ValueError, match="sale_price=price"):
        rulemint.spark.batch("royalty", frame)
    checked = rulemint.spark.batch("royalty", frame, map={"sale_price": "price"}, set={"royalty_fraction_bps": 10_000})
    assert checked.first().royalty == str(2**256 - 1)


def test_a_loaded_tool_reaches_executors_that_lack_its_file(spark, tmp_path):
    spec = Path(shutil.copy(SWELL, tmp_path))
    tool = rulemint.load(spec)
    spec.unlink()

    frame = spark.createDataFrame([("ab", 3), ("a" * 100_000, 1)], "t string, amount long")
    rows = {row.outcome: row for row in rulemint.spark.batch(tool, frame).collect()}
    assert rows["pass"].execution_hash == rulemint.run(tool, {"t": "ab", "amount": 3})["execution_hash"]
    assert "more memory" in rows["fault"].message
