"""The tokens behind concentrated liquidity."""

from cases.dice import Dice
from cases.domains import Integers, Words, unsigned
from cases.oracle import NPM
from cases.records import Record, spelled
from cases.tool import Tool

OPERATIONS = Words(("mint", "burn"))
I24 = Integers(-(2**23), 2**23 - 1)
U160 = unsigned(160)
LAST_TICK = 887_272


def draw_tick(dice: Dice) -> int:
    size = dice.choice([dice.between(0, LAST_TICK), min(dice.unsigned(20), LAST_TICK)])
    return dice.choice([-size, size])


def draw_ticks(dice: Dice) -> tuple[int, int, int]:
    """The two ends of a range, and a tick for the price."""
    first = draw_tick(dice)
    second = min(first + dice.positive(12), LAST_TICK) if dice.chance(0.4) else draw_tick(dice)
    lower, upper = sorted([first, second])
    current = dice.choice([lower, upper, draw_tick(dice), dice.randint(lower, upper), dice.randint(lower, upper)])
    if dice.chance(0.03):
        lower, upper = dice.choice([(upper, lower), (lower, lower), (-LAST_TICK - 1, upper), (lower, LAST_TICK + 1)])
    elif dice.chance(0.003):
        lower, upper = dice.choices([I24.lowest, I24.highest], k=2)
    return lower, upper, current


def draw(dice: Dice, count: int) -> list[Record]:
    ticks = [draw_ticks(dice) for _ in range(count)]
    prices = NPM.ask("tick-price", [{"tick": current} for _, _, current in ticks])
    records = []
    for (lower, upper, _), at_tick in zip(ticks, prices, strict=True):
        price = int(at_tick["sqrt_price_x96"])
        price = dice.choice([dice.near(price, U160.highest), price + dice.randint(0, price // 20_000)])
        records.append(
            spelled(
                tick_lower=lower,
                tick_upper=upper,
                sqrt_price_x96=dice.unsigned(160) if dice.chance(0.05) else price,
                liquidity=dice.unsigned(128),
                operation=dice.choice(OPERATIONS.allowed),
            )
        )
    return records


TOOL = Tool(
    NPM,
    draw,
    domains={
        **dict.fromkeys(["tick_lower", "tick_upper"], I24),
        "sqrt_price_x96": U160,
        "liquidity": unsigned(128),
        "operation": OPERATIONS,
    },
)
