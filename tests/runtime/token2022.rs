//! `transfer-fee` against the program's own crate.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rulemint::tools::transfer_fee::{self, FeeSchedule, Input, Instruction, Schedule};
use spl_token_2022_interface::extension::transfer_fee::{TransferFee, TransferFeeConfig};

fn amount(random: &mut ChaCha8Rng) -> u64 {
    match random.random_range(0..10) {
        0 => random.random_range(0..3),
        1 => u64::MAX - random.random_range(0..3),
        _ => random.random::<u64>() >> random.random_range(0..64),
    }
}

fn schedule(random: &mut ChaCha8Rng) -> FeeSchedule {
    let edge = [0, 1, 9_999, 10_000].get(random.random_range(0..12)).copied();
    let transfer_fee_basis_points = edge.unwrap_or_else(|| random.random_range(0..=10_000));
    FeeSchedule {
        epoch: random.random_range(0..8),
        maximum_fee: amount(random),
        transfer_fee_basis_points,
    }
}

fn theirs(schedule: FeeSchedule) -> TransferFee {
    TransferFee {
        epoch: schedule.epoch.into(),
        maximum_fee: schedule.maximum_fee.into(),
        transfer_fee_basis_points: u16::try_from(schedule.transfer_fee_basis_points)
            .unwrap()
            .into(),
    }
}

#[test]
fn the_fee_its_inverse_and_the_epoch_pick_agree_on_100_000_inputs() {
    let mut random = ChaCha8Rng::seed_from_u64(2022);
    for _ in 0..100_000 {
        let (older, newer) = (schedule(&mut random), schedule(&mut random));
        let input = Input {
            older_transfer_fee: older,
            newer_transfer_fee: newer,
            execution_epoch: older.epoch.min(newer.epoch) + random.random_range(0..6),
            amount: amount(&mut random),
            instruction: Instruction::TransferChecked,
            declared_fee: None,
            credited_amount: 0,
            verifier_epoch: None,
            required_amount: None,
        };
        let mint = TransferFeeConfig {
            older_transfer_fee: theirs(older),
            newer_transfer_fee: theirs(newer),
            ..Default::default()
        };
        let (ours, picked) =
            (transfer_fee::evaluate(&input).unwrap(), mint.get_epoch_fee(input.execution_epoch));
        assert_eq!(
            ours.schedule == Schedule::Newer,
            std::ptr::eq(picked, &mint.newer_transfer_fee),
            "{input:?}"
        );
        assert_eq!(Some(ours.fee), picked.calculate_fee(input.amount), "{input:?}");
        assert_eq!(Some(ours.net), picked.calculate_post_fee_amount(input.amount), "{input:?}");
        assert_eq!(
            Some(ours.min_pre_fee_for_net),
            picked.calculate_pre_fee_amount(ours.net).map(u128::from),
            "{input:?}"
        );
    }
}
