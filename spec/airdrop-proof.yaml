# yaml-language-server: $schema=../generated/spec.schema.json

id: airdrop-proof
version: 1.0.0
summary: Checks that an allocation is in a Merkle root, as OpenZeppelin's standard tree builds it.

inputs:
  root: {type: bytes32, doc: The root that was published.}
  account: {type: address, doc: Who claims. In mixed case it must have a valid EIP-55 checksum.}
  amount: {type: u256, doc: The allocation in the token's smallest unit.}
  proof: {type: list of bytes32, doc: The siblings from the leaf upward.}

values:
  leaf:
    doc: The double hash of the account and the amount, each as an ABI word.
    source: OpenZeppelin merkle-tree, StandardMerkleTree
    is: keccak256(keccak256(concat(to_bytes(to_integer(account), 32), to_bytes(amount, 32))))
  computed_root:
    doc: Where the proof leads. Each pair is hashed lower first.
    source: OpenZeppelin Contracts 5, MerkleProof.processProof
    start: {node: leaf}
    for: sibling in proof
    next:
      node: keccak256(concat(min(node, sibling), max(node, sibling)))
    is: node

checks:
  inclusion:
    - when: computed_root == root
      verdict: pass
      message: The proof leads to the root, so the allocation is in the tree.
    - verdict: fail
      message: The proof leads to another root, so it does not show this allocation.

not_proven:
  - That the root is the one in the distributor contract. Nothing is read from the chain.
  - That the allocation is still unclaimed, or that the contract can pay it.
  - On a fail, that the allocation is not in the tree. Another proof may show it.

output: [computed_root]

example:
  root: "0xd4dee0beab2d53f2cc83e567171bd2820e49898130a22622b10ead383e90bd77"
  account: "0x1111111111111111111111111111111111111111"
  amount: "5000000000000000000"
  proof: ["0xb92c48e9d7abe27fd8dfd6b5dfdbfb1c9a463f80c712b66f3a5180a090cccafc"]
