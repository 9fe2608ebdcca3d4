"""Every tool on many rows and one thread, through each format and each interface that takes a batch."""

import urllib.request
from pathlib import Path

import pyarrow.parquet

import rulemint

from . import samples
from .measure import Job, Setup, best_seconds, print_row, require, serving

# Workbooks and signatures take many times as long, and get this share of the rows.
SLOW_SHARE = 20
HEADINGS = ["half refused", "CSV in", "Parquet in", "xlsx in", "CSV out", "Parquet out", "xlsx out", "`verify`"]
HEADINGS += ["signed", "HTTP", "Python"]


def run(setup: Setup) -> None:
    key = setup.scratch / "batches.key"
    setup.command("keygen", "-o", key)()
    print(f"\n{setup.rows:,} rows, as times the first column, which is JSON Lines to receipts in ns a row.\n")
    print_row(["tool", "ns", *HEADINGS], is_heading=True)
    with serving(setup, "--max-upload", "8192") as (url, _):
        for sample in samples.each_tool(setup, setup.rows):
            base, *others = time_each(setup, sample, key, url)
            print_row([f"`{sample.tool['name']}`", f"{base * 1e9:,.0f}", *(f"{each / base:.1f}" for each in others)])


def time_each(setup: Setup, sample: samples.Sample, key: Path, url: str) -> list[float]:
    """The seconds that a row takes, first for JSON Lines and then under each heading."""
    name, few = sample.tool["name"], sample.first(setup.rows // SLOW_SHARE)
    receipts, parquet, refused = (
        sample.lines.with_name("receipts.jsonl"),
        sample.table(".parquet"),
        sample.half_refused(),
    )
    frame = pyarrow.parquet.read_table(parquet)

    def batch(source: Path, *options: object) -> Job:
        return setup.command("batch", name, source, "--jobs", 1, *options)

    def over_http() -> None:
        with sample.lines.open("rb") as body:
            size = {"Content-Length": str(sample.lines.stat().st_size), "Content-Type": "application/x-ndjson"}
            with urllib.request.urlopen(urllib.request.Request(f"{url}/tools/{name}/batch", body, size)) as reply:
                while reply.read(1 << 20):
                    pass

    batch(sample.lines, "-o", receipts)()
    outcomes = rulemint.batch(name, refused)["outcome"].to_pylist()
    require(0.45 < outcomes.count("refused") / setup.rows < 0.6, "about half are refused")
    hashes = [rulemint.batch(name, source)["execution_hash"] for source in (few.lines, few.table(".csv"))]
    require(name == "royalty" or hashes[0] == hashes[1], "a table gives the same hashes")
    jobs = [
        (batch(sample.lines), 1),
        (batch(refused), 1),
        (batch(sample.table(".csv")), 1),
        (batch(parquet), 1),
        (batch(few.workbook()), SLOW_SHARE),
        (batch(sample.lines, "--format", "csv"), 1),
        (batch(sample.lines, "--format", "parquet"), 1),
        (batch(few.lines, "--format", "xlsx"), SLOW_SHARE),
        (setup.command("verify", receipts, "--require-replay", "--jobs", 1, statuses=(0,)), 1),
        (batch(few.lines, "--key", key), SLOW_SHARE),
        (over_http, 1),
        (lambda: rulemint.batch(name, frame, jobs=1), 1),
    ]
    best = best_seconds([job for job, _ in jobs], setup.rounds)
    return [seconds * share / setup.rows for seconds, (_, share) in zip(best, jobs, strict=True)]
