# yaml-language-server: $schema=../generated/spec.schema.json

id: blob-fee
version: 1.0.0
summary: Works out the base fee for blob gas under EIP-4844, and the fee for some blobs.

inputs:
  excess_blob_gas: {type: u64, doc: The field of that name in the block's header.}
  fork: {type: [cancun, prague, osaka, bpo1, bpo2], doc: The rules in force.}
  blobs: {type: u64, default: 1, doc: How many blobs the transaction carries.}
  claimed: {type: u256, optional: true, doc: The total fee that was charged in wei.}

constants:
  gas_per_blob: 131072
  update_fractions: {cancun: 3338477, prague: 5007716, osaka: 5007716, bpo1: 8346193, bpo2: 11684671}

errors:
  FEE_TOO_LARGE:
    doc: The base fee passes 128 bits.
    when: excess_blob_gas >= 89 * update_fractions[fork]     # e^89 is past 2^128, so there is no need to sum it
    message: excess_blob_gas ({excess_blob_gas}) makes the base fee under {fork} pass 128 bits

values:
  fraction:
    doc: The excess gas that multiplies the fee by e.
    is: update_fractions[fork]
  blob_base_fee:
    doc: e^(excess / fraction) in wei for a unit of blob gas, as a Taylor series with each term rounded down.
    source: EIP-4844, fake_exponential
    start: {total: 0, term: fraction, index: 1}
    while: term > 0
    at_most: 300
    next:
      total: total + term
      term: floor(term * excess_blob_gas / (fraction * index)) as u192 otherwise refuse FEE_TOO_LARGE
      index: index + 1
    is: floor(total / fraction)
    type: u128
    error: FEE_TOO_LARGE
  total_fee:
    doc: The fee for all the blobs, in wei.
    is: blob_base_fee * gas_per_blob * blobs
  difference:
    doc: The claim less total_fee.
    is: if claimed is present then claimed - total_fee

checks:
  claim:
    - when: claimed is absent
      verdict: undetermined
      message: There is no claim to compare with total_fee ({total_fee}).
    - when: claimed == total_fee
      verdict: pass
      message: The claim equals total_fee ({total_fee}).
    - verdict: fail
      message: The claim ({claimed}) differs from total_fee ({total_fee}) by {signed(difference)}.

not_proven:
  - That excess_blob_gas is the block's, or that the fork was in force then. Nothing is read from the chain.
  - That a block or a transaction may carry that many blobs.
  - The transaction's fee for ordinary gas.

output: [blob_base_fee, total_fee, difference]
figures: [blob_base_fee, total_fee, claimed, difference]
totals: [total_fee, claimed]
at_stake: difference

example: {excess_blob_gas: "10000000", fork: cancun, blobs: "2", claimed: "4980736"}
