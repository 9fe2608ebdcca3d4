# yaml-language-server: $schema=../generated/spec.schema.json

id: transaction-fees
version: 1.0.0
summary: Works out the fee on every Token-2022 transfer in a transaction, and what each destination receives.

use: [token2022]

inputs:
  older_transfer_fee: {type: fee_schedule, doc: The mint's older schedule.}
  newer_transfer_fee: {type: fee_schedule, doc: The mint's newer schedule.}
  execution_epoch: {type: u64, doc: The epoch in which the transaction ran.}
  transfers:
    doc: The transaction's transfers of this mint.
    type: list
    min: 1
    fields:
      source: {type: text, doc: The account that pays.}
      destination: {type: text, doc: The account that is paid.}
      amount: {type: u64, doc: The amount before the fee.}
      declared_fee: {type: u64, optional: true, doc: The fee in a TransferCheckedWithFee.}
  credits:
    doc: What accounts were credited with.
    type: list
    optional: true
    fields:
      account: {type: text, doc: A destination.}
      amount: {type: u64, doc: Its credit for the whole transaction.}

errors:
  SCHEDULE_NOT_IN_FORCE:
    doc: The transaction ran before both schedules.
    when: execution_epoch < older_transfer_fee.epoch and execution_epoch < newer_transfer_fee.epoch
    message: execution_epoch ({execution_epoch}) lies before both schedules, so the mint no longer says which fee applied
  BALANCE_OVERFLOW:
    doc: A destination's total passes 64 bits.
    message: the transfers to {incoming.key} add up past 64 bits, which no account can hold

values:
  terms:
    doc: The schedule that applies.
    is: schedule_in(execution_epoch, older_transfer_fee, newer_transfer_fee)
  reverted:
    doc: Whether a declared fee is wrong, which undoes every transfer.
    is: any(transfer.declared_fee != fee_on(transfer.amount, terms) for transfer in transfers where transfer.declared_fee is present)
  accounts:
    doc: What each destination receives and has withheld, in byte order. The fee is on each transfer, not on their sum.
    for: incoming in group(transfer for transfer in transfers by transfer.destination)
    let:
      moved: list(transfer.amount for transfer in incoming.value where transfer.source != incoming.key and not reverted)
    record:
      account: incoming.key
      received: sum(amount - fee_on(amount, terms) for amount in moved) as u64 otherwise refuse BALANCE_OVERFLOW
      withheld: sum(fee_on(amount, terms) for amount in moved) as u64 otherwise refuse BALANCE_OVERFLOW
  received_by:
    doc: What each destination receives, by account.
    is: object(entry.received for entry in accounts by entry.account)

checks:
  declared_fee:
    for: transfer at index in transfers where transfer.declared_fee is present
    let:
      fee: fee_on(transfer.amount, terms)
    cases:
      - when: transfer.declared_fee == fee
        verdict: pass
        message: transfers[{index}] declares its fee ({fee}).
      - verdict: fail
        message: transfers[{index}] declares {transfer.declared_fee}, but its fee is {fee}, so the whole transaction reverts.
  credit:
    for: credit in credits otherwise []
    let:
      received: received_by[credit.account] otherwise 0
    cases:
      - when: credit.amount == received
        verdict: pass
        message: "{credit.account} was credited what it received ({received})."
      - verdict: fail
        message: "{credit.account} was credited {credit.amount} but received {received}: {signed(credit.amount - received)}."

not_proven:
  - That the schedules are the mint's, or that these are all the transaction's transfers. Nothing is read from the chain.
  - That the sources could pay. No balance is checked, and what an account sends is not taken from what it receives.

output: [reverted, accounts]

example:
  older_transfer_fee: {epoch: "0", maximum_fee: "1000000", transfer_fee_basis_points: "300"}
  newer_transfer_fee: {epoch: "0", maximum_fee: "1000000", transfer_fee_basis_points: "300"}
  execution_epoch: "812"
  transfers: [{source: payer, destination: shop, amount: "10"}, {source: payer, destination: shop, amount: "10"}]
  credits: [{account: shop, amount: "18"}]
