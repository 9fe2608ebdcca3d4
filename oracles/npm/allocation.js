// The ABI types of an airdrop's leaf: an account and an amount.

export const LEAF_ENCODING = ["address", "uint256"];
