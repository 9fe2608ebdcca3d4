//! Renders spec/ into Rust.

fn main() {
    rulemint_build::compile("spec");
}
