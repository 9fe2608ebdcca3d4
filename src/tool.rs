//! The one trait through which every interface reaches a tool, and what a run of one leaves behind.

use std::fmt;

use crate::arena::List;
use crate::input::{Problems, Reader};
use crate::json::Node;
use crate::tally::Tally;
use crate::{Arena, Explanation, Refusal, Spec};

/// What a result comes to, whatever words its tool uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The claim holds.
    Pass,
    /// There is a discrepancy.
    Fail,
    /// There was nothing to compare.
    Undetermined,
    /// The input is not usable.
    Refused,
}

impl Outcome {
    /// Every outcome, in the order of their discriminants.
    pub const ALL: [Self; 4] = [Self::Pass, Self::Fail, Self::Undetermined, Self::Refused];

    /// Its name, in small letters.
    #[must_use]
    pub const fn word(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Undetermined => "undetermined",
            Self::Refused => "refused",
        }
    }

    /// What it means for a run of this tool.
    #[must_use]
    pub fn meaning(self, spec: &Spec) -> &'static str {
        match self {
            Self::Pass => "every check holds",
            Self::Fail => "there is a discrepancy",
            Self::Undetermined if spec.checks.is_empty() => "the values are worked out, and this tool checks no claim",
            Self::Undetermined => "there is no claim to compare",
            Self::Refused => "the input is not usable",
        }
    }
}

impl std::str::FromStr for Outcome {
    type Err = &'static str;

    fn from_str(word: &str) -> Result<Self, &'static str> {
        let outcome = Self::ALL.into_iter().find(|outcome| outcome.word().eq_ignore_ascii_case(word.trim()));
        outcome.ok_or("the outcomes are pass, fail, undetermined and refused")
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.word())
    }
}

/// A compiled spec.
pub trait Tool: Sync {
    /// Its description.
    fn spec(&self) -> &'static Spec;

    /// Reads, evaluates and writes one record. Call it through [`Run::execute`].
    #[doc(hidden)]
    fn run<'a>(&self, record: Node<'a>, arena: &'a Arena, written: &mut Written) -> Result<Outcome, Refusal>;
}

