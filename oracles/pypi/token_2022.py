"""The byte layouts of the Token-2022 accounts and instructions that a transfer with a fee involves."""

import struct
from typing import Any

from solders.instruction import AccountMeta, Instruction
from solders.pubkey import Pubkey

PROGRAM = Pubkey.from_string("TokenzQdBNbLqP5VEhdkAS6EPFLC1PHnBqCXEpPxuEb")
DECIMALS = 0
INITIALIZED = 1
MINT_KIND, ACCOUNT_KIND = 1, 2
FEE_CONFIG_EXTENSION, FEE_AMOUNT_EXTENSION = 1, 2
TRANSFER_CHECKED = bytes([12])
TRANSFER_CHECKED_WITH_FEE = bytes([26, 1])

# Decimals and state. A mint is padded to the length of a token account before its extensions.
MINT = struct.Struct("<44xBB119x")
# Mint, owner, balance and state.
ACCOUNT = struct.Struct("<32s32sQ36xB56x")
# The kind of account, then its one extension's type and length.
EXTENSION_HEADER = struct.Struct("<BHH")
# After two authorities and a withheld total: epoch, maximum fee and basis points of each schedule.
FEE_CONFIG = struct.Struct("<72xQQHQQH")
WITHHELD = struct.Struct("<Q")


def mint_data(older: dict[str, Any], newer: dict[str, Any]) -> bytes:
    keys = ("epoch", "maximum_fee", "transfer_fee_basis_points")
    config = FEE_CONFIG.pack(*(int(schedule[key]) for schedule in (older, newer) for key in keys))
    header = EXTENSION_HEADER.pack(MINT_KIND, FEE_CONFIG_EXTENSION, FEE_CONFIG.size)
    return MINT.pack(DECIMALS, INITIALIZED) + header + config


def account_data(mint: Pubkey, owner: Pubkey, balance: int) -> bytes:
    header = EXTENSION_HEADER.pack(ACCOUNT_KIND, FEE_AMOUNT_EXTENSION, WITHHELD.size)
    return ACCOUNT.pack(bytes(mint), bytes(owner), balance, INITIALIZED) + header + WITHHELD.pack(0)


def balance_and_withheld(data: bytes) -> tuple[int, int]:
    _, _, balance, _ = ACCOUNT.unpack_from(data)
    return balance, WITHHELD.unpack(data[-WITHHELD.size :])[0]


def transfer(source: Pubkey, mint: Pubkey, destination: Pubkey, owner: Pubkey, terms: dict[str, Any]) -> Instruction:
    data = struct.pack("<QB", int(terms["amount"]), DECIMALS)
    if "declared_fee" in terms:
        data = TRANSFER_CHECKED_WITH_FEE + data + struct.pack("<Q", int(terms["declared_fee"]))
    else:
        data = TRANSFER_CHECKED + data
    accounts = [
        AccountMeta(source, is_signer=False, is_writable=True),
        AccountMeta(mint, is_signer=False, is_writable=False),
        AccountMeta(destination, is_signer=False, is_writable=True),
        AccountMeta(owner, is_signer=True, is_writable=False),
    ]
    return Instruction(PROGRAM, data, accounts)
