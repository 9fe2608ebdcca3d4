"""IBANs of every country, whole and damaged."""

import re
from string import ascii_uppercase, digits

from cases.claims import verdict
from cases.dice import Dice
from cases.oracle import PYPI
from cases.records import Record
from cases.tool import Tool

ALPHABETS = {"n": digits, "a": ascii_uppercase, "c": digits + ascii_uppercase}
SPACES = [" ", " ", " ", " ", "  ", "\u00a0", "\u2009", "\u202f"]


def draw_account(dice: Dice, country: str, layout: str) -> Record:
    """Faults made here get fitting check digits, so that only the country, length or layout gives them away."""
    runs = re.findall(r"(\d+)!([nac])", layout)
    bban = "".join(dice.choice(ALPHABETS[kind]) for length, kind in runs for _ in range(int(length)))
    if dice.chance(0.2):
        bban = mistyped(dice, bban, ALPHABETS["c"])
    if dice.chance(0.04):
        country = "".join(dice.choices(ascii_uppercase, k=2))
    return {"country": country, "bban": bban}


def mistyped(dice: Dice, text: str, alphabet: str) -> str:
    index = dice.randrange(len(text))
    head, old, tail, new = text[:index], text[index], text[index + 1 :], dice.choice(alphabet)
    return head + dice.choice([new + tail, new + tail, new + tail, tail, old + new + tail, tail[:1] + old + tail[1:]])


def damaged(dice: Dice, iban: str) -> str:
    check = int(iban[2:4])
    # 97 more or less leaves the same remainder, and so may a pair of letters.
    alias = f"{check + 97 if check < 3 else check % 97:02}"
    letters = "".join(dice.choices(ascii_uppercase, k=2))
    return dice.choice(
        [
            mistyped(dice, iban, ALPHABETS["c"]),
            mistyped(dice, iban, ALPHABETS["c"] + "_/*#"),
            iban[:2] + dice.choice([alias, letters]) + iban[4:],
            dice.choice(["", iban[: dice.randint(1, 5)], iban * 2, iban * 9]),
        ]
    )


def printed(dice: Dice, iban: str) -> str:
    if dice.chance(0.4):
        iban = dice.choice([iban.lower(), "".join(dice.choice([letter, letter.lower()]) for letter in iban)])
    if dice.chance(0.5):
        size = dice.choice([4, 4, dice.randint(1, 7)])
        iban = dice.choice(SPACES).join(iban[index : index + size] for index in range(0, len(iban), size))
    return f" {iban} " if dice.chance(0.05) else iban


def draw(dice: Dice, count: int) -> list[Record]:
    layouts = list(PYPI.ask("iban-layouts", [{}])[0].items())
    accounts = [draw_account(dice, *layouts[index % len(layouts)]) for index in range(count)]
    records = []
    for account, answer in zip(accounts, PYPI.ask("iban-check-digits", accounts), strict=True):
        iban = account["country"] + answer["check_digits"] + account["bban"]
        records.append({"iban": printed(dice, damaged(dice, iban) if dice.chance(0.25) else iban)})
    return records


def expect(_: Record, answer: Record) -> Record:
    return answer | {"verdict": verdict([answer["valid"]])}


TOOL = Tool(PYPI, draw, expect=expect)
