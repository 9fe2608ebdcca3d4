"""ERC-4626 previews."""

from cases.claims import Claim
from cases.dice import Dice
from cases.domains import U256, Words, unsigned
from cases.oracle import NPM
from cases.records import Record, spelled
from cases.tool import Tool, one_by_one

OPERATIONS = Words(("deposit", "mint", "withdraw", "redeem"))
CLAIM = Claim("result")


def draw(dice: Dice) -> Record:
    bits = dice.width()
    assets = dice.unsigned(bits)
    offset = dice.choice([0, 0, dice.randint(1, 18)])
    if dice.chance(0.1):
        offset = dice.choice([dice.randint(19, 76), 77, 78, dice.between(79, 255)])
    supply = dice.unsigned(bits)
    if dice.chance(0.15):
        # A price near one gives exact quotients, and results that only rounding up takes past 256 bits.
        supply = dice.near(assets, U256.highest)
    elif dice.chance(0.02):
        supply = dice.near(U256.highest - 10**offset, U256.highest)
    amount = dice.near(dice.choice([assets, U256.highest]), U256.highest) if dice.chance(0.1) else dice.unsigned(bits)
    return spelled(
        total_assets=assets,
        total_supply=supply,
        decimals_offset=offset,
        operation=dice.choice(OPERATIONS.allowed),
        amount=amount,
    )


TOOL = Tool(
    NPM,
    one_by_one(draw),
    domains={
        **dict.fromkeys(["total_assets", "total_supply", "amount", "claimed"], U256),
        "decimals_offset": unsigned(8),
        "operation": OPERATIONS,
    },
    defaults={"decimals_offset": "0"},
    claim=CLAIM.draw,
    expect=CLAIM.expect,
)
