"""One input to its receipt, and a receipt to what can be established about it."""

import json
import os
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from . import _native
from ._native import Tool

Outcome = Literal["pass", "fail", "undetermined", "refused"]
FilePath = str | os.PathLike[str]


class Receipt(dict[str, Any]):
    """A receipt. `receipt.outcome` and `receipt["outcome"]` give its outcome, which is no key of its JSON."""

    __slots__ = ("outcome",)
    outcome: Outcome

    def __missing__(self, key: str) -> Outcome:
        if key != "outcome":
            raise KeyError(key)
        return self.outcome


class Verification(dict[str, Any]):
    """What `verify --format json` prints. It is true only if the receipts are valid."""

    def __bool__(self) -> bool:
        return bool(self["valid"])


def time_text(at: datetime | str | None) -> str | None:
    return at.isoformat() if isinstance(at, datetime) else at


def key_text(key: FilePath | None) -> str | None:
    return None if key is None else Path(key).read_text(encoding="utf-8-sig", errors="replace")


def load(path: FilePath) -> Tool:
    """Gives the tool of a spec, for `run`, `batch`, `spark.batch` and `verify`. Load it again after an edit.

    Args:
        path: The spec. Its libraries are in the lib/ beside it, or are Rulemint's.

    Raises:
        ValueError: If the spec has a mistake. The message has the compiler's diagnostics.
        OSError: If a file cannot be read.
    """
    return _native.load(path)


def run(
    tool: str | Tool, parameters: Mapping[str, object], *, at: datetime | str | None = None, key: FilePath | None = None
) -> Receipt:
    """Checks one input. A refusal is a receipt too, whose outcome is "refused".

    An `int` of any size, a `Decimal`, a `date`, `bytes` and a `str` are read exactly. A `float` is refused if it has
    more than 15 digits, since it may have lost some.

    Args:
        tool: The tool's id or short name, or what `load` gave.
        parameters: Its inputs.
        at: The time to put in the receipt, with its offset. The default is SOURCE_DATE_EPOCH, or else now.
        key: The file of a private key to sign with.

    Raises:
        LookupError: If there is no such tool.
        TypeError: If a value has a type that no input takes.
        RuntimeError: If the rule goes past a limit or meets an internal error. There is then no receipt.
    """
    receipt = Receipt()
    if at is None and key is None:
        receipt.outcome = _native.run(tool, parameters, receipt, None, None)
    else:
        receipt.outcome = _native.run(tool, parameters, receipt, time_text(at), key_text(key))
    return receipt


def verify(
    receipt: Mapping[str, Any] | Sequence[Mapping[str, Any]] | str | bytes,
    *,
    rules: FilePath | Tool | Sequence[FilePath | Tool] | None = None,
    signer: str | None = None,
    require_replay: bool = False,
    hash_only: bool = False,
) -> Verification:
    """Checks a receipt's hash, replays it, and checks its signatures and its parents.

    Args:
        receipt: A receipt, a list of them, or their JSON or JSON Lines.
        rules: Specs to replay with besides the built-in tools: a path, a folder, what `load` gave, or a list of them.
            With any, a receipt that cannot be replayed fails.
        signer: A did:key that must have signed each.
        require_replay: Whether a receipt fails if its tool is not here.
        hash_only: Whether to replay nothing.

    Returns:
        A dict with "valid", the "faults", and what was "not_established". It is true only if "valid" is.
    """
    text = receipt if isinstance(receipt, str | bytes) else json.dumps(receipt)
    encoded = text.encode() if isinstance(text, str) else text
    signers = [] if signer is None else [signer]
    each_rule = [rules] if isinstance(rules, str | os.PathLike | Tool) else list(rules or ())
    return Verification(json.loads(_native.verify(encoded, signers, require_replay, hash_only, each_rule)))


def tools() -> list[dict[str, Any]]:
    """Describes each tool: its "name", "inputs", "checks", "errors", "not_proven" and an "example"."""
    return list(json.loads(_native.descriptions()))
