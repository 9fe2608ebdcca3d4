//! Seeded, valid inputs for every tool, a file each. Amounts take every length
//! at which the real system does not revert.

mod accrued_interest;
pub mod airdrop_proof;
mod auction_price;
mod blob_fee;
mod iban;
mod invoice_totals;
pub mod random;
mod record;
pub mod royalty;
mod rpc_transfer_fees;
mod splitter;
mod swap_route;
mod transaction_fees;
pub mod transfer_fee;
mod v3_position;
mod vault;
mod vesting;

use serde_json::Value;

use self::random::{Amounts, Random};

type Generator = fn(&mut Random) -> Value;
/// Makes a record with this many items. Whatever applies to the whole record is fixed,
/// so that an item costs the same in ten long records as in many short ones.
pub type ListGenerator = fn(&mut Random, usize) -> Value;

#[derive(Clone, Copy)]
pub struct Tool {
    pub name: &'static str,
    pub record: Generator,
    /// The payload key that `claimed` is compared with.
    pub claim_key: Option<&'static str>,
    pub long_record: Option<ListGenerator>,
}

pub const TOOLS: [Tool; 15] = [
    Tool::new("royalty", |random| royalty::record(random, Amounts::EveryLength)),
    Tool::new("transfer-fee", |random| transfer_fee::record(random, Amounts::EveryLength)),
    Tool::new("vault", vault::record).claiming("result"),
    Tool::new("vesting", vesting::record).claiming("releasable"),
    Tool::new("splitter", splitter::record).with_list(splitter::long_record),
    Tool::new(airdrop_proof::NAME, airdrop_proof::record).with_list(airdrop_proof::long_record),
    Tool::new("swap-route", swap_route::record).with_list(swap_route::long_record),
    Tool::new("v3-position", v3_position::record),
    Tool::new("blob-fee", blob_fee::record).claiming("total_fee"),
    Tool::new("auction-price", auction_price::record).claiming("amount"),
    Tool::new("transaction-fees", transaction_fees::record)
        .with_list(transaction_fees::long_record),
    Tool::new("rpc-transfer-fees", rpc_transfer_fees::record),
    Tool::new("accrued-interest", accrued_interest::record).claiming("interest"),
    Tool::new("invoice-totals", invoice_totals::record)
        .claiming("gross_total")
        .with_list(invoice_totals::long_record),
    Tool::new("iban", iban::record),
];

impl Tool {
    const fn new(name: &'static str, record: Generator) -> Self {
        Self { name, record, claim_key: None, long_record: None }
    }

    const fn claiming(mut self, key: &'static str) -> Self {
        self.claim_key = Some(key);
        self
    }

    const fn with_list(mut self, long_record: ListGenerator) -> Self {
        self.long_record = Some(long_record);
        self
    }
}
