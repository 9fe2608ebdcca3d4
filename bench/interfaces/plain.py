"""The rule of `royalty` and its hash in plain Python, for a valid input with a claim and a rate up to 100%."""

import hashlib
import json
from collections.abc import Callable
from typing import Any

import rulemint

Record = dict[str, Any]


def royalty() -> Callable[[Record], Record]:
    """The constant texts are taken from one of our receipts, once."""
    sample = dict(rulemint.run("royalty", {"sale_price": 1, "royalty_fraction_bps": 1}))
    constants = {key: sample["output_payload"][key] for key in ("not_proven", "related_tools", "scope_note")}
    in_range = sample["output_payload"]["findings"][0]["detail"].partition(")")[2]
    encode = json.JSONEncoder(sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode

    def receipt(record: Record) -> Record:
        bps, claim = record["royalty_fraction_bps"], record["claimed_royalty_amount"]
        due = int(record["sale_price"]) * bps // 10_000
        if int(claim) == due:
            verdict, detail = "CONSISTENT", "claimed_royalty_amount matches the recomputed value."
        else:
            verdict = "INCONSISTENT"
            detail = f"claimed_royalty_amount ({claim}) does NOT match the recomputed value ({due})."
        payload = {
            "overall_determination": verdict,
            "findings": [
                {
                    "check": "bps_range_validity",
                    "verdict": "CONSISTENT",
                    "detail": f"royalty_fraction_bps ({bps}){in_range}",
                },
                {"check": "claimed_amount_match", "verdict": verdict, "detail": detail},
            ],
            "sale_price": record["sale_price"],
            "royalty_fraction_bps": str(bps),
            "effective_royalty_pct": f"{bps / 100:g}%",
            "computed_royalty_amount": str(due),
            "claimed_royalty_amount": claim,
            "receiver": None,
            **constants,
        }
        hashed = {"output_payload": payload, "policy_parameters": record}
        return {**sample, **hashed, "execution_hash": hashlib.sha256(encode(hashed).encode()).hexdigest()}

    return receipt
