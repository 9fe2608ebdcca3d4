// @uniswap/v3-sdk.

import { refusingOn } from "../refusal.js";
import { load, TOKEN_0, TOKEN_1 } from "../uniswap.js";

/** @type {typeof import("@uniswap/v3-sdk")} */
const { FeeAmount, Pool, Position, TickMath } = load("@uniswap/v3-sdk");
const JSBI = load("jsbi");

/** @param {Record<"tick_lower" | "tick_upper" | "sqrt_price_x96" | "liquidity" | "operation", string>} input */
export function answer({ tick_lower, tick_upper, sqrt_price_x96, liquidity, operation }) {
  const position = refusingOn(/Invariant failed: (SQRT_RATIO|TICK_\w+)/, () => {
    const tick = TickMath.getTickAtSqrtRatio(JSBI.BigInt(sqrt_price_x96));
    // The lowest fee tier has a tick spacing of 1, so it allows every tick.
    const pool = new Pool(TOKEN_0, TOKEN_1, FeeAmount.LOWEST, sqrt_price_x96, 0, tick);
    return new Position({ pool, liquidity, tickLower: Number(tick_lower), tickUpper: Number(tick_upper) });
  });
  const { amount0, amount1 } =
    operation === "mint"
      ? position.mintAmounts
      : { amount0: position.amount0.quotient, amount1: position.amount1.quotient };
  return { amount0: amount0.toString(), amount1: amount1.toString() };
}
