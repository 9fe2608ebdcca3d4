"""Writes curated cases into a tool's fixture file, and leaves everything else in it alone."""

import json
from pathlib import Path

from cases.records import REFUSED, Record

NOTE = "Vectors named in oracles/curated/ get their spec_pins from the tool's oracle, through `oracles/run --pins`."


def write_pins(tool: str, cases: list[Record], folder: Path) -> Path:
    path = folder / f"{tool}.fixtures.json"
    fixtures: Record = {"tool_id": tool, "note": NOTE, "vectors": []}
    if path.exists():
        fixtures |= json.loads(path.read_bytes())
    vectors = {vector["name"]: vector for vector in fixtures["vectors"]}
    for case in cases:
        vector = vectors.setdefault(case["name"], {"name": case["name"]})
        vector["policy_parameters"] = case["input"]
        vector["spec_pins"] = {"verdict": REFUSED} if case["expect"] == REFUSED else case["expect"]
    fixtures["vectors"] = list(vectors.values())
    folder.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(fixtures, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
    return path
