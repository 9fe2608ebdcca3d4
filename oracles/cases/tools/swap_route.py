"""Constant-product routes."""

from cases.dice import Dice
from cases.domains import U256, Integers, Words, unsigned
from cases.oracle import NPM
from cases.records import Record, spelled
from cases.tool import Tool, one_by_one

MODES = Words(("exact_in", "exact_out"))
FEES = Integers(0, 10_000)


def draw(dice: Dice) -> Record:
    count = dice.choice([0, 8]) if dice.chance(0.02) else dice.randint(1, 4)
    if dice.chance(0.25):
        reserves = [(dice.unsigned(112), dice.unsigned(112)) for _ in range(count)]
        amount = dice.unsigned(dice.choice([112, 256]))
    else:
        # Reserves of one size, so that the amount neither vanishes nor drains a pool on the way.
        bits = dice.randint(10, 112)
        reserve = (1 << bits - 2, (1 << bits) - 1)
        reserves = [(dice.between(*reserve), dice.between(*reserve)) for _ in range(count)]
        amount = dice.positive(bits - 4) + dice.choice([0, 50, 50])
    mode = dice.choice(MODES.allowed)
    fee = dice.choice([30, 30, 30, 25, dice.between(0, 100), dice.randint(0, 1000)])
    if dice.chance(0.05):
        fee = dice.choice([9_999, dice.between(FEES.lowest, FEES.highest)])
    if reserves and dice.chance(0.06):
        amount = dice.near(largest_amount(mode, reserves, fee), U256.highest)
    pools = [spelled(reserve_in=reserve_in, reserve_out=reserve_out) for reserve_in, reserve_out in reserves]
    return spelled(mode=mode, amount=amount, fee_bps=fee) | {"pools": pools}


def largest_amount(mode: str, reserves: list[tuple[int, int]], fee: int) -> int:
    """Where the last pool runs dry, or where the first one's product overflows."""
    if mode == "exact_out":
        return reserves[-1][1] - 1
    kept = (FEES.highest - fee) // (1 if fee % 10 else 10)
    return U256.highest // max(kept * reserves[0][1], 1)


TOOL = Tool(
    NPM,
    one_by_one(draw),
    domains={"mode": MODES, "amount": U256, "reserve_in": unsigned(112), "reserve_out": unsigned(112), "fee_bps": FEES},
    defaults={"fee_bps": "30"},
)
