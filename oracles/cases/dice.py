"""Seeded random values that favour the edges of a range and cover every length."""

import random
from decimal import Decimal

from cases.decimals import shortest

WHOLE_DIGITS, PLACES = 20, 12


class Dice(random.Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def unsigned(self, bits: int) -> int:
        """Of any length up to `bits`, and often at an end of the range or beside a power of two or ten."""
        largest = (1 << bits) - 1
        if self.chance(0.06):
            return self.choice([0, 1, largest - 1, largest])
        value = self.getrandbits(self.randint(1, bits)) or 1
        if self.chance(0.12):
            power = self.choice([1 << value.bit_length(), 10 ** (len(str(value)) - 1)])
            return self.near(power, largest)
        return value

    def positive(self, bits: int) -> int:
        return self.unsigned(bits) or 1

    def width(self) -> int:
        """Bits for the amounts of one Ethereum input: mostly few enough that a product of two fits in 256."""
        return self.choice([16, 64, 96, 128, 128, 256, 256])

    def near(self, value: int, largest: int) -> int:
        return min(max(value + self.randint(-1, 1), 0), largest)

    def between(self, low: int, high: int) -> int:
        return self.choice([low, high]) if self.chance(0.15) else self.randint(low, high)

    def hex(self, length: int) -> str:
        """`length` bytes, some of them with leading zeros."""
        value = self.unsigned(8 * length) if self.chance(0.1) else self.getrandbits(8 * length)
        return f"0x{value:0{2 * length}x}"

    def decimal(self, whole_digits: int = WHOLE_DIGITS, places: int = PLACES, *, negative: float = 0) -> str:
        sign = "-" if self.chance(negative) else ""
        if self.chance(0.04):
            digits = self.choice(["0", f"1e-{places}", f"{'9' * whole_digits}.{'9' * places}"])
        else:
            scale = self.randint(0, places)
            digits = f"{self.randrange(10 ** (self.randint(0, whole_digits) + scale)) or 1}e-{scale}"
        return shortest(Decimal(sign + digits))
