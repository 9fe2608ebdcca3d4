"""A Seaport item's amount at a moment."""

from cases.claims import Claim
from cases.dice import Dice
from cases.domains import U64, U256, Words, unsigned
from cases.oracle import NPM
from cases.records import Record, spelled
from cases.tool import Tool, one_by_one

SIDES = Words(("offer", "consideration"))
CLAIM = Claim("amount")


def draw_times(dice: Dice) -> Record:
    bits = dice.choice([8, 32, 64])
    start = dice.unsigned(bits)
    end = min(start + dice.positive(bits), U64.highest)
    at = dice.between(start, max(start, end - 1))
    if dice.chance(0.06):
        at = dice.near(dice.choice([start, end]), U64.highest)
    if dice.chance(0.01):
        start, end = end, dice.choice([start, end])
    return spelled(start_time=start, end_time=end, at=at)


def draw_fraction(dice: Dice) -> tuple[int, int]:
    if dice.chance(0.5):
        return 1, 1
    denominator = dice.positive(dice.choice([8, 8, 120]))
    if dice.chance(0.04):
        return dice.choice([(0, denominator), (denominator, denominator - 1), (1, 0), (0, 0)])
    return dice.between(1, denominator), denominator


def draw(dice: Dice) -> Record:
    numerator, denominator = draw_fraction(dice)
    times = draw_times(dice)
    bits = dice.width()
    amounts = [dice.unsigned(bits), dice.unsigned(bits)]
    if dice.chance(0.04):
        # Where the weighted sum overflows.
        duration = max(int(times["end_time"]) - int(times["start_time"]), 1)
        amounts = [dice.near(U256.highest // duration, U256.highest) for _ in amounts]
    if dice.chance(0.1):
        amounts[1] = amounts[0]
    if denominator and dice.chance(0.9):
        amounts = [multiple_near(amount, denominator) for amount in amounts]
    return times | spelled(
        start_amount=amounts[0],
        end_amount=amounts[1],
        side=dice.choice(SIDES.allowed),
        numerator=numerator,
        denominator=denominator,
    )


def multiple_near(amount: int, divisor: int) -> int:
    return amount - amount % divisor if amount >= divisor else amount * divisor


TOOL = Tool(
    NPM,
    one_by_one(draw),
    domains={
        **dict.fromkeys(["start_amount", "end_amount", "claimed"], U256),
        **dict.fromkeys(["start_time", "end_time", "at"], U64),
        **dict.fromkeys(["numerator", "denominator"], unsigned(120)),
        "side": SIDES,
    },
    defaults={"numerator": "1", "denominator": "1"},
    claim=CLAIM.draw,
    expect=CLAIM.expect,
)
