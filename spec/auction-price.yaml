# yaml-language-server: $schema=../generated/spec.schema.json

id: auction-price
version: 1.0.0
summary: Works out a Seaport item's amount at a moment of its auction.

inputs:
  start_amount: {type: u256, doc: The amount when the order starts.}
  end_amount: {type: u256, doc: The amount when it ends.}
  start_time: {type: u64, doc: When it starts in Unix seconds.}
  end_time: {type: u64, doc: When it ends. It cannot be filled from then on.}
  at: {type: u64, doc: When it is filled.}
  side: {type: [offer, consideration], doc: "An offer rounds down and a consideration up, both in the offerer's favour."}
  numerator: {type: u120, default: 1, doc: The part of the order that is filled.}
  denominator: {type: u120, default: 1, doc: The whole of it.}
  claimed: {type: u256, optional: true, doc: The amount that was paid or quoted.}

errors:
  ORDER_NOT_ACTIVE:
    doc: The moment is outside the order's time.
    when: at < start_time or at >= end_time
    message: at ({at}) is not from start_time ({start_time}) up to just before end_time ({end_time})
  BAD_FRACTION:
    doc: The fraction is zero or more than the whole.
    when: numerator == 0 or numerator > denominator
    message: the fraction {numerator}/{denominator} is not above 0 and at most 1
  INEXACT_FRACTION:
    doc: The fraction does not divide an amount.
    message: the fraction {numerator}/{denominator} of {whole} is not a whole number
  AMOUNT_OVERFLOW:
    doc: Seaport's own arithmetic passes 256 bits.
    message: the amounts are so large that Seaport's arithmetic passes 256 bits, so it reverts

functions:
  part_of(whole, numerator, denominator):
    doc: A fraction of an amount, which must leave nothing over.
    source: Seaport, AmountDeriver._getFraction
    is:
      - when: numerator == denominator
        then: whole
      - when: whole * numerator >= 2^256
        then: refuse AMOUNT_OVERFLOW
      - otherwise: whole * numerator / denominator as u256 otherwise refuse INEXACT_FRACTION

values:
  opening: {is: "part_of(start_amount, numerator, denominator)", doc: The filled part of the starting amount.}
  closing: {is: "part_of(end_amount, numerator, denominator)", doc: The filled part of the ending amount.}
  amount:
    doc: The amount at that moment, on the line between the two.
    source: Seaport, AmountDeriver._locateCurrentAmount
    let:
      weighted: opening * (end_time - at) + closing * (at - start_time)
    is:
      - when: opening == closing
        then: opening
      - when: weighted >= 2^256
        then: refuse AMOUNT_OVERFLOW
      - when: side == offer
        then: floor(weighted / (end_time - start_time))
      - when: side == consideration
        then: ceil(weighted / (end_time - start_time))
  difference:
    doc: The claim less amount.
    is: if claimed is present then claimed - amount

checks:
  claim:
    - when: claimed is absent
      verdict: undetermined
      message: There is no claim to compare with amount ({amount}).
    - when: claimed == amount
      verdict: pass
      message: The claim equals amount ({amount}).
    - verdict: fail
      message: The claim ({claimed}) differs from amount ({amount}) by {signed(difference)}.

not_proven:
  - That the order exists, is signed and is not cancelled or filled. Nothing is read from the chain.
  - That the order allows partial fills, or that this much of it is left.

output: [amount, difference]
figures: [amount, claimed, difference]
totals: [amount, claimed]
at_stake: difference

example: {start_amount: "100", end_amount: "50", start_time: "0", end_time: "3", at: "1", side: offer, claimed: "83"}
