// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.24;

import {VestingWallet} from "@openzeppelin/contracts/finance/VestingWallet.sol";
import {VestingWalletCliff} from "@openzeppelin/contracts/finance/VestingWalletCliff.sol";

/// VestingWalletCliff with an allocation and past releases that are set instead of paid.
contract Vesting is VestingWalletCliff {
    uint256 private immutable allocation;
    uint256 private immutable alreadyReleased;

    constructor(uint256 allocation_, uint256 released_, uint64 start_, uint64 duration_, uint64 cliff_)
        VestingWallet(address(1), start_, duration_)
        VestingWalletCliff(cliff_)
    {
        allocation = allocation_;
        alreadyReleased = released_;
    }

    function released() public view override returns (uint256) {
        return alreadyReleased;
    }

    function vestedAmount(uint64 timestamp) public view override returns (uint256) {
        return _vestingSchedule(allocation, timestamp);
    }
}
