//! Inputs for `transfer-fee`: both schedules and instructions, rates of 0% and 100%, capped fees,
//! credits and declared fees right and wrong, and each optional input half the time.

use ruint::aliases::U256;
use serde_json::Value;

use super::random::{Amounts, Random};
use super::record::Record;
use crate::contenders::by_hand::transfer_fee::{ALL_BPS, Rate};

/// A mint's two fee schedules, and an epoch at which one of them is in force.
pub(super) struct Mint {
    older: Schedule,
    newer: Schedule,
    execution_epoch: u64,
}

struct Schedule {
    epoch: u64,
    rate: Rate,
}

impl Mint {
    pub fn new(random: &mut Random, mut rate: impl FnMut(&mut Random) -> Rate) -> Self {
        let older = Schedule { epoch: random.within(0..=900), rate: rate(random) };
        let newer = Schedule { epoch: older.epoch + random.within(0..=100), rate: rate(random) };
        let mut mint = Self { older, newer, execution_epoch: 0 };
        mint.execution_epoch = mint.epoch_in_force(random);
        mint
    }

    fn epoch_in_force(&self, random: &mut Random) -> u64 {
        random.within(self.older.epoch..=2 * self.newer.epoch - self.older.epoch)
    }

    pub fn fee(&self, amount: u64) -> u64 {
        let schedule =
            if self.execution_epoch >= self.newer.epoch { &self.newer } else { &self.older };
        schedule.rate.fee(amount)
    }

    pub fn record(&self) -> Record {
        Record::default()
            .json("older_transfer_fee", self.older.record())
            .json("newer_transfer_fee", self.newer.record())
            .text("execution_epoch", self.execution_epoch)
    }
}

impl Schedule {
    fn record(&self) -> Record {
        Record::default()
            .text("epoch", self.epoch)
            .text("maximum_fee", self.rate.maximum_fee)
            .text("transfer_fee_basis_points", self.rate.bps)
    }
}

pub(super) fn any_rate(random: &mut Random, largest_fee: u64) -> Rate {
    let bps = match random.within(1..=20) {
        1 => 0,
        2 => ALL_BPS,
        3..=8 => random.within(1..=ALL_BPS),
        _ => random.within(1..=1_000),
    };
    Rate { bps, maximum_fee: random.amount_u64(largest_fee) }
}

pub fn record(random: &mut Random, amounts: Amounts) -> Value {
    let largest = amounts.largest(U256::from(u64::MAX)).to();
    let mint = Mint::new(random, |random| any_rate(random, largest));
    let amount = random.amount_u64(largest);
    let fee = mint.fee(amount);
    let net = amount - fee;
    let with_fee = random.one_in(2);
    // Now and then a fee is declared where the instruction has no use for it.
    let declares = with_fee || random.one_in(10);
    mint.record()
        .text("amount", amount)
        .text("instruction", if with_fee { "TransferCheckedWithFee" } else { "TransferChecked" })
        .optional("declared_fee", declares.then(|| random.pick(&[fee, fee, fee ^ 1])))
        .text("credited_amount", random.pick(&[net, net, amount, net.saturating_sub(fee.max(1))]))
        .optional("verifier_epoch", random.half_the_time(|random| mint.epoch_in_force(random)))
        .optional(
            "required_amount",
            random.half_the_time(|random| random.pick(&[amount, net, amount.saturating_add(1)])),
        )
        .into()
}
