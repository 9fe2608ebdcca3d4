"""Exact checks of money, with receipts that anyone can verify."""

from ._batch import batch
from ._native import Tool
from ._receipts import Outcome, Receipt, Verification, load, run, tools, verify

__all__ = ["Outcome", "Receipt", "Tool", "Verification", "batch", "load", "run", "tools", "verify"]
