// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.24;

import {ERC20, IERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";
import {ERC4626} from "@openzeppelin/contracts/token/ERC20/extensions/ERC4626.sol";

/// ERC4626 with totals that are set instead of deposited.
contract Vault is ERC4626 {
    uint256 private assets;
    uint256 private supply;
    uint8 private offset;

    constructor() ERC20("", "") ERC4626(IERC20(address(0))) {}

    function setTotals(uint256 assets_, uint256 supply_, uint8 offset_) external {
        (assets, supply, offset) = (assets_, supply_, offset_);
    }

    function totalAssets() public view override returns (uint256) {
        return assets;
    }

    function totalSupply() public view override(ERC20, IERC20) returns (uint256) {
        return supply;
    }

    function _decimalsOffset() internal view override returns (uint8) {
        return offset;
    }
}
