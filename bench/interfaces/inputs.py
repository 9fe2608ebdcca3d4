"""Seeded rows. A number's digit count is drawn before its digits, so that short and long amounts both occur."""

import json
from pathlib import Path
from random import Random
from typing import Any

import pyarrow

from .measure import Setup


def amount(random: Random, most_digits: int) -> int:
    return random.randrange(10 ** random.randint(1, most_digits))


def sales(setup: Setup, rows: int) -> list[dict[str, Any]]:
    """Inputs of `royalty`, as `plain.royalty` takes them. A third of the claims are wrong."""
    random, records = Random(setup.seed), []
    for _ in range(rows):
        price, bps = amount(random, 30), random.randint(0, 10_000)
        claim = price * bps // 10_000 + random.choice([0, 0, 1])
        records.append({"sale_price": str(price), "royalty_fraction_bps": bps, "claimed_royalty_amount": str(claim)})
    return records


def transfers(setup: Setup) -> pyarrow.Table:
    """Inputs of `transfer-fee`, as an export has them. A tenth of the credits ignore the fee."""
    random, records = Random(setup.seed), []
    mints = [[(epoch, amount(random, 12), random.randint(0, 1000)) for epoch in (700, 941)] for _ in range(100)]
    for _ in range(setup.rows):
        (older, newer), epoch, gross = random.choice(mints), random.randint(930, 950), amount(random, 18)
        _, cap, bps = newer if epoch >= newer[0] else older
        credited = gross if random.random() < 0.1 else gross - min(-(-gross * bps // 10_000), cap)
        records.append(("TransferChecked", epoch, gross, credited, *older, *newer))
    fields = ["epoch", "maximum_fee", "transfer_fee_basis_points"]
    names = ["instruction", "execution_epoch", "amount", "credited_amount"]
    names += [f"{age}_transfer_fee.{field}" for age in ("older", "newer") for field in fields]
    return pyarrow.table(list(zip(*records, strict=True)), names)


def write_lines(path: Path, records: list[dict[str, Any]]) -> Path:
    """As JSON Lines, with dotted names nested."""

    def nested(record: dict[str, Any]) -> dict[str, Any]:
        result: dict[str, Any] = {}
        for name, value in record.items():
            outer, _, inner = name.rpartition(".")
            (result.setdefault(outer, {}) if outer else result)[inner] = value
        return result

    path.write_text("".join(json.dumps(nested(record), separators=(",", ":")) + "\n" for record in records))
    return path
