//! What a run came to: its findings by cause, and its counts.

use std::collections::BTreeMap;

use crate::shrink::Finding;
use crate::trial::Failure;
use crate::yaml::Mapping;

/// How many findings of one cause are shrunk, and how many of those are printed.
const MOST_SHRUNK: usize = 12;
const MOST_SHOWN: usize = 3;

#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub generated: usize,
    pub accepted: usize,
    pub inputs: usize,
    pub refused: usize,
    pub past_limit: usize,
    pub findings: usize,
}

#[derive(Default)]
pub struct Report {
    pub counts: Counts,
    rejections: BTreeMap<&'static str, usize>,
    findings: BTreeMap<String, Vec<Finding>>,
}

impl Report {
    pub fn add_rejection(&mut self, code: &'static str) {
        *self.rejections.entry(code).or_default() += 1;
    }

    pub fn add_finding(&mut self, spec: Mapping, failure: Failure) {
        self.counts.findings += 1;
        self.findings.entry(failure.cause.clone()).or_default().push(Finding { spec, failure });
    }

    /// `long-run` reads the lines that start with `cause:` and `counts:`.
    pub fn print(&mut self) {
        for (cause, findings) in std::mem::take(&mut self.findings) {
            println!("\ncause: {} of {cause}", findings.len());
            for finding in smallest(findings) {
                println!("\n{}", finding.spec.text());
                if let Some(record) = &finding.failure.record {
                    println!("input: {record}");
                }
                println!("{}", finding.failure.detail);
            }
        }

        let Counts { generated, accepted, inputs, refused, past_limit, findings } = self.counts;
        println!("\nrejected: {:?}", self.rejections);
        println!(
            "counts: generated {generated} accepted {accepted} inputs {inputs} refused {refused} \
             past-limit {past_limit} findings {findings}"
        );
    }
}

fn smallest(mut findings: Vec<Finding>) -> Vec<Finding> {
    let length = |finding: &Finding| finding.spec.text().len();
    findings.sort_by_cached_key(length);

    let mut shrunk: Vec<_> = findings.into_iter().take(MOST_SHRUNK).map(Finding::shrunk).collect();
    shrunk.sort_by_cached_key(length);
    shrunk.truncate(MOST_SHOWN);
    shrunk
}
