//! Every vector of every file in fixtures/, as a test with its own name.

fn main() -> std::process::ExitCode {
    rulemint::fixtures::conformance(rulemint::tools::ALL)
}
