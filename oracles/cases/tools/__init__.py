"""One module a tool, named after it. Each draws inputs and says what payload an oracle's answer calls for."""

import importlib
from pathlib import Path

from cases.tool import Tool

FOLDER = Path(__file__).parent
NAMES = sorted(path.stem.replace("_", "-") for path in FOLDER.glob("[a-z]*.py"))
FOUNDING = ("royalty", "transfer-fee")


def source(name: str) -> Path:
    return FOLDER / f"{name.replace('-', '_')}.py"


def load(name: str) -> Tool:
    tool: Tool = importlib.import_module(f"{__name__}.{source(name).stem}").TOOL
    return tool
