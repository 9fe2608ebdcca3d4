// OpenZeppelin's ERC4626.

import { deploy } from "../evm.js";
import { compile } from "../solidity.js";

const PREVIEWS = {
  deposit: "previewDeposit",
  mint: "previewMint",
  withdraw: "previewWithdraw",
  redeem: "previewRedeem",
};
const call = await deploy(compile("Vault"));

/**
 * @param {Record<"total_assets" | "total_supply" | "decimals_offset" | "amount", string>
 *   & {operation: keyof PREVIEWS}} input
 */
export async function answer(input) {
  await call("setTotals", [input.total_assets, input.total_supply, input.decimals_offset]);
  const [result] = await call(PREVIEWS[input.operation], [input.amount]);
  return { result };
}
