// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.24;

import {AmountDeriver} from "seaport-core/src/lib/AmountDeriver.sol";
import {Verifiers} from "seaport-core/src/lib/Verifiers.sol";

/// The one thing that Seaport's constructor asks of a conduit controller.
contract NoConduits {
    function getConduitCodeHashes() external pure returns (bytes32, bytes32) {}
}

/// Seaport's time check and amount, without an order around them.
contract Auction is AmountDeriver, Verifiers {
    constructor() Verifiers(address(new NoConduits())) {}

    function amount(uint256[2] memory amounts, uint256[2] memory times, uint120[2] memory fraction, bool roundUp)
        external
        view
        returns (uint256)
    {
        _verifyTime(times[0], times[1], true);
        // Seaport makes this check in the middle of validating a signed order, where it cannot be called alone.
        if (fraction[0] == 0 || fraction[0] > fraction[1]) revert BadFraction();
        return _applyFraction(amounts[0], amounts[1], fraction[0], fraction[1], times[0], times[1], roundUp);
    }
}
