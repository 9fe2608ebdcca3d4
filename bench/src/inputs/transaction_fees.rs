//! Inputs for `transaction-fees`. Destinations repeat, some transfers are to oneself,
//! and the amounts add up to less than 64 bits, as they must within one mint.

use std::collections::BTreeMap;

use serde_json::Value;

use super::random::Random;
use super::record::Record;
use super::transfer_fee::{Mint, any_rate};
use crate::contenders::by_hand::transfer_fee::Rate;

const BASE58: &str = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";

struct Transaction {
    mint: Mint,
    transfers: usize,
    largest_amount: u64,
    reverts: bool,
    has_credits: bool,
}

pub fn record(random: &mut Random) -> Value {
    let transfers = random.short_list_length();
    let transaction = Transaction {
        mint: Mint::new(random, |random| any_rate(random, u64::MAX)),
        transfers,
        largest_amount: u64::MAX / transfers as u64,
        reverts: random.one_in(10),
        has_credits: random.one_in(2),
    };
    transaction.record(random)
}

pub fn long_record(random: &mut Random, transfers: usize) -> Value {
    let mint = Mint::new(random, |_| Rate { bps: 300, maximum_fee: 5_000_000_000 });
    Transaction {
        mint,
        transfers,
        largest_amount: 999_999_999_999,
        reverts: false,
        has_credits: true,
    }
    .record(random)
}

impl Transaction {
    fn record(&self, random: &mut Random) -> Value {
        let accounts: Vec<_> = (0..self.transfers / 2 + 1).map(|_| account(random)).collect();
        let mut received = BTreeMap::<String, u64>::new();
        let mut transfers = Vec::new();
        for index in 0..self.transfers {
            let destination = random.pick(&accounts);
            let source = if random.one_in(20) { destination.clone() } else { account(random) };
            let amount = random.amount_u64(self.largest_amount);
            let fee = self.mint.fee(amount);
            let declared_fee = if self.reverts && index == 0 {
                Some(fee ^ 1)
            } else {
                random.half_the_time(|_| fee)
            };
            transfers.push(
                Record::default()
                    .text("source", &source)
                    .text("destination", &destination)
                    .text("amount", amount)
                    .optional("declared_fee", declared_fee),
            );
            if source != destination {
                *received.entry(destination).or_default() += amount - fee;
            }
        }
        let record = self.mint.record().json("transfers", transfers);
        if !self.has_credits || received.is_empty() {
            return record.into();
        }
        let credit = |(account, amount): (String, u64)| {
            Record::default()
                .text("account", account)
                .text("amount", amount ^ u64::from(random.one_in(10)))
        };
        record.json("credits", received.into_iter().map(credit).collect::<Value>()).into()
    }
}

pub(super) fn account(random: &mut Random) -> String {
    random.characters(BASE58, 44)
}
