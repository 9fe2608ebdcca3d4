// Seaport's own Solidity, which @opensea/seaport-js ships, decides what reverts. The SDK must agree on the rest.

import { strictEqual } from "node:assert";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { getPresentItemAmount } from "@opensea/seaport-js/lib/utils/item.js";
import { deploy } from "../evm.js";
import { compile } from "../solidity.js";

/** The sources are inside the package's build record, under names like npm/seaport-core@1.6.6/src/lib/X.sol. */
function seaportSources() {
  const folder = join(import.meta.dirname, "../node_modules/@opensea/seaport-js/src/artifacts/build-info");
  const [record] = readdirSync(folder).filter((name) => !name.endsWith(".output.json"));
  /** @type {Record<string, {content: string}>} */
  const sources = JSON.parse(readFileSync(join(folder, record), "utf8")).input.sources;
  return Object.fromEntries(
    Object.entries(sources).map(([name, { content }]) => [name.replace(/^npm\/([^@/]+)@[^/]+/, "$1"), content]),
  );
}

const sources = seaportSources();
const call = await deploy(compile("Auction", (path) => sources[path]));

/**
 * @typedef {Record<"start_amount" | "end_amount" | "start_time" | "end_time" | "at" | "side"
 *   | "numerator" | "denominator", string>} Item
 */

/**
 * @param {Item} item
 * @param {boolean} isConsiderationItem
 */
function sdkAmount(item, isConsiderationItem) {
  const [startAmount, endAmount] = [item.start_amount, item.end_amount].map(
    (amount) => `${(BigInt(amount) * BigInt(item.numerator)) / BigInt(item.denominator)}`,
  );
  // The SDK declares its times as numbers, which would round a u64, but computes just as well with bigints.
  const [now, buffer] = /** @type {number[]} */ (/** @type {unknown} */ ([BigInt(item.at), 0n]));
  const timeBasedItemParams = {
    isConsiderationItem,
    currentBlockTimestamp: now,
    ascendingAmountTimestampBuffer: buffer,
    startTime: item.start_time,
    endTime: item.end_time,
  };
  return getPresentItemAmount({ startAmount, endAmount, timeBasedItemParams });
}

/** @param {Item} item */
export async function answer(item) {
  const isConsideration = item.side === "consideration";
  const amounts = [item.start_amount, item.end_amount];
  const times = [item.start_time, item.end_time];
  const fraction = [item.numerator, item.denominator];
  const [amount] = await call("amount", [amounts, times, fraction, isConsideration], BigInt(item.at));
  strictEqual(sdkAmount(item, isConsideration), amount, `the SDK and the contract differ on ${JSON.stringify(item)}`);
  return { amount };
}
