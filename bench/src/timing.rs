//! Best-of-several timing. Each round runs every job once, so that a slow spell
//! of the machine falls on all of them and leaves the ratios alone.

use std::time::{Duration, Instant};

use anyhow::Result;

pub const ROUNDS: usize = 5;

/// Times itself, so that it can prepare without being charged for it.
pub type Job<'a> = Box<dyn FnMut() -> Result<Duration> + 'a>;

pub fn time<T>(work: impl FnOnce() -> Result<T>) -> Result<Duration> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed())
}

/// Each job's best time, in nanoseconds for one of its `units`.
pub fn best_nanoseconds(mut jobs: Vec<Job<'_>>, units: usize) -> Result<Vec<f64>> {
    let mut best = vec![Duration::MAX; jobs.len()];
    for _ in 0..ROUNDS {
        for (job, best) in jobs.iter_mut().zip(&mut best) {
            *best = job()?.min(*best);
        }
    }
    Ok(best.iter().map(|best| best.as_nanos() as f64 / units as f64).collect())
}
