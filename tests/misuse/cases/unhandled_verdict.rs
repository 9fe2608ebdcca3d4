use rulemint::tools::royalty::Verdict;

fn is_paid(verdict: Verdict) -> bool {
    match verdict {
        Verdict::Consistent => true,
        Verdict::Inconsistent => false,
    }
}

fn main() {
    is_paid(Verdict::Consistent);
}
