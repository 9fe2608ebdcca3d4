# yaml-language-server: $schema=../generated/spec.schema.json

id: art-715-token2022-transfer-fee-reconciler
name: transfer-fee
version: 1.0.0
summary: Recomputes a Token-2022 transfer fee and reconciles it with the amount credited.
mcp_name: reconcile_token2022_transfer_fee
mandate_type: settlement_mandate

use: [token2022]

inputs:
  older_transfer_fee: {type: fee_schedule, error: FEE_SCHEDULE_MALFORMED, doc: The mint's older schedule.}
  newer_transfer_fee: {type: fee_schedule, error: FEE_SCHEDULE_MALFORMED, doc: The mint's newer schedule.}
  execution_epoch: {type: u64, error: EXECUTION_EPOCH_INVALID, doc: The epoch in which the transfer ran.}
  amount: {type: u64, error: AMOUNT_INVALID, doc: The amount before the fee in the token's smallest unit.}
  instruction:
    type: [TransferChecked, TransferCheckedWithFee, Transfer]
    error: INSTRUCTION_INVALID
    doc: The instruction that moved it. The program rejects a plain Transfer, and so does this tool.
  declared_fee: {type: u64, optional: true, error: DECLARED_FEE_INVALID, doc: The fee in a TransferCheckedWithFee.}
  credited_amount: {type: u64, error: CREDITED_AMOUNT_INVALID, doc: What the recipient was credited with.}
  verifier_epoch: {type: u64, optional: true, error: VERIFIER_EPOCH_INVALID, doc: The epoch that a verifier assumed.}
  required_amount: {type: u64, optional: true, error: REQUIRED_AMOUNT_INVALID, doc: What the recipient asked for.}

report_errors: first
errors:
  FEE_SCHEDULE_MALFORMED: {doc: A schedule is missing or is one that no mint can hold.}
  EXECUTION_EPOCH_INVALID: {doc: execution_epoch is missing or not a u64.}
  AMOUNT_INVALID: {doc: amount is missing or not a u64.}
  MINT_REQUIRED_FOR_TRANSFER:
    doc: The instruction is a plain Transfer.
    when: instruction == Transfer
    message: >-
      instruction must be 'TransferChecked' or 'TransferCheckedWithFee': a plain "Transfer" from an account carrying the
      transfer-fee extension fails with MintRequiredForTransfer because the fee extension requires the mint to compute
      the fee.
  INSTRUCTION_INVALID:
    doc: instruction is missing or unknown.
    message: "{problem}: give TransferChecked or TransferCheckedWithFee"
  DECLARED_FEE_INVALID:
    doc: declared_fee is not a u64, or is missing from a TransferCheckedWithFee.
    when: instruction == TransferCheckedWithFee and declared_fee is absent
    message: declared_fee is required with TransferCheckedWithFee
  CREDITED_AMOUNT_INVALID: {doc: credited_amount is missing or not a u64.}
  VERIFIER_EPOCH_INVALID: {doc: verifier_epoch is not a u64.}
  REQUIRED_AMOUNT_INVALID: {doc: required_amount is not a u64.}
  SCHEDULE_NOT_IN_FORCE:
    doc: The transfer ran before both schedules.
    when: execution_epoch < older_transfer_fee.epoch and execution_epoch < newer_transfer_fee.epoch
    message: >-
      execution_epoch ({execution_epoch}) lies before both schedules, which start in {older_transfer_fee.epoch} and
      {newer_transfer_fee.epoch}, so the mint no longer says which fee applied

values:
  schedule:
    doc: Which of the two applies.
    is: if execution_epoch >= newer_transfer_fee.epoch then 'newer' else 'older'
  terms:
    doc: That schedule.
    is: schedule_in(execution_epoch, older_transfer_fee, newer_transfer_fee)
  fee: {is: "fee_on(amount, terms)", doc: What the mint withholds.}
  net: {is: amount - fee, doc: What arrives.}
  min_pre_fee_for_net:
    doc: The smallest amount with the same net.
    source: spl-token-2022-interface, TransferFee::calculate_pre_fee_amount
    is:
      - when: net == 0
        then: 0
      - when: terms.transfer_fee_basis_points == 10000
        then: net + terms.maximum_fee
      - otherwise: min(ceil(net * 10000 / (10000 - terms.transfer_fee_basis_points)), net + terms.maximum_fee)
  credited_minus_net: {is: credited_amount - net, doc: How much too much was credited.}
  reconciliation:
    doc: How the credit compares with the net.
    is:
      - when: credited_amount == net
        then: MATCH
      - when: credited_amount > net
        then: OVER_CREDITED
      - otherwise: UNDER_CREDITED
  paths_diverge:
    doc: Whether a check of the gross amount and a check of the net disagree about required_amount.
    when: required_amount is present
    is: (amount == required_amount) != (net >= required_amount)

checks:
  credit:
    - when: credited_amount == net
      verdict: pass
      message: The credit ({credited_amount}) is the amount less the fee.
    - when: credited_amount > net
      verdict: fail
      message: The credit ({credited_amount}) is {credited_minus_net} more than the net ({net}).
    - verdict: fail
      message: The credit ({credited_amount}) is {net - credited_amount} less than the net ({net}).
  declaration:
    when: instruction == TransferCheckedWithFee
    cases:
      - when: declared_fee == fee
        verdict: pass
        message: The declared fee is the fee.
      - verdict: fail
        message: >-
          The declared fee ({declared_fee}) is not the fee ({fee}). On chain the transaction reverts with FeeMismatch
          and credits nothing.
  same_schedule:
    when: verifier_epoch is present
    cases:
      - when: (verifier_epoch >= newer_transfer_fee.epoch) == (execution_epoch >= newer_transfer_fee.epoch)
        verdict: pass
        message: The verifier's epoch ({verifier_epoch}) also picks the {schedule} schedule.
      - verdict: fail
        message: The transfer ran under the {schedule} schedule, but the verifier's epoch ({verifier_epoch}) picks the other.
  requirement:
    when: required_amount is present
    cases:
      - when: net >= required_amount
        verdict: pass
        message: The net ({net}) covers the required amount ({required_amount}).
      - verdict: fail
        message: The net ({net}) is {required_amount - net} short of the required amount ({required_amount}).

not_proven:
  - That the schedules are the mint's, or that the transfer ran in that epoch. Nothing is read from the chain.
  - That the transfer happened, or that the recipient's balance rose by the credited amount.
  - Anything that the mint's other extensions do, such as a transfer hook or a confidential transfer.

figures: [amount, schedule, fee, net, credited_amount, credited_minus_net, reconciliation, min_pre_fee_for_net]
totals: [amount, fee, net, credited_amount]
at_stake: credited_minus_net

output:
  schedule: "{schedule}"
  fee: "{fee}"
  net: "{net}"
  withheld_added: "{fee}"
  fee_mismatch: {when: declaration is present and declaration == fail, then: FeeMismatch, otherwise: null}
  declared_fee: {when: instruction == TransferCheckedWithFee, then: "{declared_fee}", otherwise: null}
  min_pre_fee_for_net: "{min_pre_fee_for_net}"
  reconciliation: "{reconciliation}"
  credited_amount: "{credited_amount}"
  credited_minus_net: "{credited_minus_net}"
  epoch_race: {when: same_schedule is present and same_schedule == fail, then: EPOCH_SCHEDULE_DIVERGENCE, otherwise: null}
  execution_epoch: "{execution_epoch}"
  verifier_epoch: "{verifier_epoch}"
  consumer_view:
    when: required_amount is present
    then:
      required_amount: "{required_amount}"
      x402_static_path_accept: "{amount == required_amount}"
      x402_balance_delta_path_accept: "{net >= required_amount}"
      consumer_path_divergence: "{paths_diverge}"
      note: >-
        The x402 SVM exact scheme compares the gross TransferChecked amount, while a balance-delta verification sees the
        post-fee net; the spec text tolerates overpayment (net >= required) and never mentions transfer fees.
    otherwise: null
  note: >-
    Fee arithmetic ports the Token-2022 transfer-fee extension: ceiling(amount * bps / 10,000) capped at maximum_fee,
    computed in 128-bit intermediates, with the newer schedule applying from its epoch on. The Kora GHSA-725g defect
    class is a verifier crediting the pre-fee amount; OVER_CREDITED with credited_minus_net = fee reproduces it.

flags:
  - {when: same_schedule is present and same_schedule == fail, then: EPOCH_SCHEDULE_DIVERGENCE}
  - {when: declaration is present and declaration == fail, then: FEE_MISMATCH}
  - {when: paths_diverge otherwise false, then: CONSUMER_PATH_DIVERGENCE}

refusal:
  flags: [INPUT_REFUSED]
  output:
    error: "{lower(errors[0].code)}"
    detail: "{errors[0].message}"
    domain_errors:
      - {code: "{errors[0].code}", text: "{errors[0].message}"}
    schedule: null
    fee: null
    net: null
    withheld_added: null
    min_pre_fee_for_net: null
    reconciliation: null
    credited_minus_net: null
    epoch_race: null
    consumer_view: null

outcome_signs:                   # the payload has no verdict, so this tells `diff` what a stored receipt came to
  - {outcome: refused, at: output_payload.reconciliation, is: null}
  - {outcome: fail, at: output_payload.reconciliation, is: OVER_CREDITED}
  - {outcome: fail, at: output_payload.reconciliation, is: UNDER_CREDITED}
  - {outcome: fail, at: output_payload.fee_mismatch, is: FeeMismatch}
  - {outcome: fail, at: output_payload.epoch_race, is: EPOCH_SCHEDULE_DIVERGENCE}
  - {outcome: fail, at: output_payload.consumer_view.x402_balance_delta_path_accept, is: false}
  - {outcome: pass, at: output_payload.reconciliation, is: MATCH}

example:
  older_transfer_fee: {epoch: "0", maximum_fee: "1000000", transfer_fee_basis_points: "500"}
  newer_transfer_fee: {epoch: "0", maximum_fee: "1000000", transfer_fee_basis_points: "500"}
  execution_epoch: "812"
  amount: "1000"
  instruction: TransferChecked
  credited_amount: "950"
