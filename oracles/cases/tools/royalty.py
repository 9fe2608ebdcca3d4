"""ERC-2981 royalties."""

from decimal import Decimal

from cases.claims import CLAIM_RATE, claimed_integer, verdict
from cases.decimals import shortest
from cases.dice import Dice
from cases.domains import U256, unsigned
from cases.oracle import NPM
from cases.records import Record, spelled
from cases.tool import Tool, one_by_one

DETERMINATIONS = {"pass": "CONSISTENT", "fail": "INCONSISTENT", "undetermined": "INDETERMINATE"}


def draw(dice: Dice) -> Record:
    bps = dice.between(0, 10_000) if dice.chance(0.85) else dice.choice([10_001, dice.unsigned(96), dice.unsigned(96)])
    as_number = bps < 2**53 and dice.chance(0.7)
    return spelled(sale_price=dice.unsigned(256)) | {"royalty_fraction_bps": bps if as_number else str(bps)}


def claim(dice: Dice, answer: Record) -> Record:
    return {"claimed_royalty_amount": claimed_integer(dice, answer["royalty"], 256)} if dice.chance(CLAIM_RATE) else {}


def expect(record: Record, answer: Record) -> Record:
    claimed = record.get("claimed_royalty_amount")
    rate_verdict = verdict([answer["rate_accepted"]])
    claim_verdict = verdict([] if claimed is None else [claimed == answer["royalty"]])
    percentage = Decimal(f"{record['royalty_fraction_bps']}e-2")
    return {
        "overall_determination": DETERMINATIONS[claim_verdict if answer["rate_accepted"] else rate_verdict],
        "findings.0.verdict": DETERMINATIONS[rate_verdict],
        "findings.1.verdict": DETERMINATIONS[claim_verdict],
        "effective_royalty_pct": f"{shortest(percentage)}%",
        "computed_royalty_amount": answer["royalty"],
        "claimed_royalty_amount": claimed,
    }


TOOL = Tool(
    NPM,
    one_by_one(draw),
    domains={"sale_price": U256, "royalty_fraction_bps": unsigned(96), "claimed_royalty_amount": U256},
    claim=claim,
    expect=expect,
)
