"""`verify` and signing, against the `batch` that made the receipts."""

import subprocess

from . import inputs
from .measure import Setup, compare

# A signature takes many times as long as a receipt.
SIGNED_SHARE = 10


def run(setup: Setup) -> None:
    rows, key = setup.rows // 5, setup.scratch / "key"
    setup.command("keygen", "-o", key)()
    sources = {"royalty": inputs.sales(setup, rows), "transfer-fee": inputs.transfers(setup)[:rows].to_pylist()}
    for tool, records in sources.items():
        source, receipts = inputs.write_lines(setup.scratch / "in.jsonl", records), setup.scratch / "receipts.jsonl"
        make = setup.command("batch", tool, source, "-o", receipts, "--jobs", 1)
        make()
        subprocess.run([setup.binary, "verify", receipts, "--require-replay"], capture_output=True, check=True)
        verify = setup.command("verify", receipts, "--require-replay", "--jobs", 1)
        compare(f"`{tool}`, one thread", rows, {"`batch` to a file": make, "`verify` with replay": verify})

    source = inputs.write_lines(setup.scratch / "in.jsonl", sources["royalty"][: rows // SIGNED_SHARE])
    batch = ("batch", "royalty", source, "-o", receipts, "--jobs", 1, "--key", key)
    manifest = ("--manifest", setup.scratch / "manifest.json", "--sign-manifest-only")
    jobs = {
        "`batch` with a signed manifest": setup.command(*batch, *manifest),
        "`batch` signing each receipt": setup.command(*batch),
        "`verify` of those": setup.command("verify", receipts, "--jobs", 1),
    }
    compare("`royalty` with a key, one thread", rows // SIGNED_SHARE, jobs)
