"""Pro-rata payouts."""

from cases.addresses import respell_accounts
from cases.dice import Dice
from cases.domains import U256
from cases.oracle import NPM
from cases.records import Record, spelled
from cases.tool import Tool


def draw_split(dice: Dice) -> Record:
    count = dice.choice([0, dice.randint(7, 40)]) if dice.chance(0.02) else dice.randint(1, 5)
    share_bits = dice.choice([8, dice.width()])
    shares = [0 if dice.chance(0.005) else dice.positive(share_bits) for _ in range(count)]
    total = dice.unsigned(dice.width())
    if dice.chance(0.04):
        total = dice.near(U256.highest // max([1, *shares]), U256.highest)
    payees = []
    for share in shares:
        # About what the payee is owed, to put `released` on both sides of it.
        owed = total * share // max(sum(shares), 1)
        released = dice.near(owed, U256.highest) if dice.chance(0.03) else dice.choice([0, dice.between(0, owed)])
        payees.append(spelled(account=dice.hex(20), shares=share, released=released))
    if count > 1 and dice.chance(0.03):
        first, second = dice.sample(payees, 2)
        first["account"] = second["account"]
    return {"total_received": str(total), "payees": payees}


def draw(dice: Dice, count: int) -> list[Record]:
    splits = [draw_split(dice) for _ in range(count)]
    respell_accounts(dice, [payee for split in splits for payee in split["payees"]], miscased=0.004)
    return splits


TOOL = Tool(
    NPM,
    draw,
    domains=dict.fromkeys(["total_received", "shares", "released"], U256),
    defaults={"released": "0"},
)
