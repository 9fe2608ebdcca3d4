// Builds a real Merkle tree and proves its first allocation, for making inputs.

import { StandardMerkleTree } from "@openzeppelin/merkle-tree";
import { LEAF_ENCODING } from "../allocation.js";

/** @param {{allocations: [string, string][]}} input */
export function answer({ allocations }) {
  const tree = StandardMerkleTree.of(allocations, LEAF_ENCODING);
  return { root: tree.root, proof: tree.getProof(0) };
}
