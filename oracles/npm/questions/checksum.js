// Spells an address in EIP-55's mixed case, for making inputs.

import { checksummed } from "../address.js";

/** @param {{account: string}} input */
export function answer({ account }) {
  return { account: checksummed(account) };
}
