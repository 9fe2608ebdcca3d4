"""The real Token-2022 program, run by LiteSVM.

The tool knows no balances, so each transfer is paid from a token account of its own that holds just its amount.
"""

from typing import Any

from solders.account import Account
from solders.keypair import Keypair
from solders.litesvm import LiteSVM
from solders.pubkey import Pubkey
from solders.transaction import Transaction
from solders.transaction_metadata import FailedTransactionMetadata

from pypi import token_2022

LAMPORTS = 10**9
OVERFLOW_LOG = "custom program error: 0xe"
FEE_MISMATCH_LOG = "custom program error: 0x20"

owner = Keypair.from_seed(bytes(32))
svm = LiteSVM().with_sigverify(False).with_transaction_history(0)
svm.airdrop(owner.pubkey(), 1000 * LAMPORTS)


def create(label: str, data: bytes) -> Pubkey:
    """Labels repeat from one transaction to the next, so each overwrites the accounts of the last."""
    address = Pubkey.create_with_seed(owner.pubkey(), label, token_2022.PROGRAM)
    svm.set_account(address, Account(LAMPORTS, data, token_2022.PROGRAM))
    return address


def holdings(address: Pubkey) -> tuple[int, int]:
    account = svm.get_account(address)
    if account is None:
        raise LookupError(f"the token account {address} is gone")
    return token_2022.balance_and_withheld(account.data)


def answer(record: dict[str, Any]) -> dict[str, Any]:
    clock = svm.get_clock()
    clock.epoch = int(record["execution_epoch"])
    svm.set_clock(clock)
    mint = create("mint", token_2022.mint_data(record["older_transfer_fee"], record["newer_transfer_fee"]))

    def token_account(label: str, balance: int) -> Pubkey:
        return create(label, token_2022.account_data(mint, owner.pubkey(), balance))

    # For each name, every token account that stands for it as a destination, with its opening balance.
    names = sorted({transfer["destination"] for transfer in record["transfers"]}, key=str.encode)
    inboxes = {name: token_account(f"destination {index}", 0) for index, name in enumerate(names)}
    opening = {name: {inbox: 0} for name, inbox in inboxes.items()}
    instructions = []
    for index, transfer in enumerate(record["transfers"]):
        name, amount = transfer["destination"], int(transfer["amount"])
        source = token_account(f"source {index}", amount)
        destination = inboxes[name]
        if transfer["source"] == name:
            destination = source
            opening[name][source] = amount
        instructions.append(token_2022.transfer(source, mint, destination, owner.pubkey(), transfer))

    result = svm.send_transaction(
        Transaction.new_signed_with_payer(instructions, owner.pubkey(), [owner], svm.latest_blockhash())
    )
    if isinstance(result, FailedTransactionMetadata):
        last_log = "".join(result.meta().logs()[-1:])
        if last_log.endswith(OVERFLOW_LOG):
            return {"refused": "a destination's total passes 64 bits"}
        if not last_log.endswith(FEE_MISMATCH_LOG):
            raise RuntimeError(f"unexpected failure of {record}: {result}")

    accounts = []
    for name in names:
        balance, withheld = map(sum, zip(*map(holdings, opening[name]), strict=True))
        received = balance - sum(opening[name].values())
        accounts.append({"account": name, "received": str(received), "withheld": str(withheld)})
    return {"reverted": isinstance(result, FailedTransactionMetadata), "accounts": accounts}
