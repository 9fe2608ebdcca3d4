"""Ethereum addresses in the spellings that people use."""

from cases.dice import Dice
from cases.oracle import NPM
from cases.records import Record


def respell_accounts(dice: Dice, holders: list[Record], *, miscased: float) -> None:
    """Leaves each `account` in lower case or gives it EIP-55's case, and now and then one letter in the wrong case."""
    for holder, answer in zip(holders, NPM.ask("checksum", holders), strict=True):
        account = answer["account"]
        letters = [index for index in range(2, len(account)) if account[index].isalpha()]
        if letters and dice.chance(miscased):
            index = dice.choice(letters)
            holder["account"] = account[:index] + account[index].swapcase() + account[index + 1 :]
        elif dice.chance(0.5):
            holder["account"] = dice.choice([account, account, account, f"0x{account[2:].upper()}"])
