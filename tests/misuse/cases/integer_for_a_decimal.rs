use rulemint::tools::accrued_interest::Input;

fn main() {
    let _ = |input: &mut Input| input.principal = 1000;
}
