//! The ERC-2981 royalty by hand, for valid input in its clean spelling.
//! It computes in 384 bits, which hold any price times any rate.

use std::borrow::Cow;

use anyhow::{Result, anyhow};
use ruint::aliases::U384;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::contenders::{Evaluator, ReceiptWriter};
use crate::receipts::Hash;

pub struct Royalty {
    pub texts: Value,
}

#[derive(Deserialize, Serialize)]
struct Input<'a> {
    sale_price: &'a str,
    royalty_fraction_bps: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    claimed_royalty_amount: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    receiver: Option<&'a str>,
}

#[derive(Serialize)]
struct Payload<'a> {
    overall_determination: Verdict,
    findings: [Finding; 2],
    sale_price: &'a str,
    royalty_fraction_bps: String,
    effective_royalty_pct: String,
    computed_royalty_amount: String,
    claimed_royalty_amount: Option<&'a str>,
    receiver: Option<&'a str>,
    related_tools: &'a Value,
    not_proven: &'a Value,
    scope_note: &'a Value,
}

#[derive(Serialize)]
struct Finding {
    check: &'static str,
    verdict: Verdict,
    detail: Cow<'static, str>,
}

/// From best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "UPPERCASE")]
enum Verdict {
    Consistent,
    Indeterminate,
    Inconsistent,
}

pub fn royalty(sale_price: U384, bps: u64) -> U384 {
    sale_price * U384::from(bps) / U384::from(10_000)
}

impl Evaluator for Royalty {
    fn issue(&mut self, line: &str, writer: &mut ReceiptWriter) -> Result<Hash> {
        let input: Input = serde_json::from_str(line)?;
        let bps = input.royalty_fraction_bps;
        let sale_price =
            U384::from_str_radix(input.sale_price, 10).map_err(|error| anyhow!(error))?;
        let computed = royalty(sale_price, bps).to_string();
        let (range, range_flag) = check_range(bps);
        let (claim, claim_flag) = check_claim(input.claimed_royalty_amount, &computed);
        let percent = format!("{}.{:02}", bps / 100, bps % 100);
        let payload = Payload {
            overall_determination: range.verdict.max(claim.verdict),
            findings: [range, claim],
            sale_price: input.sale_price,
            royalty_fraction_bps: bps.to_string(),
            effective_royalty_pct: format!(
                "{}%",
                percent.trim_end_matches('0').trim_end_matches('.')
            ),
            computed_royalty_amount: computed,
            claimed_royalty_amount: input.claimed_royalty_amount,
            receiver: input.receiver,
            related_tools: &self.texts["related_tools"],
            not_proven: &self.texts["not_proven"],
            scope_note: &self.texts["scope_note"],
        };
        writer.write(&input, &payload, &[range_flag, claim_flag])
    }
}

fn check_range(bps: u64) -> (Finding, &'static str) {
    let (verdict, flag, predicate) = if bps <= 10_000 {
        (
            Verdict::Consistent,
            "ERC2981_BPS_IN_RANGE",
            "is within the 0-10000 (0-100%) range the OpenZeppelin reference ERC2981 implementation enforces.",
        )
    } else {
        (
            Verdict::Inconsistent,
            "ERC2981_BPS_OUT_OF_RANGE",
            "exceeds 10000 (100%) -- the OpenZeppelin reference ERC2981 implementation reverts on this value \
             (\"ERC2981: royalty fee will exceed salePrice\"). The recompute below still reports the raw arithmetic.",
        )
    };
    let detail = format!("royalty_fraction_bps ({bps}) {predicate}").into();
    (Finding { check: "bps_range_validity", verdict, detail }, flag)
}

fn check_claim(claimed: Option<&str>, computed: &str) -> (Finding, &'static str) {
    let (verdict, flag, detail) = match claimed {
        None => (
            Verdict::Indeterminate,
            "ERC2981_NO_CLAIM",
            "No claimed_royalty_amount was supplied to compare against.".into(),
        ),
        Some(claimed) if claimed == computed => (
            Verdict::Consistent,
            "ERC2981_CLAIMED_MATCH",
            "claimed_royalty_amount matches the recomputed value.".into(),
        ),
        Some(claimed) => (
            Verdict::Inconsistent,
            "ERC2981_CLAIMED_MISMATCH",
            format!("claimed_royalty_amount ({claimed}) does NOT match the recomputed value ({computed}).").into(),
        ),
    };
    (Finding { check: "claimed_amount_match", verdict, detail }, flag)
}
