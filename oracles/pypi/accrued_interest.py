"""QuantLib counts the days, and `fractions` keeps the money exact until its one rounding."""

import decimal
import math
from fractions import Fraction
from typing import Any

import QuantLib

from cases.decimals import EXACT, to_cents

# Each counter with the days in its year, or None where each calendar year has its own.
DAY_COUNTS = {
    "act/360": (QuantLib.Actual360(), 360),
    "act/365f": (QuantLib.Actual365Fixed(), 365),
    "act/act-isda": (QuantLib.ActualActual(QuantLib.ActualActual.ISDA), None),
    "30/360-us": (QuantLib.Thirty360(QuantLib.Thirty360.USA), 360),
    "30/360-bond": (QuantLib.Thirty360(QuantLib.Thirty360.BondBasis), 360),
    "30e/360": (QuantLib.Thirty360(QuantLib.Thirty360.European), 360),
}
ROUNDINGS = {"half_even": decimal.ROUND_HALF_EVEN, "half_up": decimal.ROUND_HALF_UP, "down": decimal.ROUND_DOWN}


def answer(loan: dict[str, Any]) -> dict[str, Any]:
    try:
        start, end = (QuantLib.DateParser.parseISO(loan[key]) for key in ("start_date", "end_date"))
    except RuntimeError as error:
        return {"refused": str(error)}
    if end < start:
        return {"refused": "the end is before the start"}
    counter, year_length = DAY_COUNTS[loan["day_count"]]
    days = counter.dayCount(start, end)
    # QuantLib's year fraction is a double. It lies far closer to the true value than any other multiple of this
    # denominator's inverse does, so rounding recovers the true value exactly.
    denominator = year_length or 365 * 366
    scaled = counter.yearFraction(start, end) * denominator
    if not math.isclose(scaled, round(scaled), rel_tol=0, abs_tol=1e-6):
        raise ArithmeticError(f"the year fraction of {loan} is no multiple of 1/{denominator}")
    interest = Fraction(loan["principal"]) * Fraction(loan["annual_rate"]) * Fraction(round(scaled), denominator)
    rounded = to_cents(EXACT.divide(interest.numerator, interest.denominator), ROUNDINGS[loan["rounding"]])
    return {"days": str(days), "interest": f"{rounded:f}"}
