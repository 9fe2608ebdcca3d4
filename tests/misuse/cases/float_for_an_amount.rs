use rulemint::tools::transfer_fee::FeeSchedule;

fn main() {
    let _ = FeeSchedule { epoch: 0, maximum_fee: 0.25, transfer_fee_basis_points: 300 };
}
