"""Every Token-2022 transfer in one transaction."""

from cases import fee_schedules
from cases.claims import claimed_integer, verdict
from cases.dice import Dice
from cases.domains import U64
from cases.oracle import PYPI
from cases.records import REFUSED, Expectation, Record, spelled
from cases.tool import Tool

# Byte order differs here from letter order, numeric order and UTF-16's order.
ACCOUNTS = ["payer", "shop", "Shop", "shop2", "shop10", "Zoe", "9xQe", "\u00e9cole", "\ufb01rm", "\U0001f3e6"]


def draw_transaction(dice: Dice) -> Record:
    accounts = dice.sample(ACCOUNTS, dice.randint(2, 6))
    bits = dice.choice([8, 40, 64, 64])
    transfers = [
        spelled(source=dice.choice(accounts), destination=dice.choice(accounts), amount=dice.unsigned(bits))
        for _ in range(0 if dice.chance(0.005) else dice.randint(1, 7))
    ]
    return fee_schedules.draw_schedules(dice) | {"transfers": transfers}


def draw(dice: Dice, count: int) -> list[Record]:
    transactions = [draw_transaction(dice) for _ in range(count)]
    declaring = [
        (transaction, transfer)
        for transaction in transactions
        if dice.chance(0.5)
        for transfer in transaction["transfers"]
        if dice.chance(0.6)
    ]
    # The right fee to declare is what the program withholds from that transfer alone.
    trials = [
        transaction | {"transfers": [transfer | {"source": "a", "destination": "b"}]}
        for transaction, transfer in declaring
    ]
    for (transaction, transfer), trial in zip(declaring, PYPI.ask("transaction-fees", trials), strict=True):
        # On chain a wrong fee and an overflow are the same revert, so no input has both.
        may_overflow = sum(int(each["amount"]) for each in transaction["transfers"]) > U64.highest
        fee = trial["accounts"][0]["withheld"]
        transfer["declared_fee"] = claimed_integer(dice, fee, 64, wrong=0 if may_overflow else 0.15)
    return transactions


def claim(dice: Dice, answer: Record) -> Record:
    if dice.chance(0.4):
        return {}
    credits = [
        spelled(account=account["account"], amount=claimed_integer(dice, account["received"], 64, wrong=0.2))
        for account in answer["accounts"]
        if dice.chance(0.8)
    ]
    if dice.chance(0.05):
        credits.append(spelled(account="stranger", amount=dice.randint(0, 1)))
    dice.shuffle(credits)
    return {"credits": credits}


def expect(record: Record, answer: Record) -> Expectation:
    if fee_schedules.predates_schedules(record) or not record["transfers"]:
        return REFUSED
    received = {account["account"]: account["received"] for account in answer["accounts"]}
    comparisons = [credit["amount"] == received.get(credit["account"], "0") for credit in record.get("credits", [])]
    if any("declared_fee" in transfer for transfer in record["transfers"]):
        comparisons.append(not answer["reverted"])
    return answer | {"verdict": verdict(comparisons)}


TOOL = Tool(PYPI, draw, domains=fee_schedules.DOMAINS | {"declared_fee": U64}, claim=claim, expect=expect)
