"""JSON records, and JSON Lines of them."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, Final, Literal

Record = dict[str, Any]
# Payload keys or dotted paths with their values, or a refusal.
Expectation = Record | Literal["refused"]
REFUSED: Final = "refused"


def to_lines(records: Iterable[Record]) -> bytes:
    return "".join(f"{json.dumps(record, ensure_ascii=False)}\n" for record in records).encode()


def from_lines(lines: bytes) -> list[Record]:
    return [json.loads(line) for line in lines.splitlines()]


def fields(record: Record) -> Iterator[tuple[Record, str]]:
    """Every key at any depth, with the record that holds it."""
    for key, value in record.items():
        yield record, key
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, dict):
                yield from fields(item)


def spelled(**values: int | str) -> Record:
    """A record with its integers written as strings."""
    return {key: str(value) for key, value in values.items()}
