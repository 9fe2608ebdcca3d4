//! The two tools on which the contenders are compared, with each one's rules
//! in every engine's language.

use serde_json::Value;

use super::{Evaluator, by_hand};
use crate::inputs::random::{Amounts, Random};
use crate::inputs::{royalty, transfer_fee};

pub struct FoundingTool {
    pub name: &'static str,
    pub record: fn(&mut Random, Amounts) -> Value,
    pub most_times_the_floor: f64,
    pub(super) id: &'static str,
    pub(super) mandate_type: &'static str,
    /// Payload paths whose values come from the fixtures; the rules see them under `texts`.
    pub(super) constant_texts: &'static [&'static str],
    pub(super) by_hand: fn(Value) -> Box<dyn Evaluator>,
    pub(super) zen: &'static str,
    pub(super) rego: &'static str,
    pub(super) json_logic: &'static str,
}

pub const TOOLS: [FoundingTool; 2] = [
    FoundingTool {
        name: "royalty",
        record: royalty::record,
        most_times_the_floor: 1.0,
        id: "art-608-erc2981-royalty-calculator",
        mandate_type: "payment_policy",
        constant_texts: &["related_tools", "not_proven", "scope_note"],
        by_hand: |texts| Box::new(by_hand::royalty::Royalty { texts }),
        zen: include_str!("../../rules/royalty.zen"),
        rego: include_str!("../../rules/royalty.rego"),
        json_logic: include_str!("../../rules/royalty.logic.json"),
    },
    FoundingTool {
        name: "transfer-fee",
        record: transfer_fee::record,
        most_times_the_floor: 1.3,
        id: "art-715-token2022-transfer-fee-reconciler",
        mandate_type: "settlement_mandate",
        constant_texts: &["note", "consumer_view/note"],
        by_hand: |texts| Box::new(by_hand::transfer_fee::TransferFee { texts }),
        zen: include_str!("../../rules/transfer-fee.zen"),
        rego: include_str!("../../rules/transfer-fee.rego"),
        json_logic: include_str!("../../rules/transfer-fee.logic.json"),
    },
];
