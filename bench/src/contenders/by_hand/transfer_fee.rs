//! The Token-2022 transfer fee by hand, for valid input in its clean spelling.
//! Amounts are 64 bits and products 128.

use std::cmp::Ordering;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::contenders::{Evaluator, ReceiptWriter};
use crate::receipts::Hash;

pub const ALL_BPS: u64 = 10_000;

pub struct TransferFee {
    pub texts: Value,
}

#[derive(Clone, Copy)]
pub struct Rate {
    pub bps: u64,
    pub maximum_fee: u64,
}

impl Rate {
    pub fn fee(self, amount: u64) -> u64 {
        let uncapped = (u128::from(amount) * u128::from(self.bps)).div_ceil(ALL_BPS.into());
        uncapped.min(self.maximum_fee.into()) as u64
    }

    pub fn smallest_amount_with_net(self, net: u64) -> u128 {
        let capped = u128::from(net) + u128::from(self.maximum_fee);
        match (net, ALL_BPS - self.bps) {
            (0, _) => 0,
            (_, 0) => capped,
            (_, kept_bps) => {
                (u128::from(net) * u128::from(ALL_BPS)).div_ceil(kept_bps.into()).min(capped)
            }
        }
    }
}

#[derive(Deserialize, Serialize)]
struct Schedule<'a> {
    epoch: &'a str,
    maximum_fee: &'a str,
    transfer_fee_basis_points: &'a str,
}

#[derive(Deserialize, Serialize)]
struct Input<'a> {
    older_transfer_fee: Schedule<'a>,
    newer_transfer_fee: Schedule<'a>,
    execution_epoch: &'a str,
    amount: &'a str,
    instruction: &'a str,
    credited_amount: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    declared_fee: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    verifier_epoch: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    required_amount: Option<&'a str>,
}

#[derive(Serialize)]
struct Payload<'a> {
    schedule: &'static str,
    fee: &'a str,
    net: String,
    withheld_added: &'a str,
    fee_mismatch: Option<&'static str>,
    declared_fee: Option<&'a str>,
    min_pre_fee_for_net: String,
    reconciliation: &'static str,
    credited_amount: &'a str,
    credited_minus_net: String,
    epoch_race: Option<&'static str>,
    execution_epoch: &'a str,
    verifier_epoch: Option<&'a str>,
    consumer_view: Option<ConsumerView<'a>>,
    note: &'a Value,
}

#[derive(Serialize)]
struct ConsumerView<'a> {
    required_amount: &'a str,
    x402_static_path_accept: bool,
    x402_balance_delta_path_accept: bool,
    consumer_path_divergence: bool,
    note: &'a Value,
}

impl TransferFee {
    fn consumer_view<'a>(
        &'a self,
        required_amount: &'a str,
        amount: u64,
        net: u64,
    ) -> Result<ConsumerView<'a>> {
        let required: u64 = required_amount.parse()?;
        let (static_accepts, delta_accepts) = (amount == required, net >= required);
        Ok(ConsumerView {
            required_amount,
            x402_static_path_accept: static_accepts,
            x402_balance_delta_path_accept: delta_accepts,
            consumer_path_divergence: static_accepts != delta_accepts,
            note: &self.texts["consumer_view_note"],
        })
    }
}

impl Evaluator for TransferFee {
    fn issue(&mut self, line: &str, writer: &mut ReceiptWriter) -> Result<Hash> {
        let input: Input = serde_json::from_str(line)?;
        let newer_from: u64 = input.newer_transfer_fee.epoch.parse()?;
        let picks_newer = |epoch: &str| epoch.parse().map(|epoch: u64| epoch >= newer_from);
        let is_newer = picks_newer(input.execution_epoch)?;
        let races = input.verifier_epoch.map(picks_newer).transpose()? == Some(!is_newer);
        let (schedule_name, schedule) = if is_newer {
            ("newer", &input.newer_transfer_fee)
        } else {
            ("older", &input.older_transfer_fee)
        };
        let rate = Rate {
            bps: schedule.transfer_fee_basis_points.parse()?,
            maximum_fee: schedule.maximum_fee.parse()?,
        };

        let amount = input.amount.parse()?;
        let fee = rate.fee(amount);
        let net = amount - fee;
        let fee = fee.to_string();
        let credited_minus_net = input.credited_amount.parse::<i128>()? - i128::from(net);
        let declared_fee =
            input.declared_fee.filter(|_| input.instruction == "TransferCheckedWithFee");
        let payload = Payload {
            schedule: schedule_name,
            fee: &fee,
            net: net.to_string(),
            withheld_added: &fee,
            fee_mismatch: declared_fee.filter(|declared| *declared != fee).and(Some("FeeMismatch")),
            declared_fee,
            min_pre_fee_for_net: rate.smallest_amount_with_net(net).to_string(),
            reconciliation: match credited_minus_net.cmp(&0) {
                Ordering::Less => "UNDER_CREDITED",
                Ordering::Equal => "MATCH",
                Ordering::Greater => "OVER_CREDITED",
            },
            credited_amount: input.credited_amount,
            credited_minus_net: credited_minus_net.to_string(),
            epoch_race: races.then_some("EPOCH_SCHEDULE_DIVERGENCE"),
            execution_epoch: input.execution_epoch,
            verifier_epoch: input.verifier_epoch,
            consumer_view: input
                .required_amount
                .map(|required| self.consumer_view(required, amount, net))
                .transpose()?,
            note: &self.texts["note"],
        };
        let diverging_view =
            payload.consumer_view.as_ref().filter(|view| view.consumer_path_divergence);
        let flags = [
            payload.epoch_race,
            payload.fee_mismatch.and(Some("FEE_MISMATCH")),
            diverging_view.and(Some("CONSUMER_PATH_DIVERGENCE")),
        ];
        writer.write(&input, &payload, &flags.into_iter().flatten().collect::<Vec<_>>())
    }
}
