//! The typed API against careful hand-written functions, which check the same things and give the
//! same values.

use std::hint::black_box;

use anyhow::{Context, Result, ensure};
use rulemint::tools::transfer_fee::{
    self, FeeSchedule, Input, Instruction, Reconciliation, Schedule, Verdict,
};
use serde_json::Value;

use crate::contenders::by_hand::transfer_fee::{ALL_BPS, Rate};
use crate::inputs::random::Amounts;
use crate::setup::Setup;
use crate::table::{Table, met_or_missed, ratio};
use crate::timing::{Job, best_nanoseconds, time};

const MOST_TIMES_BY_HAND: f64 = 1.2;

#[derive(PartialEq)]
struct Figures {
    verdict: Verdict,
    schedule: Schedule,
    terms: FeeSchedule,
    fee: u64,
    net: u64,
    min_pre_fee_for_net: u128,
    credited_minus_net: i128,
    reconciliation: Reconciliation,
    paths_diverge: Option<bool>,
    /// The credit, the declaration, the schedule and the requirement.
    checks: [Option<Verdict>; 4],
}

pub fn run(setup: &Setup) -> Result<()> {
    let mut random = setup.random();
    let records = (0..setup.records)
        .map(|_| crate::inputs::transfer_fee::record(&mut random, Amounts::EveryLength));
    let inputs = records
        .map(|record| typed(&record))
        .collect::<Option<Vec<_>>>()
        .context("an input is not typed")?;
    ensure!(
        inputs.iter().all(|input| by_hand(input).ok() == generated(input)),
        "the two give different results"
    );

    let best = best_nanoseconds(
        vec![job(&inputs, by_hand), job(&inputs, transfer_fee::evaluate)],
        setup.records,
    )?;
    let target = format!("at most {MOST_TIMES_BY_HAND}");
    let table = Table::start(
        "Typed evaluation",
        &["tool", "by hand, ns", "generated, ns", "times by hand", &target],
    );
    let result = met_or_missed(best[1] / best[0] <= MOST_TIMES_BY_HAND).to_owned();
    table.row(
        "`transfer-fee`",
        vec![format!("{:.1}", best[0]), format!("{:.1}", best[1]), ratio(best[1], best[0]), result],
    );
    Ok(())
}

fn job<'a, T>(inputs: &'a [Input], evaluate: impl Fn(&Input) -> T + 'a) -> Job<'a> {
    Box::new(move || {
        time(|| {
            inputs.iter().for_each(|input| drop(black_box(evaluate(black_box(input)))));
            Ok(())
        })
    })
}

fn typed(record: &Value) -> Option<Input> {
    let number = |value: &Value| value.as_str()?.parse::<u64>().ok();
    let schedule = |value: &Value| {
        Some(FeeSchedule {
            epoch: number(&value["epoch"])?,
            maximum_fee: number(&value["maximum_fee"])?,
            transfer_fee_basis_points: number(&value["transfer_fee_basis_points"])?,
        })
    };
    Some(Input {
        older_transfer_fee: schedule(&record["older_transfer_fee"])?,
        newer_transfer_fee: schedule(&record["newer_transfer_fee"])?,
        execution_epoch: number(&record["execution_epoch"])?,
        amount: number(&record["amount"])?,
        instruction: rulemint::Word::from_word(record["instruction"].as_str()?)?,
        declared_fee: number(&record["declared_fee"]),
        credited_amount: number(&record["credited_amount"])?,
        verifier_epoch: number(&record["verifier_epoch"]),
        required_amount: number(&record["required_amount"]),
    })
}

fn generated(input: &Input) -> Option<Figures> {
    let output = transfer_fee::evaluate(input).ok()?;
    Some(Figures {
        verdict: output.verdict,
        schedule: output.schedule,
        terms: output.terms,
        fee: output.fee,
        net: output.net,
        min_pre_fee_for_net: output.min_pre_fee_for_net,
        credited_minus_net: output.credited_minus_net,
        reconciliation: output.reconciliation,
        paths_diverge: output.paths_diverge,
        checks: [Some(output.credit), output.declaration, output.same_schedule, output.requirement],
    })
}

#[inline]
fn by_hand(input: &Input) -> Result<Figures, &'static str> {
    let Input {
        older_transfer_fee: older, newer_transfer_fee: newer, execution_epoch, amount, ..
    } = *input;
    if older.transfer_fee_basis_points.max(newer.transfer_fee_basis_points) > ALL_BPS {
        return Err("a rate is above 100%");
    }
    let declared_fee = match input.instruction {
        Instruction::Transfer => return Err("a plain transfer has no mint"),
        Instruction::TransferChecked => None,
        Instruction::TransferCheckedWithFee => {
            Some(input.declared_fee.ok_or("the declared fee is missing")?)
        }
    };
    if execution_epoch < older.epoch.min(newer.epoch) {
        return Err("no schedule is in force");
    }
    let is_newer = execution_epoch >= newer.epoch;
    let (schedule, terms) =
        if is_newer { (Schedule::Newer, newer) } else { (Schedule::Older, older) };
    let rate = Rate { bps: terms.transfer_fee_basis_points, maximum_fee: terms.maximum_fee };
    let fee = rate.fee(amount);
    let net = amount - fee;
    let holds = [
        Some(input.credited_amount == net),
        declared_fee.map(|declared| declared == fee),
        input.verifier_epoch.map(|epoch| (epoch >= newer.epoch) == is_newer),
        input.required_amount.map(|required| net >= required),
    ];
    let verdict = |holds: bool| if holds { Verdict::Pass } else { Verdict::Fail };
    Ok(Figures {
        verdict: verdict(holds.iter().fold(true, |all, holds| all & (*holds != Some(false)))),
        schedule,
        terms,
        fee,
        net,
        min_pre_fee_for_net: rate.smallest_amount_with_net(net),
        credited_minus_net: i128::from(input.credited_amount) - i128::from(net),
        reconciliation: match input.credited_amount.cmp(&net) {
            std::cmp::Ordering::Less => Reconciliation::UnderCredited,
            std::cmp::Ordering::Equal => Reconciliation::Match,
            std::cmp::Ordering::Greater => Reconciliation::OverCredited,
        },
        paths_diverge: input
            .required_amount
            .map(|required| (amount == required) != (net >= required)),
        checks: holds.map(|holds| holds.map(verdict)),
    })
}
