// OpenZeppelin's ERC2981.

import { deploy } from "../evm.js";
import { Refusal } from "../refusal.js";
import { compile } from "../solidity.js";

const WHOLE_PRICE_BPS = 10_000n;
const call = await deploy(compile("Royalty"));

/** @param {{sale_price: string, royalty_fraction_bps: string | number}} input */
export async function answer(input) {
  const price = BigInt(input.sale_price);
  const bps = BigInt(input.royalty_fraction_bps);
  try {
    const [royalty] = await call("royalty", [price, bps]);
    return { royalty, rate_accepted: true };
  } catch (error) {
    if (!(error instanceof Refusal && error.message === "ERC2981InvalidDefaultRoyalty")) throw error;
  }
  // The contract holds no rate above 100%. Whole multiples of the price need no rounding, so it gets the rest.
  const [rest] = await call("royalty", [price, bps % WHOLE_PRICE_BPS]);
  return { royalty: price * (bps / WHOLE_PRICE_BPS) + rest, rate_accepted: false };
}
