//! Inputs for `blob-fee`. The excess gas is uniform, which gives base fees of every
//! length up to 128 bits, and so loops of every length that the tool accepts.

use serde_json::Value;

use super::random::Random;
use super::record::Record;

/// Each fork with the excess gas that multiplies the base fee by e.
const FORKS: [(&str, u64); 2] = [("cancun", 3_338_477), ("prague", 5_007_716)];
/// The last whole power of e below 2^128.
const LARGEST_EXPONENT: u64 = 88;

pub fn record(random: &mut Random) -> Value {
    let (fork, update_fraction) = random.pick(&FORKS);
    Record::default()
        .text("excess_blob_gas", random.within(0..=LARGEST_EXPONENT * update_fraction))
        .text("fork", fork)
        .optional("blobs", random.half_the_time(|random| random.within(1..=6)))
        .into()
}
