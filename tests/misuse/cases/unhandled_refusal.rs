use rulemint::tools::transfer_fee::{Input, evaluate};

fn fee(input: &Input) -> u64 {
    evaluate(input).fee
}

fn main() {
    let _ = fee;
}