/// The current version of the tool with this id or short name.
#[must_use]
pub fn find_tool(tools: &[&'static dyn Tool], name: &str) -> Option<&'static dyn Tool> {
    tools.iter().copied().find(|tool| tool.spec().is_current && (tool.spec().id == name || tool.spec().name == name))
}

/// One version of the tool with this id or short name.
#[must_use]
pub fn find_edition(tools: &[&'static dyn Tool], name: &str, version: &str) -> Option<&'static dyn Tool> {
    let id = find_tool(tools, name)?.spec().id;
    tools.iter().copied().find(|tool| tool.spec().id == id && tool.spec().version == version)
}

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
        self.list.into_bump_slice()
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
    /// How the values and the checks were worked out.
    pub explanation: Explanation,
}

impl Detail {
    /// The findings, each with its verdict's outcome.
    #[must_use]
    pub fn worst_first(&self, spec: &Spec) -> Vec<(&[String; 3], Outcome)> {
        let with_verdict = |&(word, outcome): &(&'static str, Outcome)| {
            self.findings.iter().filter(move |[_, verdict, _]| verdict == word).map(move |finding| (finding, outcome))
        };
        spec.verdicts.iter().flat_map(with_verdict).collect()
    }

    #[doc(hidden)]
    pub fn keep(&mut self, findings: &[Finding<'_>], verdict: &str) {
        let mut worst = findings.iter().filter(|found| found.verdict == verdict);
        for found in worst.by_ref().take(MOST_IN_A_MESSAGE) {
            self.message.push_str(if self.message.is_empty() { "" } else { " " });
            self.message.push_str(found.message);
        }
        if let more @ 1.. = worst.count() {
            self.message.push_str(&format!(" And {more} more."));
        }
        let all = findings.iter().filter(|_| self.has_findings);
        self.findings.extend(all.map(|found| [found.check, found.verdict, found.message].map(str::to_owned)));
    }

    fn clear(&mut self) {
        [&mut self.figures, &mut self.message].into_iter().for_each(String::clear);
        if self.has_findings {
            (self.findings, self.explanation) = Default::default();
        }
    }
}

/// What a tool writes to.
#[doc(hidden)]
#[derive(Default)]
pub struct Written {
    pub parameters: String,
    /// The start of the preimage, to which the tool adds its payload.
    pub payload: String,
    pub flags: String,
    pub detail: Option<Detail>,
    pub tally: Option<Tally>,
}

impl Written {
    #[inline]
    pub fn reader<'a, 'run>(&'run mut self, arena: &'a Arena, problems: &'run mut Problems) -> Reader<'a, 'run> {
        Reader { arena, recorded: &mut self.parameters, problems }
    }
}

pub(crate) const PAYLOAD_KEY: &str = "{\"output_payload\":";
pub(crate) const PARAMETERS_KEY: &str = ",\"policy_parameters\":";

/// The latest run of a tool. Keep one for many records, since it reuses its memory.
#[derive(Default)]
pub struct Run {
    arena: Arena,
    written: Written,
    payload_end: usize,
    refusal: Option<Refusal>,
}

impl Run {
    /// A run that also keeps the [`Detail`].
    #[must_use]
    pub fn with_detail() -> Self {
        Self::with_findings(true)
    }

    /// The same, with the explanation only if asked for, since it costs more than the run.
    pub(crate) fn with_findings(explains: bool) -> Self {
        let detail = Some(Detail { has_findings: true, explains, ..Detail::default() });
        Self { written: Written { detail, ..Written::default() }, ..Self::default() }
    }

    /// A run that keeps a tally for one tool, and if asked the figures and the message.
    pub(crate) fn tallying(spec: &Spec, with_figures: bool) -> Self {
        let (detail, tally) = (with_figures.then(Detail::default), Some(Tally::new(spec)));
        Self { written: Written { detail, tally, ..Written::default() }, ..Self::default() }
    }

    pub(crate) fn tally(&self) -> Option<&Tally> {
        self.written.tally.as_ref()
    }

    /// Runs `tool` on a record, which is an object.
    #[inline]
    pub fn execute(&mut self, tool: &dyn Tool, record: Node<'_>) -> Outcome {
        self.arena.reset();
        let Written { parameters, payload, flags, detail, tally } = &mut self.written;
        [parameters, flags, &mut *payload].into_iter().for_each(String::clear);
        payload.push_str(PAYLOAD_KEY);
        detail.iter_mut().for_each(Detail::clear);
        tally.iter_mut().for_each(|tally| tally.stake.clear());
        let result = tool.run(record, &self.arena, &mut self.written);
        let Written { parameters, payload: preimage, .. } = &mut self.written;
        self.payload_end = preimage.len();
        preimage.push_str(PARAMETERS_KEY);
        preimage.push_str(parameters);
        preimage.push('}');
        let outcome = *result.as_ref().unwrap_or(&Outcome::Refused);
        self.refusal = result.err();
        outcome
    }

    /// The canonical JSON that the execution hash covers: the payload and the parameters.
    #[must_use]
    pub fn preimage(&self) -> &str {
        &self.written.payload
    }

    /// `output_payload`, in canonical form.
    #[must_use]
    pub fn payload(&self) -> &str {
        self.written.payload.get(PAYLOAD_KEY.len()..self.payload_end).unwrap_or_default()
    }

    /// `policy_parameters`, in canonical form.
    #[must_use]
    pub fn parameters(&self) -> &str {
        &self.written.parameters
    }

    /// `compliance_flags`, as a JSON list.
    #[must_use]
    pub fn flags(&self) -> &str {
        &self.written.flags
    }

    /// Why the input was refused, if it was.
    #[must_use]
    pub fn refusal(&self) -> Option<&Refusal> {
        self.refusal.as_ref()
    }

    /// The code that a refusal is counted under.
    pub(crate) fn error_code(&self) -> Option<&'static str> {
        Some(self.refusal.as_ref()?.errors().first()?.code)
    }

    /// The figures and findings, for a run made [`with_detail`](Self::with_detail).
    #[must_use]
    pub fn detail(&self) -> Option<&Detail> {
        self.written.detail.as_ref()
    }
}
