# yaml-language-server: $schema=../generated/spec.schema.json

id: vault
version: 1.0.0
summary: Previews a deposit, mint, withdrawal or redemption in an ERC-4626 vault with virtual shares.

inputs:
  total_assets: {type: u256, doc: What the vault holds in the asset's smallest unit.}
  total_supply: {type: u256, doc: The shares in issue.}
  decimals_offset: {type: u8, default: 0, doc: How many more decimals a share has than the asset.}
  operation: {type: [deposit, mint, withdraw, redeem], doc: The call to preview.}
  amount: {type: u256, doc: "Assets for deposit and withdraw, shares for mint and redeem."}
  claimed: {type: u256, optional: true, doc: The result that was quoted.}

errors:
  OFFSET_TOO_LARGE:
    doc: The virtual shares alone pass 256 bits.
    when: decimals_offset > 77
    message: decimals_offset ({decimals_offset}) is above 77, so 10 to that power passes 256 bits and the vault reverts
  TOTALS_OVERFLOW:
    doc: A total with its virtual part passes 256 bits.
    message: total_assets or total_supply passes 256 bits once the virtual asset and shares are added, so the vault reverts
  RESULT_OVERFLOW:
    doc: The result passes 256 bits.
    message: the result for amount ({amount}) passes 256 bits, so the vault reverts

values:
  assets:
    doc: The assets and one virtual asset.
    is: total_assets + 1
    type: u256
    error: TOTALS_OVERFLOW
  shares:
    doc: The shares and the virtual shares.
    is: total_supply + 10 ^ decimals_offset
    type: u256
    error: TOTALS_OVERFLOW
  result:
    doc: Shares for deposit and withdraw, assets for mint and redeem. Each rounds in the vault's favour.
    source: OpenZeppelin Contracts 5, ERC4626._convertToShares and _convertToAssets
    is:
      - when: operation == deposit
        then: floor(amount * shares / assets)
      - when: operation == mint
        then: ceil(amount * assets / shares)
      - when: operation == withdraw
        then: ceil(amount * shares / assets)
      - when: operation == redeem
        then: floor(amount * assets / shares)
    type: u256
    error: RESULT_OVERFLOW
  difference:
    doc: The claim less result.
    is: if claimed is present then claimed - result

checks:
  claim:
    - when: claimed is absent
      verdict: undetermined
      message: There is no claim to compare with result ({result}).
    - when: claimed == result
      verdict: pass
      message: The claim equals result ({result}).
    - verdict: fail
      message: The claim ({claimed}) differs from result ({result}) by {signed(difference)}.

not_proven:
  - That the totals are the vault's. Nothing is read from the chain.
  - That the call would succeed. Like the preview functions, this checks no balance and no limit.
  - That the vault converts as OpenZeppelin's does, with no fee on entry or exit.

output: [result, difference]
figures: [result, claimed, difference]
totals: [result, claimed]
at_stake: difference

example: {total_assets: "1500", total_supply: "1000", operation: withdraw, amount: "100", claimed: "67"}
