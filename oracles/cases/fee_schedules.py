"""A Token-2022 mint's two fee schedules and the epoch of a transaction, which two tools take."""

from cases.dice import Dice
from cases.domains import U64, Integers
from cases.records import Record, spelled

SCHEDULES = ("older_transfer_fee", "newer_transfer_fee")
BASIS_POINTS = Integers(0, 10_000)
DOMAINS = dict.fromkeys(["epoch", "maximum_fee", "execution_epoch", "amount"], U64) | {
    "transfer_fee_basis_points": BASIS_POINTS
}


def draw_basis_points(dice: Dice) -> int:
    return dice.choice([0, 1, 9_999, 10_000]) if dice.chance(0.2) else dice.randint(0, 10_000)


def draw_schedules(dice: Dice) -> Record:
    # A mint never holds them out of order, but nothing stops a caller from passing them so.
    epochs = sorted([dice.unsigned(64), dice.unsigned(64)], reverse=dice.chance(0.03))
    schedules = {
        name: spelled(
            epoch=epoch,
            maximum_fee=U64.highest if dice.chance(0.3) else dice.unsigned(64),
            transfer_fee_basis_points=draw_basis_points(dice),
        )
        for name, epoch in zip(SCHEDULES, epochs, strict=True)
    }
    execution_epoch = dice.choice(
        [dice.near(epochs[1], U64.highest), dice.between(*sorted(epochs)), dice.between(epochs[1], U64.highest)]
    )
    if dice.chance(0.05):
        execution_epoch = dice.near(epochs[0], U64.highest)
    return schedules | spelled(execution_epoch=execution_epoch)


def predates_schedules(record: Record) -> bool:
    """The program would apply the older schedule, but the mint no longer says what was in force."""
    return all(int(record["execution_epoch"]) < int(record[name]["epoch"]) for name in SCHEDULES)
