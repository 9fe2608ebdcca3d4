"""Linear vesting with a cliff."""

from cases.claims import Claim
from cases.dice import Dice
from cases.domains import U64, U256
from cases.oracle import NPM
from cases.records import Record, spelled
from cases.tool import Tool, one_by_one

CLAIM = Claim("releasable")


def draw(dice: Dice) -> Record:
    time_bits = dice.choice([32, 32, 64])
    start, duration = dice.unsigned(time_bits), dice.unsigned(time_bits)
    cliff = dice.choice([0, dice.between(0, duration)])
    if dice.chance(0.05):
        cliff = dice.near(dice.choice([duration, U64.highest - start]), U64.highest)
    at = dice.randint(start, start + duration)
    if dice.chance(0.4):
        at = dice.choice([start, start + cliff, start + duration, dice.unsigned(64)])
    at = dice.near(at, U64.highest)
    total = dice.unsigned(dice.width())
    if dice.chance(0.05):
        total = dice.near(U256.highest // max(at - start, 1), U256.highest)
    # About what has vested, to put `released` on both sides of it.
    share = min(total * max(at - start, 0) // max(duration, 1), total)
    released = dice.choice([0, 0, dice.between(0, share), dice.between(0, share), dice.near(share, U256.highest)])
    if dice.chance(0.03):
        released = dice.unsigned(256)
    return spelled(total_allocation=total, released=released, start=start, duration=duration, cliff=cliff, at=at)


def claim(dice: Dice, answer: Record) -> Record:
    return CLAIM.draw(dice, never_negative(answer))


def expect(record: Record, answer: Record) -> Record:
    payload = CLAIM.expect(record, never_negative(answer))
    return payload | {"verdict": "fail"} if answer["releasable"] is None else payload


def never_negative(answer: Record) -> Record:
    """The contract has no releasable amount once more was released than vested."""
    return answer | {"releasable": answer["releasable"] or "0"}


TOOL = Tool(
    NPM,
    one_by_one(draw),
    domains={
        **dict.fromkeys(["total_allocation", "released", "claimed"], U256),
        **dict.fromkeys(["start", "duration", "cliff", "at"], U64),
    },
    defaults={"released": "0", "cliff": "0"},
    claim=claim,
    expect=expect,
)
