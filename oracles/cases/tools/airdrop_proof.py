"""Merkle proofs of an allocation."""

from cases.addresses import respell_accounts
from cases.claims import verdict
from cases.dice import Dice
from cases.domains import U256
from cases.oracle import NPM
from cases.records import Record
from cases.tool import Tool


def draw_allocations(dice: Dice) -> list[list[str]]:
    count = dice.randint(9, 70) if dice.chance(0.02) else dice.randint(1, 8)
    allocations = [[dice.hex(20), str(dice.unsigned(256))] for _ in range(count)]
    # A repeated allocation makes a pair of equal hashes.
    return allocations + allocations[:1] if dice.chance(0.03) else allocations


def tampered(dice: Dice, record: Record) -> Record:
    proof = record["proof"]
    changes: list[Record] = [
        {"root": dice.hex(32)},
        {"account": dice.hex(20)},
        {"amount": str(dice.near(int(record["amount"]), U256.highest))},
        {"proof": proof[:-1]},
        {"proof": proof[::-1]},
        {"proof": proof + [dice.hex(32) for _ in range(dice.randint(1, 30))]},
    ]
    return record | dice.choice(changes)


def draw(dice: Dice, count: int) -> list[Record]:
    airdrops = [{"allocations": draw_allocations(dice)} for _ in range(count)]
    records: list[Record] = []
    for airdrop, tree in zip(airdrops, NPM.ask("airdrop-tree", airdrops), strict=True):
        account, amount = airdrop["allocations"][0]
        record = tree | {"account": account, "amount": amount}
        records.append(tampered(dice, record) if dice.chance(0.35) else record)
    respell_accounts(dice, records, miscased=0.04)
    for record in dice.sample(records, count // 100):
        record["proof"].append(dice.hex(dice.choice([31, 33])))
    return records


def expect(_: Record, answer: Record) -> Record:
    return {"computed_root": answer["computed_root"], "verdict": verdict([answer["verified"]])}


TOOL = Tool(NPM, draw, domains={"amount": U256}, expect=expect)
