"""Exact checks of money, with receipts that anyone can verify."""

from ._batch import batch
from ._receipts import Outcome, Receipt, Verification, run, tools, verify

__all__ = ["Outcome", "Receipt", "Verification", "batch", "run", "tools", "verify"]
