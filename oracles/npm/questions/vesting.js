// OpenZeppelin's VestingWalletCliff.

import { deploy } from "../evm.js";
import { Refusal } from "../refusal.js";
import { compile } from "../solidity.js";

const wallet = compile("Vesting");

/** @param {Record<"total_allocation" | "released" | "start" | "duration" | "cliff" | "at", string>} input */
export async function answer({ total_allocation, released, start, duration, cliff, at }) {
  const call = await deploy(wallet, [total_allocation, released, start, duration, cliff]);
  const [vested] = await call("vestedAmount(uint64)", [at]);
  try {
    const [releasable] = await call("releasable()", [], BigInt(at));
    return { vested, releasable };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    // The vested amount is known, so only taking away what was released can have reverted.
    return { vested, releasable: null };
  }
}
