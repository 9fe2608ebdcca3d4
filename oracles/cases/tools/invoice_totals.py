"""VAT by rate."""

from cases.claims import DecimalClaim
from cases.dice import PLACES, WHOLE_DIGITS, Dice
from cases.oracle import PYPI
from cases.records import Record, spelled
from cases.tool import Tool, one_by_one

CLAIM = DecimalClaim("gross_total")
# Some rates have two spellings, and text order differs from numeric order.
RATES = ["0", "0.00", "2.1", "5", "5.5", "5.50", "7", "8.875", "10", "19", "19.0", "20", "25", "50", "100"]
# Whole digits and places of a quantity and of a price. The short ones give exact ties.
SHAPES = [((1, 1), (2, 2)), ((1, 0), (1, 3)), ((4, 3), (7, 4)), ((WHOLE_DIGITS, PLACES), (WHOLE_DIGITS, PLACES))]


def draw_rate(dice: Dice) -> str:
    return dice.decimal(dice.choice([2, WHOLE_DIGITS]), negative=0.05) if dice.chance(0.15) else dice.choice(RATES)


def draw(dice: Dice) -> Record:
    quantity, price = dice.choice(SHAPES)
    rates = [draw_rate(dice) for _ in range(dice.randint(1, 5))]
    count = dice.choice([0, dice.randint(9, 100)]) if dice.chance(0.02) else dice.randint(1, 8)
    lines = [
        spelled(
            quantity=dice.decimal(*quantity, negative=0.2),
            unit_price=dice.decimal(*price, negative=0.02),
            vat_rate=dice.choice(rates),
        )
        for _ in range(count)
    ]
    return {"lines": lines}


TOOL = Tool(PYPI, one_by_one(draw), claim=CLAIM.draw, expect=CLAIM.expect)
