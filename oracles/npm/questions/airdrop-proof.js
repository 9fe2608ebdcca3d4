// @openzeppelin/merkle-tree.

import { StandardMerkleTree } from "@openzeppelin/merkle-tree";
import { processProof } from "@openzeppelin/merkle-tree/dist/core.js";
import { standardLeafHash } from "@openzeppelin/merkle-tree/dist/hashes.js";
import { checksummed } from "../address.js";
import { LEAF_ENCODING } from "../allocation.js";
import { refusingOn } from "../refusal.js";

/** @param {{root: string, account: string, amount: string, proof: string[]}} input */
export function answer({ root, account, amount, proof }) {
  const leaf = [checksummed(account), amount];
  const leafHash = standardLeafHash(LEAF_ENCODING, leaf);
  return {
    computed_root: refusingOn(/Merkle tree nodes must be .* length 32/, () => processProof(leafHash, proof)),
    verified: StandardMerkleTree.verify(root, LEAF_ENCODING, leaf, proof),
  };
}
