# yaml-language-server: $schema=../generated/spec.schema.json

id: splitter
version: 1.0.0
summary: Splits what was received among payees by their shares, and shows the dust that rounding leaves.

inputs:
  total_received: {type: u256, doc: "All that ever came in, with what has been released."}
  payees:
    doc: Who shares in it.
    type: list
    fields:
      account: {type: address, doc: The payee.}
      shares: {type: u256, doc: The payee's weight.}
      released: {type: u256, default: 0, doc: What the payee has been paid so far.}

errors:
  NO_PAYEES:
    doc: The list is empty.
    when: len(payees) == 0
    message: payees is empty, and a splitter needs at least one
  ZERO_SHARES:
    doc: A payee has no shares.
    for: payee at index in payees
    when: payee.shares == 0
    message: payees[{index}].shares is 0, and each payee needs at least one
  ZERO_ADDRESS:
    doc: A payee is the zero address.
    for: payee at index in payees
    when: to_integer(payee.account) == 0
    message: payees[{index}].account is the zero address, which a splitter rejects
  REPEATED_ACCOUNT:
    doc: An account is listed twice.
    for: listed in group(payee.shares for payee in payees by payee.account)
    when: len(listed.value) > 1
    message: the account {listed.key} is in payees {len(listed.value)} times
  SHARES_OVERFLOW:
    doc: The shares add up past 256 bits.
    message: the shares add up past 256 bits, so no such splitter can be deployed
  PAYMENT_OVERFLOW:
    doc: The splitter's own product passes 256 bits.
    message: total_received times the shares of {payee.account} passes 256 bits, so the splitter reverts
  OVERPAID:
    doc: A payee was released more than its share.
    message: "{payee.account} was released {payee.released}, but its share is {share}, so the splitter reverts"

values:
  total_shares:
    doc: The sum of the shares.
    is: sum(payee.shares for payee in payees)
    type: u256
    error: SHARES_OVERFLOW
  payouts:
    doc: What each payee is still due, in the order given.
    source: OpenZeppelin Contracts 4.9, PaymentSplitter._pendingPayment
    for: payee in payees
    let:
      product: total_received * payee.shares as u256 otherwise refuse PAYMENT_OVERFLOW
      share: floor(product / total_shares)
    record:
      account: payee.account
      due: share - payee.released as u256 otherwise refuse OVERPAID
  dust:
    doc: What rounding down leaves to nobody.
    is: total_received - sum(payout.due for payout in payouts) - sum(payee.released for payee in payees)

not_proven:
  - That the payees, shares and amounts are the contract's. Nothing is read from the chain.
  - That anybody was paid. There is no claim here to compare, so the outcome is undetermined.

output: [payouts, dust]
totals: [total_received, dust]

example:
  total_received: "100"
  payees:
    - {account: "0x5b38da6a701c568545dcfcb03fcb875f56beddc4", shares: "1"}
    - {account: "0xab8483f64d9c6d1ecf9b849ae677dd3315835cb2", shares: "2", released: "6"}
