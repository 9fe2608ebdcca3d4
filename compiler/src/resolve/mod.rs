//! What can be told of a spec from its syntax and its declarations alone: which names there are,
//! which of them a formula uses, and so the order in which things run.

mod definitions;
mod mentions;
mod order;
mod reliance;
mod timing;
mod usage;

pub use definitions::{Definitions, distinct};
pub use mentions::Mentions;
pub use order::Order;
pub use timing::{Timing, timings};
pub use usage::Usage;
