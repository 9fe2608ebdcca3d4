"""The values that an input's type allows. No oracle is asked about any other: the tool must refuse it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Integers:
    lowest: int
    highest: int

    def holds(self, value: str | int) -> bool:
        return self.lowest <= int(value) <= self.highest

    def outsiders(self) -> list[str]:
        return [str(self.lowest - 1), str(self.highest + 1)]


@dataclass(frozen=True)
class Words:
    allowed: tuple[str, ...]

    def holds(self, value: str) -> bool:
        return value in self.allowed

    def outsiders(self) -> list[str]:
        return ["other"]


Domain = Integers | Words


def unsigned(bits: int) -> Integers:
    return Integers(0, (1 << bits) - 1)


U64, U256 = unsigned(64), unsigned(256)
