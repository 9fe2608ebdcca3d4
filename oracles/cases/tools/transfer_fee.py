"""One Token-2022 transfer."""

from cases import fee_schedules
from cases.claims import claimed_integer
from cases.dice import Dice
from cases.domains import U64, Words
from cases.oracle import CRATES
from cases.records import REFUSED, Expectation, Record, spelled
from cases.tool import Tool, one_by_one

PLAIN, WITH_FEE = "TransferChecked", "TransferCheckedWithFee"


def draw(dice: Dice) -> Record:
    record = fee_schedules.draw_schedules(dice) | spelled(amount=dice.unsigned(64))
    if dice.chance(0.3):
        switch = int(record["newer_transfer_fee"]["epoch"])
        record |= spelled(verifier_epoch=dice.choice([dice.near(switch, U64.highest), dice.unsigned(64)]))
    return record


def claim(dice: Dice, answer: Record) -> Record:
    instruction = "Transfer" if dice.chance(0.01) else dice.choice([PLAIN, WITH_FEE])
    claims = {"instruction": instruction, "credited_amount": claimed_integer(dice, answer["net"], 64)}
    if dice.chance(0.98 if instruction == WITH_FEE else 0.1):
        claims["declared_fee"] = claimed_integer(dice, answer["fee"], 64)
    if dice.chance(0.3):
        gross = int(answer["net"]) + int(answer["fee"])
        claims["required_amount"] = claimed_integer(dice, dice.choice([answer["net"], str(gross)]), 64)
    return claims


def expect(record: Record, answer: Record) -> Expectation:
    declares = record["instruction"] == WITH_FEE
    if fee_schedules.predates_schedules(record) or (declares and "declared_fee" not in record):
        return REFUSED
    excess = int(record["credited_amount"]) - int(answer["net"])
    races = answer["verifier_schedule"] not in (None, answer["schedule"])
    return {
        **{key: answer[key] for key in ("schedule", "fee", "net", "min_pre_fee_for_net")},
        "withheld_added": answer["fee"],
        "declared_fee": record["declared_fee"] if declares else None,
        "fee_mismatch": "FeeMismatch" if declares and record["declared_fee"] != answer["fee"] else None,
        "reconciliation": "MATCH" if excess == 0 else "OVER_CREDITED" if excess > 0 else "UNDER_CREDITED",
        "credited_minus_net": str(excess),
        "epoch_race": "EPOCH_SCHEDULE_DIVERGENCE" if races else None,
        **consumer_view(record, int(answer["net"])),
    }


def consumer_view(record: Record, net: int) -> Record:
    if "required_amount" not in record:
        return {"consumer_view": None}
    static = record["amount"] == record["required_amount"]
    balance_delta = net >= int(record["required_amount"])
    return {
        "consumer_view.x402_static_path_accept": static,
        "consumer_view.x402_balance_delta_path_accept": balance_delta,
        "consumer_view.consumer_path_divergence": static != balance_delta,
    }


TOOL = Tool(
    CRATES,
    one_by_one(draw),
    domains={
        **fee_schedules.DOMAINS,
        **dict.fromkeys(["credited_amount", "verifier_epoch", "required_amount"], U64),
        "instruction": Words((PLAIN, WITH_FEE)),
    },
    claim=claim,
    expect=expect,
)
