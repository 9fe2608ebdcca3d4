"""What each module of tools/ says about its tool."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from cases.dice import Dice
from cases.domains import Domain
from cases.oracle import Oracle
from cases.records import Expectation, Record


def no_claim(_dice: Dice, _answer: Record) -> Record:
    return {}


def nothing_to_compare(_input: Record, answer: Record) -> Expectation:
    return answer | {"verdict": "undetermined"}


def one_by_one(draw: Callable[[Dice], Record]) -> Callable[[Dice, int], list[Record]]:
    return lambda dice, count: [draw(dice) for _ in range(count)]


@dataclass(frozen=True)
class Tool:
    oracle: Oracle
    # So many inputs, with defaults written out and nothing claimed yet.
    draw: Callable[[Dice, int], list[Record]]
    # By input name, at any depth.
    domains: Mapping[str, Domain] = field(default_factory=dict)
    defaults: Mapping[str, str] = field(default_factory=dict)
    # Further inputs that claim, rightly or wrongly, what the oracle answered.
    claim: Callable[[Dice, Record], Record] = no_claim
    # The payload that follows from an input and the oracle's answer.
    expect: Callable[[Record, Record], Expectation] = nothing_to_compare
