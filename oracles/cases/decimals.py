"""Exact decimals: rounding to cents, and the spellings of an input and of a payload."""

from decimal import Context, Decimal

# Far more digits than any product of inputs has, so that nothing rounds unless it is asked to.
EXACT = Context(prec=200)


def to_cents(amount: Decimal, rounding: str) -> Decimal:
    # The unary plus turns -0.00 into 0.00.
    return EXACT.plus(amount.quantize(Decimal("0.01"), rounding, EXACT))


def shortest(value: Decimal) -> str:
    whole, _, places = f"{value:f}".partition(".")
    return f"{whole}.{places.rstrip('0')}".rstrip(".") if value else "0"


def at_least_two_places(value: Decimal) -> str:
    whole, _, places = shortest(value).partition(".")
    return f"{whole}.{places:0<2}"
