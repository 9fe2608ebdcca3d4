"""Right and wrong claims about an oracle's answer, and the verdicts that they earn."""

from dataclasses import dataclass
from decimal import Decimal

from cases.decimals import EXACT, at_least_two_places, shortest
from cases.dice import WHOLE_DIGITS, Dice
from cases.records import Record

CLAIM_RATE = 0.75


def verdict(comparisons: list[bool]) -> str:
    if not comparisons:
        return "undetermined"
    return "pass" if all(comparisons) else "fail"


def claimed_integer(dice: Dice, truth: str, bits: int, *, wrong: float = 0.4) -> str:
    """Where the truth is too wide to be claimed, the claim is wrong."""
    largest = (1 << bits) - 1
    if int(truth) <= largest and not dice.chance(wrong):
        return truth
    return str(dice.near(int(truth), largest) if dice.chance(0.6) else dice.unsigned(bits))


@dataclass(frozen=True)
class Claim:
    """The optional input `claimed`, which is compared with one key of the payload."""

    key: str

    def draw(self, dice: Dice, answer: Record) -> Record:
        return {"claimed": self.value(dice, answer[self.key])} if dice.chance(CLAIM_RATE) else {}

    def expect(self, record: Record, answer: Record) -> Record:
        if "claimed" not in record:
            return answer | {"verdict": verdict([]), "difference": None}
        difference = EXACT.subtract(Decimal(record["claimed"]), Decimal(answer[self.key]))
        return answer | {"verdict": verdict([difference == 0]), "difference": self.spell(difference)}

    def value(self, dice: Dice, truth: str) -> str:
        return claimed_integer(dice, truth, 256)

    def spell(self, difference: Decimal) -> str:
        return shortest(difference)


class DecimalClaim(Claim):
    def value(self, dice: Dice, truth: str) -> str:
        error = dice.choice(["0", "0", "0", "0", "0.01", "-0.01", dice.decimal(3, negative=0.5)])
        claimed = EXACT.add(Decimal(truth), Decimal(error))
        return shortest(claimed) if claimed.adjusted() < WHOLE_DIGITS else dice.decimal(negative=0.2)

    def spell(self, difference: Decimal) -> str:
        return at_least_two_places(difference)
