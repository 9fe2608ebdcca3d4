# yaml-language-server: $schema=../generated/spec.schema.json

id: rpc-transfer-fees
version: 1.0.0
summary: Reconciles a Solana transaction's Token-2022 fees with its balance changes, from what the RPC sends.

use: [token2022, solana_rpc]

inputs:
  mint_address: {type: text, doc: "The mint's address, which getAccountInfo does not repeat."}
  mint: {type: json, doc: "What getAccountInfo gives for it as jsonParsed: the response, its result or its value."}
  transaction: {type: json, doc: "What getTransaction gives as jsonParsed: the response or its result."}
  epoch: {type: u64, doc: The epoch in which the transaction ran.}

errors:
  NOT_A_FEE_MINT:
    doc: The mint has no transfer fee, or is not jsonParsed.
    message: mint has no usable transferFeeConfig; ask getAccountInfo for a Token-2022 mint with the encoding jsonParsed
  NOT_A_TRANSACTION:
    doc: The transaction was not found, is not jsonParsed, or lacks its inner instructions or token balances.
    message: transaction lacks its parsed accounts, instructions or token balances; ask getTransaction with the encoding jsonParsed
  SCHEDULE_NOT_IN_FORCE:
    doc: The transaction ran before both schedules.
    when: epoch < schedules.older.epoch and epoch < schedules.newer.epoch
    message: epoch ({epoch}) lies before both schedules, so the mint no longer says which fee applied

constants:
  transfer_types: [transferChecked, transferCheckedWithFee]
  directions:                    # what else changes a balance by an amount that it states
    mintTo: 1
    mintToChecked: 1
    withdrawConfidentialTransfer: 1
    burn: -1
    burnChecked: -1
    permissionedBurn: -1
    permissionedBurnChecked: -1
    depositConfidentialTransfer: -1

values:
  schedules: {is: fee_schedules(mint), doc: The mint's two fee schedules.}
  confirmed: {is: transaction.result otherwise transaction, doc: The transaction without the response around it.}
  failed: {is: confirmed.meta.err is present, doc: "Whether it failed, which undoes every instruction."}
  calls: {is: "if failed then [] else token_calls(confirmed)", doc: The Token-2022 instructions that ran.}
  before: {is: "balances(confirmed, confirmed.meta.preTokenBalances, mint_address)", doc: The mint's balances before.}
  after: {is: "balances(confirmed, confirmed.meta.postTokenBalances, mint_address)", doc: The mint's balances after.}
  transfers:
    doc: The transfers of this mint. One to the same account moves nothing.
    for: call in calls where word(call.info.mint) == mint_address and word(call.type) in transfer_types
    record:
      source: word(call.info.source)
      destination: word(call.info.destination)
      amount: units(call.info.tokenAmount.amount)
      fee: fee_on(units(call.info.tokenAmount.amount), schedule_in(epoch, schedules.older, schedules.newer))
      declared_fee: if call.info.feeAmount is present then units(call.info.feeAmount.amount)
  moved: {is: list(each for each in transfers where each.source != each.destination), doc: Those that move tokens.}
  changes:
    doc: Each change to a balance that the instructions call for, and none for each account that has a balance.
    is: >-
      concat(list(record(account = each.source, change = -each.amount) for each in moved),
      list(record(account = each.destination, change = each.amount - each.fee) for each in moved),
      list(record(account = word(call.info.account), change = (directions[word(call.type)] otherwise 0) * stated(call))
      for call in calls where word(call.info.mint) == mint_address and word(call.type) in directions),
      list(record(account = held.key, change = 0) for held in concat(before, after)))
  unstated:
    doc: The accounts that withheld fees were paid to, or that an instruction which is not parsed names.
    is: object(true for call in calls for account in unstated_accounts(call) by word(account))
  accounts:
    doc: Each account of this mint, in byte order. One with no balance before or after has 0 there.
    for: each in group(entry.change for entry in changes by entry.account)
    record:
      account: each.key
      expected: sum(each.value)
      actual: (after[each.key] otherwise 0) - (before[each.key] otherwise 0)
  fees: {is: sum(each.fee for each in moved), doc: What the mint withholds from all the transfers.}
  unaccounted:
    doc: How much more the balances rose than the instructions explain.
    is: sum(each.actual - each.expected for each in accounts where each.account not in unstated)

checks:
  balance:
    for: each in accounts
    cases:
      - when: each.actual == each.expected
        verdict: pass
        message: "{each.account} changed by {signed(each.actual)}, as expected."
      - when: each.account in unstated
        verdict: undetermined
        message: "{each.account} changed by {signed(each.actual)}, and an instruction that states no amount names it."
      - verdict: fail
        message: "{each.account} changed by {signed(each.actual)}, but the instructions and fees give {signed(each.expected)}."
  declared_fee:
    for: each in transfers where each.declared_fee is present
    cases:
      - when: each.declared_fee == each.fee
        verdict: pass
        message: The transfer to {each.destination} declares its fee ({each.fee}).
      - verdict: fail
        message: The transfer to {each.destination} declares {each.declared_fee}, but its fee in epoch {epoch} is {each.fee}.

not_proven:
  - That the RPC told the truth, that mint is the account at mint_address, or that the transaction ran in that epoch.
  - That the mint's schedules were the same then. It holds only its last two.
  - Confidential balances, or who may withdraw what was withheld.

output: [failed, fees, unaccounted, transfers, accounts]
figures: [failed, fees, unaccounted, accounts]
totals: [fees]
at_stake: unaccounted

example:
  mint_address: Mint
  epoch: "812"
  mint:
    data:
      parsed:
        info:
          extensions:
            - extension: transferFeeConfig
              state:
                olderTransferFee: {epoch: 0, maximumFee: 5000, transferFeeBasisPoints: 50}
                newerTransferFee: {epoch: 0, maximumFee: 5000, transferFeeBasisPoints: 50}
  transaction:
    meta:
      innerInstructions: []
      preTokenBalances: [{accountIndex: 0, mint: Mint, uiTokenAmount: {amount: "1000"}}]
      postTokenBalances: [{accountIndex: 1, mint: Mint, uiTokenAmount: {amount: "995"}}]
    transaction:
      message:
        accountKeys: [{pubkey: Payer}, {pubkey: Shop}]
        instructions:
          - programId: TokenzQdBNbLqP5VEhdkAS6EPFLC1PHnBqCXEpPxuEb
            parsed: {type: transferChecked, info: {source: Payer, destination: Shop, mint: Mint, tokenAmount: {amount: "1000"}}}
