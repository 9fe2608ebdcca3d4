"""Builds rulemint and runs a batch through it."""

import os
import subprocess
import tempfile
from pathlib import Path

from cases.oracle import HOME
from cases.records import Record, from_lines, to_lines

REPOSITORY = HOME.parent
# All passed, a discrepancy, a refusal.
NORMAL_STATUSES = (0, 1, 3)


class BatchError(Exception):
    """The batch did not give one receipt for each input."""


def binary() -> str:
    if chosen := os.environ.get("RULEMINT"):
        return chosen
    build = ["cargo", "build", "--release", "--message-format", "json-render-diagnostics"]
    messages = from_lines(subprocess.run(build, cwd=REPOSITORY, stdout=subprocess.PIPE, check=True).stdout)
    # Cargo says where the binary is, which depends on the user's settings.
    return next(str(message["executable"]) for message in messages if message.get("executable"))


def payloads(rulemint: str, tool: str, inputs: list[Record]) -> list[Record]:
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "inputs.jsonl"), Path(folder, "receipts.jsonl")
        source.write_bytes(to_lines(inputs))
        batch = subprocess.run([rulemint, "batch", tool, source, "-o", output], capture_output=True, text=True)
        receipts = from_lines(output.read_bytes()) if output.exists() else []
    if batch.returncode not in NORMAL_STATUSES or len(receipts) != len(inputs):
        summary = f"{len(receipts)} receipts for {len(inputs)} inputs, exit status {batch.returncode}"
        raise BatchError("\n".join([summary, *batch.stderr.splitlines()[-10:]]))
    return [receipt["output_payload"] for receipt in receipts]
