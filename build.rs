//! Renders spec/ into Rust, and passes spec/lib/ on to the crates that depend on this one.

fn main() -> std::io::Result<()> {
    if cfg!(feature = "tools") {
        rulemint_build::compile("spec");
    }
    rulemint_build::export("spec/lib")
}
