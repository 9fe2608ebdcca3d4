// The square-root price of a tick, for making inputs on the edges of a range.

import { load } from "../uniswap.js";

/** @type {typeof import("@uniswap/v3-sdk")} */
const { TickMath } = load("@uniswap/v3-sdk");

/** @param {{tick: number}} input */
export function answer({ tick }) {
  return { sqrt_price_x96: TickMath.getSqrtRatioAtTick(tick).toString() };
}
