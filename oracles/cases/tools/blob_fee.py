"""EIP-4844 blob fees."""

import bisect

from cases.claims import Claim
from cases.dice import Dice
from cases.domains import U64, U256, Words
from cases.oracle import CRATES
from cases.records import REFUSED, Record, spelled
from cases.tool import Tool

FORKS = Words(("cancun", "prague", "osaka", "bpo1", "bpo2"))
CLAIM = Claim("total_fee")


def first_refused_excess(fork: str) -> int:
    def is_refused(excess: int) -> bool:
        return REFUSED in CRATES.ask("blob-fee", [spelled(excess_blob_gas=excess, fork=fork, blobs=1)])[0]

    return bisect.bisect_left(range(2**40), True, key=is_refused)


def draw(dice: Dice, count: int) -> list[Record]:
    limits = {fork: first_refused_excess(fork) for fork in FORKS.allowed}
    records = []
    for fork in dice.choices(FORKS.allowed, k=count):
        limit = limits[fork]
        excess = dice.randrange(limit)
        if dice.chance(0.35):
            excess = dice.choice([dice.unsigned(30), dice.unsigned(64), dice.near(limit - 1, U64.highest)])
        blobs = dice.choice([1, 1, dice.randint(2, 21), dice.unsigned(64)])
        records.append(spelled(excess_blob_gas=excess, fork=fork, blobs=blobs))
    return records


TOOL = Tool(
    CRATES,
    draw,
    domains={"excess_blob_gas": U64, "fork": FORKS, "blobs": U64, "claimed": U256},
    defaults={"blobs": "1"},
    claim=CLAIM.draw,
    expect=CLAIM.expect,
)
