// Loads Uniswap's SDKs as CommonJS, since Node cannot import their ES builds, and gives them two tokens to trade.

import { createRequire } from "node:module";

export const load = createRequire(import.meta.url);

/** @type {typeof import("@uniswap/sdk-core")} */
export const core = load("@uniswap/sdk-core");

export const [TOKEN_0, TOKEN_1] = ["1", "2"].map((digit) => new core.Token(1, `0x${digit.repeat(40)}`, 18));
