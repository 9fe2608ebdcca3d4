//! Answers the question named on the command line for each JSON line on standard input.

mod blob_fee;
mod field;
mod transfer_fee;

use std::error::Error;
use std::io::{self, BufWriter, Write};

type Fallible<T> = Result<T, Box<dyn Error>>;

fn main() -> Fallible<()> {
    let answer = match std::env::args().nth(1).as_deref() {
        Some("blob-fee") => blob_fee::answer,
        Some("transfer-fee") => transfer_fee::answer,
        other => return Err(format!("unknown question {other:?}").into()),
    };
    let mut output = BufWriter::new(io::stdout().lock());
    for line in io::stdin().lines() {
        writeln!(output, "{}", answer(&serde_json::from_str(&line?)?)?)?;
    }
    Ok(output.flush()?)
}
