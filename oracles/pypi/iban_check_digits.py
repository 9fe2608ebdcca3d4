"""The check digits that python-stdnum gives a country and an account number, for making inputs."""

from typing import Any

from stdnum import iban


def answer(record: dict[str, Any]) -> dict[str, Any]:
    return {"check_digits": iban.calc_check_digits(f"{record['country']}00{record['bban']}")}
