"""Every country in python-stdnum's IBAN registry with its layout, for making inputs."""

from typing import Any

from stdnum import numdb


def answer(_: dict[str, Any]) -> dict[str, Any]:
    return {country: properties["bban"] for _, country, _, properties, _ in numdb.get("iban").prefixes}
