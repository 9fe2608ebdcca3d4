// @uniswap/v2-sdk, with its fixed fee made a setting and its unbounded integers held to the EVM's 256 bits.

import { dirname, join } from "node:path";
import { Refusal, refusingOn } from "../refusal.js";
import { core, load, TOKEN_0, TOKEN_1 } from "../uniswap.js";

/** @type {typeof import("@uniswap/v2-sdk")} */
const { Pair } = load("@uniswap/v2-sdk");
const sdkConstants = load(join(dirname(load.resolve("@uniswap/v2-sdk")), "constants.js"));
const JSBI = load("jsbi");

// The SDK makes the same sums and products as UniswapV2Library, which reverts when one overflows.
for (const name of ["add", "multiply"]) {
  const unbounded = JSBI[name];
  JSBI[name] = (/** @type {unknown[]} */ ...operands) => {
    const result = unbounded(...operands);
    if (JSBI.greaterThan(result, core.MaxUint256)) throw new Refusal("overflow");
    return result;
  };
}

/**
 * In thousandths where that is exact, so that 30 bps overflows exactly where the contract's 997/1000 does.
 * @param {number} bps
 */
function setFee(bps) {
  const scale = bps % 10 === 0 ? 10 : 1;
  sdkConstants._997 = JSBI.BigInt((10_000 - bps) / scale);
  sdkConstants._1000 = JSBI.BigInt(10_000 / scale);
}

/** @typedef {{reserve_in: string, reserve_out: string}} Pool */

/**
 * @param {Pool} pool
 * @param {string} amount
 * @param {boolean} forward
 */
function step({ reserve_in, reserve_out }, amount, forward) {
  const { fromRawAmount } = core.CurrencyAmount;
  const pair = new Pair(fromRawAmount(TOKEN_0, reserve_in), fromRawAmount(TOKEN_1, reserve_out));
  const [other] = refusingOn(/Insufficient\w+Error|Division by zero/, () =>
    forward
      ? pair.getOutputAmount(fromRawAmount(TOKEN_0, amount), false)
      : pair.getInputAmount(fromRawAmount(TOKEN_1, amount), false),
  );
  return other.quotient.toString();
}

/** @param {{mode: string, amount: string, pools: Pool[], fee_bps: string}} input */
export function answer({ mode, amount, pools, fee_bps }) {
  // The contract reverts on both, where the SDK has no route or quotes a price for nothing.
  if (pools.length === 0) throw new Refusal("no pools");
  if (amount === "0") throw new Refusal("no amount");
  setFee(Number(fee_bps));
  const forward = mode === "exact_in";
  const amounts = [amount];
  for (const pool of forward ? pools : pools.toReversed()) {
    amounts.push(step(pool, amounts[amounts.length - 1], forward));
  }
  return { amounts: forward ? amounts : amounts.toReversed() };
}
