//! Inputs for `rpc-transfer-fees`: one payer and a few transfers, with only the parts of the RPC's
//! responses that the tool reads. One balance in ten is wrong.

use serde_json::{Value, json};

use super::random::Random;
use super::transaction_fees::account;
use super::transfer_fee::any_rate;

const TOKEN_2022: &str = "TokenzQdBNbLqP5VEhdkAS6EPFLC1PHnBqCXEpPxuEb";
const LARGEST: u64 = 1 << 53;

pub fn record(random: &mut Random) -> Value {
    let (mint, rate) = (account(random), any_rate(random, LARGEST - 1));
    let accounts: Vec<_> = (0..random.count(2..=4)).map(|_| account(random)).collect();
    let amounts: Vec<_> = accounts[1..].iter().map(|_| random.amount_u64(LARGEST)).collect();
    let balance = |index: usize, amount: u64| json!({"accountIndex": index, "mint": mint, "uiTokenAmount": {"amount": amount.to_string()}});
    let credited =
        amounts.iter().map(|amount| (amount - rate.fee(*amount)) ^ u64::from(random.one_in(10)));
    let after: Value = credited.zip(1..).map(|(amount, index)| balance(index, amount)).collect();
    let instructions = accounts[1..].iter().zip(&amounts).map(|(destination, amount)| {
        let info = json!({"source": accounts[0], "destination": destination, "mint": mint, "tokenAmount": {"amount": amount.to_string()}});
        json!({"programId": TOKEN_2022, "parsed": {"type": "transferChecked", "info": info}})
    });
    let schedule =
        json!({"epoch": 0, "maximumFee": rate.maximum_fee, "transferFeeBasisPoints": rate.bps});
    let config = json!({"extension": "transferFeeConfig", "state": {"olderTransferFee": schedule, "newerTransferFee": schedule}});
    let keys: Value = accounts.iter().map(|key| json!({"pubkey": key})).collect();
    json!({
        "mint_address": mint,
        "epoch": random.within(0..=1000).to_string(),
        "mint": {"data": {"parsed": {"info": {"extensions": [config]}}}},
        "transaction": {
            "meta": {"innerInstructions": [], "preTokenBalances": [balance(0, amounts.iter().sum())], "postTokenBalances": after},
            "transaction": {"message": {"accountKeys": keys, "instructions": Value::from_iter(instructions)}},
        },
    })
}
