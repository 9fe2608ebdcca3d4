# yaml-language-server: $schema=../generated/spec.schema.json

id: swap-route
version: 1.0.0
summary: Works out the amounts along a route of constant-product pools, forward or backward.

inputs:
  mode: {type: [exact_in, exact_out], doc: Whether the amount goes into the first pool or comes out of the last.}
  amount: {type: u256, doc: The amount that is fixed.}
  pools:
    doc: The pools from the first token to the last.
    type: list
    fields:
      reserve_in: {type: u112, doc: Its reserve of the token that goes in.}
      reserve_out: {type: u112, doc: Its reserve of the token that comes out.}
  fee_bps: {type: 0..9999, default: 30, doc: Each pool's fee. 30 is 0.3%.}

errors:
  NO_POOLS:
    doc: The route is empty.
    when: len(pools) == 0
    message: pools is empty, and a route needs at least one
  ZERO_AMOUNT:
    doc: The amount is zero.
    when: amount == 0
    message: amount is 0, which a router rejects
  EMPTY_POOL:
    doc: A reserve is zero.
    for: pool at index in pools
    when: pool.reserve_in == 0 or pool.reserve_out == 0
    message: pools[{index}] has a reserve of 0, so it has no price
  SWAP_OVERFLOW:
    doc: The router's own arithmetic passes 256 bits.
    message: the amount into pools[{index}] ({held}) makes the router's arithmetic pass 256 bits, so it reverts
  NO_OUTPUT:
    doc: A pool pays out nothing.
    message: pools[{index}] pays out nothing for {held}, so the swap reverts
  INSUFFICIENT_LIQUIDITY:
    doc: More is wanted of a pool than it holds.
    message: "{wanted} is wanted of pools[{len(pools) - 1 - from_end}], which holds only {pool.reserve_out}"

values:
  whole:
    doc: What the fee is a fraction of. A router counts in thousandths where it can, which decides where it overflows.
    is: if fee_bps mod 10 == 0 then 1000 else 10000
  kept:
    doc: The part of each input that is not fee. For 30 bps it is 997 of 1000.
    is: if fee_bps mod 10 == 0 then ceil((10000 - fee_bps) / 10) else 10000 - fee_bps
  outputs:
    doc: What each pool pays out.
    source: Uniswap v2, UniswapV2Library.getAmountOut
    when: mode == exact_in
    start: {held: amount}
    for: pool at index in pools
    let:
      after_fee: held * kept
      product: after_fee * pool.reserve_out as u256 otherwise refuse SWAP_OVERFLOW
      new_reserve: pool.reserve_in * whole + after_fee as u256 otherwise refuse SWAP_OVERFLOW
      paid: floor(product / new_reserve)
    next:
      held: if paid > 0 then paid else refuse NO_OUTPUT
    collect: held
  inputs_from_end:
    doc: What each pool needs, from the last to the first. It is the floor and one more, which is not the ceiling.
    source: Uniswap v2, UniswapV2Library.getAmountIn
    when: mode == exact_out
    start: {wanted: amount}
    for: pool at from_end in reverse(pools)
    next:
      wanted:
        - when: wanted >= pool.reserve_out
          then: refuse INSUFFICIENT_LIQUIDITY
        - otherwise: floor(pool.reserve_in * wanted * whole / ((pool.reserve_out - wanted) * kept)) + 1
    collect: wanted
  amounts:
    doc: The amount of each token, from the first to the last.
    is: if mode == exact_in then concat([amount], outputs) else concat(reverse(inputs_from_end), [amount])

not_proven:
  - That the reserves are the pools', or will be when the swap runs. Nothing is read from the chain.
  - That the tokens move in full. One that takes a fee on transfer gives less.
  - That the pools' new balances fit 112 bits, or that a route through one pool twice gives these amounts.

output: [amounts]

example:
  mode: exact_in
  amount: "1000"
  pools: [{reserve_in: "1000000", reserve_out: "2000000"}, {reserve_in: "5000000", reserve_out: "1000000"}]
