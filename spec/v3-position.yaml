# yaml-language-server: $schema=../generated/spec.schema.json

id: v3-position
version: 1.0.0
summary: Works out the two token amounts behind a position of concentrated liquidity.

types:
  tick: -887272..887272

inputs:
  tick_lower: {type: tick, doc: Where the position's range starts.}
  tick_upper: {type: tick, doc: Where it ends.}
  sqrt_price_x96: {type: u160, doc: The pool's square-root price times 2^96.}
  liquidity: {type: u128, doc: The liquidity added or removed.}
  operation: {type: [mint, burn], doc: "A mint rounds up and a burn down, both in the pool's favour."}

errors:
  EMPTY_RANGE:
    doc: The ticks are equal or the wrong way round.
    when: tick_lower >= tick_upper
    message: tick_lower ({tick_lower}) is not below tick_upper ({tick_upper})
  PRICE_OUT_OF_RANGE:
    doc: No pool can have this price.
    when: sqrt_price_x96 < 4295128739 or sqrt_price_x96 >= 1461446703485210103287273052203988822378723970342
    message: sqrt_price_x96 ({sqrt_price_x96}) lies outside the prices of the lowest and the highest tick

constants:
  # 2^128 / sqrt(1.0001)^ticks, for each power of two.
  factors:
    - {ticks: 1, factor: 0xfffcb933bd6fad37aa2d162d1a594001}
    - {ticks: 2, factor: 0xfff97272373d413259a46990580e213a}
    - {ticks: 4, factor: 0xfff2e50f5f656932ef12357cf3c7fdcc}
    - {ticks: 8, factor: 0xffe5caca7e10e4e61c3624eaa0941cd0}
    - {ticks: 16, factor: 0xffcb9843d60f6159c9db58835c926644}
    - {ticks: 32, factor: 0xff973b41fa98c081472e6896dfb254c0}
    - {ticks: 64, factor: 0xff2ea16466c96a3843ec78b326b52861}
    - {ticks: 128, factor: 0xfe5dee046a99a2a811c461f1969c3053}
    - {ticks: 256, factor: 0xfcbe86c7900a88aedcffc83b479aa3a4}
    - {ticks: 512, factor: 0xf987a7253ac413176f2b074cf7815e54}
    - {ticks: 1024, factor: 0xf3392b0822b70005940c7a398e4b70f3}
    - {ticks: 2048, factor: 0xe7159475a2c29b7443b29c7fa6e889d9}
    - {ticks: 4096, factor: 0xd097f3bdfd2022b8845ad8f792aa5825}
    - {ticks: 8192, factor: 0xa9f746462d870fdf8a65dc1f90e061e5}
    - {ticks: 16384, factor: 0x70d869a156d2a1b890bb3df62baf32f7}
    - {ticks: 32768, factor: 0x31be135f97d08fd981231505542fcfa6}
    - {ticks: 65536, factor: 0x9aa508b5b7a84e1c677de54f3e99bc9}
    - {ticks: 131072, factor: 0x5d6af8dedb81196699c329225ee604}
    - {ticks: 262144, factor: 0x2216e584f5fa1ea926041bedfe98}
    - {ticks: 524288, factor: 0x48a170391f7dc42444e8fa2}

functions:
  sqrt_price_at(tick):
    doc: sqrt(1.0001)^tick times 2^96, rounded at each step as the pool does.
    source: Uniswap v3, TickMath.getSqrtRatioAtTick
    start: {ratio: 2^128}
    for: row in factors where bit_and(abs(tick), row.ticks) != 0
    next:
      ratio: floor(ratio * row.factor / 2^128)
    is: ceil((if tick > 0 then floor((2^256 - 1) / ratio) else ratio) / 2^32)

values:
  lower: {is: sqrt_price_at(tick_lower), doc: The square-root price at the start of the range.}
  upper: {is: sqrt_price_at(tick_upper), doc: The square-root price at its end.}
  price:
    doc: The pool's square-root price, held within the range.
    is: min(max(sqrt_price_x96, lower), upper)
  rounding:
    doc: The direction that favours the pool.
    is: if operation == mint then up else down
  amount0:
    doc: The first token, which the position holds above the price.
    source: Uniswap v3, SqrtPriceMath.getAmount0Delta
    is: round(liquidity * 2^96 * (upper - price) / (upper * price), 0, rounding)
  amount1:
    doc: The second token, which it holds below the price.
    source: Uniswap v3, SqrtPriceMath.getAmount1Delta
    is: round(liquidity * abs(price - lower) / 2^96, 0, rounding)

not_proven:
  - That the price is the pool's. Nothing is read from the chain.
  - That the ticks suit the pool's tick spacing, or that the liquidity is within its limit for a tick.
  - The fees that the position has earned.

output: [amount0, amount1]
totals: [amount0, amount1]

example: {tick_lower: "-60", tick_upper: "60", sqrt_price_x96: "79228162514264337593543950336", liquidity: "1000000", operation: mint}
