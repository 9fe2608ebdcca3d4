"""The one comparer: holds each payload against its case, and reports."""

import json

from cases.records import REFUSED, Expectation, Record

SHOWN_DISAGREEMENTS = 3


def compare(tool: str, cases: list[Record], payloads: list[Record]) -> bool:
    """Prints the tool's line and its first disagreements, and says whether there were none."""
    disagreements = [
        (case, payload, found)
        for case, payload in zip(cases, payloads, strict=True)
        if (found := differences(tool, case["expect"], payload))
    ]
    refused = sum(case["expect"] == REFUSED for case in cases)
    print(f"{tool:<17}{len(cases):>6} inputs{refused:>6} refused{len(disagreements):>6} disagreements", flush=True)
    for case, payload, found in disagreements[:SHOWN_DISAGREEMENTS]:
        print(f"  {case.get('name', 'seeded input')}: {'; '.join(found)}")
        for label, value in ("input", case["input"]), ("expected", case["expect"]), ("payload", payload):
            print(f"    {label:<9}{json.dumps(value)}")
    return not disagreements


def differences(tool: str, expect: Expectation, payload: Record) -> list[str]:
    refused = is_refusal(tool, payload)
    if expect == REFUSED:
        return [] if refused else ["should be refused"]
    if refused:
        return ["should not be refused"]
    pairs = {path: (text_at(payload, path), as_text(value)) for path, value in expect.items()}
    return [f"{path} is {got}, not {wanted}" for path, (got, wanted) in pairs.items() if got != wanted]


def is_refusal(tool: str, payload: Record) -> bool:
    if tool == "royalty":
        return text_at(payload, "findings.0.check") == as_text("input_validation")
    if tool == "transfer-fee":
        return "error" in payload
    return payload.get("verdict") == REFUSED and bool(payload.get("errors"))


def as_text(value: object) -> str:
    """Values are compared as JSON text, because Python takes true and 1 for equal."""
    return json.dumps(value, sort_keys=True)


def text_at(payload: Record, path: str) -> str:
    value: object = payload
    for step in path.split("."):
        if isinstance(value, list):
            value = {str(index): item for index, item in enumerate(value)}
        if not isinstance(value, dict) or step not in value:
            return "missing"
        value = value[step]
    return as_text(value)
