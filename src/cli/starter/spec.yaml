# yaml-language-server: $schema=../generated/spec.schema.json

id: starter
version: 1.0.0
summary: Checks a percentage fee with a cap.

inputs:
  amount: {type: u64, doc: The amount in cents.}
  rate_bps: {type: 0..10000, doc: 10000 is 100%.}
  maximum_fee: {type: u64, default: 500, doc: The cap in cents.}
  claimed: {type: u64, optional: true, doc: The fee that was charged.}

# An error refuses the input. The compiler rules its condition out from then on.
errors:
  NO_AMOUNT:
    when: amount == 0
    message: amount is 0, so there is nothing to charge for

# Numbers are exact and never overflow. A quotient must be rounded by name.
values:
  fee:
    doc: The fee, rounded up and then capped.
    source: Cite the clause that this implements.
    is: cap(ceil(amount * rate_bps / 10000), maximum_fee)

# The first case that holds decides.
checks:
  claim:
    - when: claimed is absent
      verdict: undetermined
      message: There is no claim to compare with the fee ({fee}).
    - when: claimed == fee
      verdict: pass
      message: The claim is the fee ({fee}).
    - verdict: fail
      message: The claim ({claimed}) differs from the fee ({fee}) by {signed(claimed - fee)}.

# What a pass does not establish.
not_proven:
  - That the rate and the cap are the ones agreed.

example: {amount: "1999", rate_bps: "250", claimed: "50"}
