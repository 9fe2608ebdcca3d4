// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.24;

import {PaymentSplitter} from "openzeppelin-contracts-4/finance/PaymentSplitter.sol";

/// PaymentSplitter with a history that is written to its private storage instead of paid.
contract Splitter is PaymentSplitter {
    uint256 private constant TOTAL_RELEASED_SLOT = 1;
    uint256 private constant RELEASED_SLOT = 3;

    constructor(address[] memory accounts, uint256[] memory weights) PaymentSplitter(accounts, weights) {}

    function payouts(uint256 totalReceived, uint256[] calldata paid)
        external
        returns (uint256[] memory due, uint256 dust)
    {
        // The splitter takes its balance, here zero, plus this total as all that it ever received.
        store(TOTAL_RELEASED_SLOT, totalReceived);
        due = new uint256[](paid.length);
        dust = totalReceived;
        for (uint256 i = 0; i < paid.length; i++) {
            address account = payee(i);
            store(uint256(keccak256(abi.encode(account, RELEASED_SLOT))), paid[i]);
            // No reason string, so that a changed storage layout stops the run instead of passing as a refusal.
            require(totalReleased() == totalReceived && released(account) == paid[i]);
            due[i] = releasable(account);
            dust -= due[i] + paid[i];
        }
    }

    function store(uint256 slot, uint256 value) private {
        assembly {
            sstore(slot, value)
        }
    }
}
