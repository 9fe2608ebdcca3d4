//! The parts of the benchmark. Each generates its inputs, checks the receipts
//! in an untimed run, then times its jobs and prints its tables.

pub mod edits;
pub mod lists;
pub mod loaded;
pub mod peers;
pub mod tools;
pub mod typed;
