// EIP-55, as ethers applies it.

import { getAddress } from "ethers";
import { refusingOn } from "./refusal.js";

/**
 * Refuses a mixed-case address whose checksum is wrong.
 * @param {string} address
 */
export function checksummed(address) {
  return refusingOn(/bad address checksum|invalid address/, () => getAddress(address));
}
