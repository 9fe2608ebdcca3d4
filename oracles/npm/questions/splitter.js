// OpenZeppelin's PaymentSplitter.

import { checksummed } from "../address.js";
import { deploy } from "../evm.js";
import { compile } from "../solidity.js";

const splitter = compile("Splitter");

/** @param {{total_received: string, payees: Record<"account" | "shares" | "released", string>[]}} input */
export async function answer({ total_received, payees }) {
  const accounts = payees.map(({ account }) => checksummed(account));
  const call = await deploy(splitter, [accounts, payees.map(({ shares }) => shares)]);
  const [due, dust] = await call("payouts", [total_received, payees.map(({ released }) => released)]);
  return { payouts: accounts.map((account, index) => ({ account: account.toLowerCase(), due: due[index] })), dust };
}
