// Deploys and calls compiled contracts in an in-process EVM. A revert becomes a refusal.

import { createEVM, EVMError } from "@ethereumjs/evm";
import { createZeroAddress } from "@ethereumjs/util";
import { concat, getBytes } from "ethers";
import { Refusal } from "./refusal.js";

const GAS_LIMIT = 30_000_000n;

/** @param {bigint} timestamp */
function blockAt(timestamp) {
  const header = {
    number: 0n,
    coinbase: createZeroAddress(),
    timestamp,
    difficulty: 0n,
    prevRandao: new Uint8Array(32),
    gasLimit: GAS_LIMIT,
    getBlobGasPrice: () => undefined,
  };
  return { header };
}

/**
 * Deploys a contract on a chain of its own, and returns the means to call it.
 * @param {import("./solidity.js").Compiled} contract
 * @param {unknown[]} constructorArguments
 */
export async function deploy({ abi, bytecode }, constructorArguments = []) {
  const evm = await createEVM();

  /** @param {import("@ethereumjs/evm").EVMRunCallOpts} message */
  async function send(message) {
    const result = await evm.runCall({ ...message, gasLimit: GAS_LIMIT });
    const { exceptionError, returnValue } = result.execResult;
    if (exceptionError === undefined) return result;
    const revert = exceptionError.error === EVMError.errorMessages.REVERT ? abi.parseError(returnValue) : null;
    if (revert === null) throw new Error(`the contract failed without a reason: ${exceptionError.error}`);
    throw new Refusal(["Error", "Panic"].includes(revert.name) ? `${revert.name}(${revert.args})` : revert.name);
  }

  const creation = getBytes(concat([bytecode, abi.encodeDeploy(constructorArguments)]));
  const { createdAddress } = await send({ data: creation });

  /**
   * @param {string} method
   * @param {unknown[]} methodArguments
   * @param {bigint} timestamp
   */
  return async function call(method, methodArguments, timestamp = 0n) {
    const data = getBytes(abi.encodeFunctionData(method, methodArguments));
    const { execResult } = await send({ to: createdAddress, data, block: blockAt(timestamp) });
    return abi.decodeFunctionResult(method, execResult.returnValue);
  };
}
