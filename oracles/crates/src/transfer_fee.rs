//! Token-2022's fee, its inverse and its choice of schedule, from spl-token-2022-interface.

use serde_json::{Value, json};
use spl_token_2022_interface::extension::transfer_fee::{TransferFee, TransferFeeConfig};

use crate::Fallible;
use crate::field::integer;

pub fn answer(input: &Value) -> Fallible<Value> {
    let config = TransferFeeConfig {
        older_transfer_fee: schedule(&input["older_transfer_fee"])?,
        newer_transfer_fee: schedule(&input["newer_transfer_fee"])?,
        ..TransferFeeConfig::default()
    };
    let epoch = integer(input, "execution_epoch")?;
    let verifier_epoch =
        input.get("verifier_epoch").map(|_| integer(input, "verifier_epoch")).transpose()?;
    let amount = integer(input, "amount")?;
    let in_force = config.get_epoch_fee(epoch);
    let net = in_force.calculate_post_fee_amount(amount).ok_or("no net amount")?;
    Ok(json!({
        "schedule": schedule_name(&config, epoch),
        "verifier_schedule": verifier_epoch.map(|epoch| schedule_name(&config, epoch)),
        "fee": in_force.calculate_fee(amount).ok_or("no fee")?.to_string(),
        "net": net.to_string(),
        "min_pre_fee_for_net": in_force.calculate_pre_fee_amount(net).ok_or("no inverse")?.to_string(),
    }))
}

fn schedule(record: &Value) -> Fallible<TransferFee> {
    Ok(TransferFee {
        epoch: integer(record, "epoch")?.into(),
        maximum_fee: integer(record, "maximum_fee")?.into(),
        transfer_fee_basis_points: u16::try_from(integer(record, "transfer_fee_basis_points")?)?
            .into(),
    })
}

/// Compares addresses, because the two schedules may hold equal values.
fn schedule_name(config: &TransferFeeConfig, epoch: u64) -> &'static str {
    if std::ptr::eq(config.get_epoch_fee(epoch), &config.newer_transfer_fee) {
        "newer"
    } else {
        "older"
    }
}
