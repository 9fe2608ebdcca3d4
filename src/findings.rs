//! What a tool's checks found, and what else a person wants to see of a run.

use crate::arena::List;
use crate::{Arena, Explanation, Outcome, Spec};

/// What one check found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Finding<'a> {
    /// The check's name.
    pub check: &'a str,
    /// The verdict, in the tool's word.
    pub verdict: &'a str,
    /// Why.
    pub message: &'a str,
}

/// Where a tool's checks report. Messages are built only if they are wanted.
pub trait Findings<'a> {
    /// Whether to call [`add`](Self::add).
    fn wanted(&self) -> bool;

    /// Takes a finding.
    fn add(&mut self, check: &'a str, verdict: &'a str, message: &'a str);
}

/// Wants no findings, at no cost.
pub struct NoFindings;

impl<'a> Findings<'a> for NoFindings {
    #[inline(always)]
    fn wanted(&self) -> bool {
        false
    }

    fn add(&mut self, _: &'a str, _: &'a str, _: &'a str) {}
}

/// Keeps the findings, if asked to.
pub struct KeptFindings<'a> {
    list: List<'a, Finding<'a>>,
    wanted: bool,
}

impl<'a> KeptFindings<'a> {
    /// An empty list.
    #[inline]
    pub fn new(arena: &'a Arena, wanted: bool) -> Self {
        Self { list: arena.list(), wanted }
    }

    /// The findings, in the order of their checks.
    #[inline]
    pub fn finish(self) -> &'a [Finding<'a>] {
        self.list.finish()
    }
}

impl<'a> Findings<'a> for KeptFindings<'a> {
    #[inline(always)]
    fn wanted(&self) -> bool {
        self.wanted
    }

    #[inline]
    fn add(&mut self, check: &'a str, verdict: &'a str, message: &'a str) {
        self.list.push(Finding { check, verdict, message });
    }
}

/// How many findings a [`Detail::message`] spells out.
const MOST_IN_A_MESSAGE: usize = 5;

/// What a person wants to see beyond the payload.
#[derive(Clone, Debug, Default)]
pub struct Detail {
    /// The tool's main values, as a JSON object in the spec's order.
    pub figures: String,
    /// What the findings with the worst verdict say.
    pub message: String,
    /// Whether the findings are kept too.
    pub has_findings: bool,
    /// Whether the explanation is.
    pub explains: bool,
    /// Each finding's check, verdict and message.
    pub findings: Vec<[String; 3]>,
    /// How the values and the checks were worked out. It is empty without the feature `load`.
    pub explanation: Explanation,
}

impl Detail {
    /// The findings, each with its verdict's outcome.
    #[must_use]
    pub fn worst_first(&self, spec: &Spec) -> Vec<(&[String; 3], Outcome)> {
        let with_verdict = |&(word, outcome): &(&'static str, Outcome)| {
            self.findings
                .iter()
                .filter(move |[_, verdict, _]| verdict == word)
                .map(move |finding| (finding, outcome))
        };
        spec.verdicts.iter().flat_map(with_verdict).collect()
    }

    pub(crate) fn keep(&mut self, findings: &[Finding<'_>], verdict: &str) {
        let mut worst = findings.iter().filter(|found| found.verdict == verdict);
        for found in worst.by_ref().take(MOST_IN_A_MESSAGE) {
            self.message.push_str(if self.message.is_empty() { "" } else { " " });
            self.message.push_str(found.message);
        }
        if let more @ 1.. = worst.count() {
            self.message.push_str(&format!(" And {more} more."));
        }
        let all = findings.iter().filter(|_| self.has_findings);
        self.findings.extend(
            all.map(|found| [found.check, found.verdict, found.message].map(str::to_owned)),
        );
    }

    pub(crate) fn clear(&mut self) {
        [&mut self.figures, &mut self.message].into_iter().for_each(String::clear);
        if self.has_findings {
            (self.findings, self.explanation) = Default::default();
        }
    }
}
