# yaml-language-server: $schema=../../generated/library.schema.json

summary: The transfer-fee extension of Solana's Token-2022 program.

types:
  fee_schedule:
    doc: One of a mint's two fee schedules.
    fields:
      epoch: {type: u64, doc: The first epoch in which it applies.}
      maximum_fee: {type: u64, doc: The cap on one transfer's fee. Zero means no fee.}
      transfer_fee_basis_points: {type: 0..10000, doc: 10000 is 100%.}

functions:
  schedule_in(epoch, older, newer):
    doc: The newer schedule applies from its epoch on.
    source: spl-token-2022-interface, TransferFeeConfig::get_epoch_fee
    is: if epoch >= newer.epoch then newer else older

  fee_on(amount, schedule):
    doc: The fee on one transfer, rounded up and then capped.
    source: spl-token-2022-interface, TransferFee::calculate_fee
    is: cap(ceil(amount * schedule.transfer_fee_basis_points / 10000), schedule.maximum_fee)
