// Compiles a contract of contracts/ with solc.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Interface } from "ethers";
import solc from "solc";

/** @typedef {{abi: Interface, bytecode: string}} Compiled */

/** @param {string[]} path */
function read(...path) {
  return readFileSync(join(import.meta.dirname, ...path), "utf8");
}

/**
 * @param {string} name of both the file and the contract
 * @param {(path: string) => string} readImport
 * @returns {Compiled}
 */
export function compile(name, readImport = (path) => read("node_modules", path)) {
  const file = `${name}.sol`;
  const request = {
    language: "Solidity",
    sources: { [file]: { content: read("contracts", file) } },
    settings: {
      evmVersion: "cancun",
      optimizer: { enabled: true },
      outputSelection: { [file]: { [name]: ["abi", "evm.bytecode.object"] } },
    },
  };
  const callbacks = { import: (/** @type {string} */ path) => ({ contents: readImport(path) }) };
  const output = JSON.parse(solc.compile(JSON.stringify(request), callbacks));
  /** @type {{severity: string, formattedMessage: string}[]} */
  const diagnostics = output.errors ?? [];
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  if (errors.length > 0) throw new Error(errors.map(({ formattedMessage }) => formattedMessage).join("\n"));
  const { abi, evm } = output.contracts[file][name];
  return { abi: new Interface(abi), bytecode: `0x${evm.bytecode.object}` };
}
