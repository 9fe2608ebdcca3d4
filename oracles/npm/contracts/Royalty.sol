// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.24;

import {ERC2981} from "@openzeppelin/contracts/token/common/ERC2981.sol";

/// ERC2981 with the rate chosen for each call.
contract Royalty is ERC2981 {
    function royalty(uint256 salePrice, uint96 bps) external returns (uint256 amount) {
        _setDefaultRoyalty(address(this), bps);
        (, amount) = royaltyInfo(0, salePrice);
    }
}
