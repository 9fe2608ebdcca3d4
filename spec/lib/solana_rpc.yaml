# yaml-language-server: $schema=../../generated/library.schema.json

summary: >-
  Reading Solana's jsonParsed responses, in the shapes of solana-account-decoder and solana-transaction-status 4. A tool
  that uses it declares the errors NOT_A_FEE_MINT and NOT_A_TRANSACTION.

constants:
  token_2022_program: TokenzQdBNbLqP5VEhdkAS6EPFLC1PHnBqCXEpPxuEb

functions:
  word(json): json as text otherwise ''
  units(json): json as u64 otherwise refuse NOT_A_TRANSACTION
  items(json): json as list of json otherwise refuse NOT_A_TRANSACTION
  any_items(json): json as list of json otherwise []

  fee_schedule(fee):
    record:
      epoch: fee.epoch as u64 otherwise refuse NOT_A_FEE_MINT
      maximum_fee: fee.maximumFee as u64 otherwise refuse NOT_A_FEE_MINT
      transfer_fee_basis_points: fee.transferFeeBasisPoints as 0..10000 otherwise refuse NOT_A_FEE_MINT

  fee_schedules(response):
    doc: A mint's older and newer schedule.
    source: solana-account-decoder, UiTransferFeeConfig
    let:
      account: response.result.value otherwise response.value otherwise response
      config: first(each for each in any_items(account.data.parsed.info.extensions) where word(each.extension) == 'transferFeeConfig')
    record:
      older: fee_schedule(config.state.olderTransferFee)
      newer: fee_schedule(config.state.newerTransferFee)

  balances(confirmed, listed, mint):
    doc: The balances of one mint, by account.
    source: solana-transaction-status, UiTransactionTokenBalance
    let:
      keys: list(key.pubkey as text otherwise refuse NOT_A_TRANSACTION for key in items(confirmed.transaction.message.accountKeys))
    is: >-
      object(units(held.uiTokenAmount.amount) for held in items(listed) where word(held.mint) == mint
      by keys[units(held.accountIndex)] otherwise refuse NOT_A_TRANSACTION)

  token_calls(confirmed):
    doc: Each Token-2022 instruction's type and info, with a batch taken apart. One that is not parsed stays whole.
    source: solana-transaction-status, parse_token
    let:
      inner: list(each for group in items(confirmed.meta.innerInstructions) for each in items(group.instructions))
    is: >-
      list(call for each in concat(items(confirmed.transaction.message.instructions), inner)
      where word(each.programId) == token_2022_program
      for call in (each.parsed.info.instructions as list of json otherwise [each.parsed otherwise each]))

  stated(call):
    doc: The amount in an instruction, checked or not.
    is: units(call.info.tokenAmount.amount otherwise call.info.amount)

  unstated_accounts(call):
    doc: The accounts whose balance an instruction may change by an amount that it does not state.
    is: concat(any_items(call.accounts), [if call.info.feeRecipient is present then call.info.feeRecipient])
