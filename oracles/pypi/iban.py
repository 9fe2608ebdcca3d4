"""python-stdnum, without national checks."""

from typing import Any

from stdnum import iban


def answer(record: dict[str, Any]) -> dict[str, Any]:
    normalized = iban.compact(record["iban"])
    if not normalized:
        return {"refused": "blank"}
    # stdnum takes letters for check digits whenever the remainder happens to be 1.
    valid = iban.is_valid(normalized, check_country=False) and normalized[2:4].isdigit()
    return {"normalized": normalized, "valid": valid}
