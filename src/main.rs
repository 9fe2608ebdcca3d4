//! The `rulemint` command.

fn main() -> std::process::ExitCode {
    rulemint::cli::main(rulemint::tools::ALL)
}
