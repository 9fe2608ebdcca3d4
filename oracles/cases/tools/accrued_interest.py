"""Simple interest between two dates."""

import calendar
from datetime import date, timedelta

from cases.claims import DecimalClaim
from cases.dice import Dice
from cases.domains import Words
from cases.oracle import PYPI
from cases.records import Record, spelled
from cases.tool import Tool, one_by_one

DAY_COUNTS = Words(("act/360", "act/365f", "act/act-isda", "30/360-us", "30/360-bond", "30e/360"))
ROUNDINGS = Words(("half_even", "half_up", "down"))
CLAIM = DecimalClaim("interest")
# QuantLib knows 1901 to 2199, and for act/act-isda it needs the January after the start.
FIRST_YEAR, LAST_YEAR = 1901, 2198


def draw_date(dice: Dice, year: int) -> date:
    """Mostly the ends of months, and often February's, where the 30-day rules part."""
    month = dice.choice([2, dice.between(1, 12), dice.between(1, 12)])
    last = calendar.monthrange(year, month)[1]
    return date(year, month, dice.choice([1, last, last, dice.randint(28, last), dice.randint(1, last)]))


def draw_dates(dice: Dice) -> Record:
    year = dice.choice([dice.between(FIRST_YEAR, LAST_YEAR), dice.randint(1999, 2030), dice.randint(2098, 2101)])
    end_year = dice.between(year, LAST_YEAR) if dice.chance(0.15) else min(year + dice.randint(0, 4), LAST_YEAR)
    start, end = sorted([draw_date(dice, year), draw_date(dice, end_year)])
    if dice.chance(0.04):
        end = start + timedelta(days=dice.randint(0, 1))
    if dice.chance(0.03):
        start, end = end, start
    dates = spelled(start_date=start.isoformat(), end_date=end.isoformat())
    if dice.chance(0.02):
        dates["end_date"] = f"{end.year}-{dice.choice(['02-29', '02-30', '04-31', '13-01', '12-00'])}"
    return dates


def draw(dice: Dice) -> Record:
    money = dice.choice(
        [
            spelled(principal=dice.decimal(negative=0.03), annual_rate=dice.decimal(negative=0.2)),
            spelled(principal=dice.decimal(), annual_rate=dice.decimal(1, negative=0.2)),
            spelled(principal=dice.decimal(9, 2), annual_rate=dice.decimal(0, 5, negative=0.2)),
            # Half a cent a day for each unit of principal, in a year of 360 or 365 days: many exact ties.
            spelled(principal=dice.positive(20), annual_rate=dice.choice(["1.8", "-1.8", "1.825", "-1.825"])),
        ]
    )
    rules = spelled(day_count=dice.choice(DAY_COUNTS.allowed), rounding=dice.choice(ROUNDINGS.allowed))
    return money | draw_dates(dice) | rules


TOOL = Tool(
    PYPI,
    one_by_one(draw),
    domains={"day_count": DAY_COUNTS, "rounding": ROUNDINGS},
    defaults={"rounding": "half_even"},
    claim=CLAIM.draw,
    expect=CLAIM.expect,
)
