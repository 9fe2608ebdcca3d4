"""Turns a tool's curated and seeded inputs into cases: `{name?, input, expect}`."""

from pathlib import Path

from cases import tools
from cases.dice import Dice
from cases.oracle import HOME
from cases.records import REFUSED, Record, fields, from_lines
from cases.tool import Tool

SEEDED_INPUTS = 11_000
ILL_TYPED_INPUTS = 200


def curated_path(name: str) -> Path:
    return HOME / "curated" / f"{name}.jsonl"


def curated_cases(name: str) -> list[Record]:
    """The named inputs that become fixtures. The founding tools have none, since their fixtures are given."""
    if name in tools.FOUNDING:
        return []
    tool = tools.load(name)
    entries = from_lines(curated_path(name).read_bytes())
    answers = ask(name, tool, [entry["input"] for entry in entries])
    return [entry | case(tool, entry["input"], answer) for entry, answer in zip(entries, answers, strict=True)]


def seeded_cases(name: str) -> list[Record]:
    tool = tools.load(name)
    dice = Dice(name)
    inputs = tool.draw(dice, SEEDED_INPUTS + ILL_TYPED_INPUTS)
    answers = ask(name, tool, inputs)
    for record, answer in zip(inputs, answers, strict=True):
        if REFUSED not in answer:
            record.update(tool.claim(dice, answer))
    for record in inputs[SEEDED_INPUTS:]:
        break_one_type(dice, tool, record)
    cases = [case(tool, record, answer) for record, answer in zip(inputs, answers, strict=True)]
    for record in inputs:
        omit_some_defaults(dice, tool, record)
    return cases


def ask(name: str, tool: Tool, inputs: list[Record]) -> list[Record]:
    usable = [record for record in inputs if is_well_typed(tool, record)]
    answers = iter(tool.oracle.ask(name, usable))
    return [next(answers) if is_well_typed(tool, record) else {REFUSED: "ill-typed"} for record in inputs]


def case(tool: Tool, record: Record, answer: Record) -> Record:
    refused = REFUSED in answer or not is_well_typed(tool, record)
    return {"input": record, "expect": REFUSED if refused else tool.expect(record, answer)}


def typed_fields(tool: Tool, record: Record) -> list[tuple[Record, str]]:
    return [(holder, key) for holder, key in fields(record) if key in tool.domains]


def is_well_typed(tool: Tool, record: Record) -> bool:
    return all(tool.domains[key].holds(holder[key]) for holder, key in typed_fields(tool, record))


def break_one_type(dice: Dice, tool: Tool, record: Record) -> None:
    if candidates := typed_fields(tool, record):
        holder, key = dice.choice(candidates)
        holder[key] = dice.choice(tool.domains[key].outsiders())


def omit_some_defaults(dice: Dice, tool: Tool, record: Record) -> None:
    for holder, key in list(fields(record)):
        if holder[key] == tool.defaults.get(key) and dice.chance(0.5):
            del holder[key]
