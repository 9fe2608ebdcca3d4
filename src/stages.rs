//! The order of a run, which is the same for a compiled tool and a loaded one.

use crate::builtin::ErrorEntry;
use crate::findings::KeptFindings;
use crate::input::{Problems, Reader};
use crate::json::Node;
use crate::tally::Tally;
use crate::tool::Written;
use crate::{Arena, Finding, Outcome, Refusal};

/// The parts of a run that a back end makes from a spec.
pub trait Stages<'a> {
    /// The inputs one by one, of which some may be unusable.
    type Draft;
    /// The inputs, all usable.
    type Input;
    /// The values and the checks' verdicts.
    type Output;

    /// Whether anything that is written shows the findings.
    fn shows_findings(&self) -> bool;

    /// Reads a record, records it, and notes its problems.
    fn read(&self, record: Node<'a>, reader: &mut Reader<'a, '_>) -> Self::Draft;

    /// Adds the errors that depend on inputs alone, and gives the input if there is none.
    fn screen(
        &self,
        draft: &Self::Draft,
        arena: &'a Arena,
        problems: Problems,
    ) -> Result<Self::Input, Refusal>;

    /// Tests the other errors, works out the values and runs the checks.
    fn compute(
        &self,
        input: &Self::Input,
        arena: &'a Arena,
        findings: &mut KeptFindings<'a>,
    ) -> Result<Self::Output, Refusal>;

    /// The tool's verdict, and what that comes to.
    fn verdict(&self, output: &Self::Output) -> (&'static str, Outcome);

    /// Appends the payload, in canonical form.
    fn write_payload(&self, computed: Computed<'a, '_, Self>, out: &mut String);

    /// Appends the compliance flags.
    fn write_flags(&self, computed: Computed<'a, '_, Self>, out: &mut String);

    /// Appends the main values, for a person.
    fn write_figures(&self, computed: Computed<'a, '_, Self>, out: &mut String);

    /// Counts and adds up what a batch reports.
    fn write_tally(&self, computed: Computed<'a, '_, Self>, out: &mut Tally);

    /// Appends a refusal's payload, in canonical form.
    fn write_refusal(
        &self,
        draft: &Self::Draft,
        errors: &'a [ErrorEntry<'a>],
        arena: &'a Arena,
        out: &mut String,
    );

    /// Appends a refusal's compliance flags.
    fn write_refusal_flags(
        &self,
        draft: &Self::Draft,
        errors: &'a [ErrorEntry<'a>],
        arena: &'a Arena,
        out: &mut String,
    );
}

/// All that a result is written from.
pub struct Computed<'a, 'run, S: Stages<'a> + ?Sized> {
    /// The inputs.
    pub input: &'run S::Input,
    /// The values and the checks' verdicts.
    pub output: &'run S::Output,
    /// What the checks found, if that is wanted.
    pub findings: &'a [Finding<'a>],
    /// Where to keep what is built on the way.
    pub arena: &'a Arena,
}

/// Reads, evaluates and writes one record.
///
/// # Errors
/// If the spec refuses it. The refusal has been written.
#[inline(always)]
pub fn run<'a, S: Stages<'a>>(
    stages: &S,
    record: Node<'a>,
    arena: &'a Arena,
    written: &mut Written,
) -> Result<Outcome, Refusal> {
    let mut problems = Problems::default();
    let draft = stages.read(
        record,
        &mut Reader { arena, recorded: &mut written.parameters, problems: &mut problems },
    );
    arena.limit_for(written.parameters.len());

    let result = stages
        .screen(&draft, arena, problems)
        .and_then(|input| judge(stages, &input, arena, written));
    if let Err(refusal) = &result {
        let errors = refusal.entries(arena);
        stages.write_refusal(&draft, errors, arena, &mut written.payload);
        stages.write_refusal_flags(&draft, errors, arena, &mut written.flags);
    }
    result
}

#[inline(always)]
fn judge<'a, S: Stages<'a>>(
    stages: &S,
    input: &S::Input,
    arena: &'a Arena,
    written: &mut Written,
) -> Result<Outcome, Refusal> {
    let mut findings =
        KeptFindings::new(arena, stages.shows_findings() || written.detail.is_some());
    let output = &stages.compute(input, arena, &mut findings)?;
    let findings = findings.finish();
    let (verdict, outcome) = stages.verdict(output);

    let computed = || Computed { input, output, findings, arena };
    stages.write_payload(computed(), &mut written.payload);
    stages.write_flags(computed(), &mut written.flags);
    if let Some(detail) = &mut written.detail {
        stages.write_figures(computed(), &mut detail.figures);
        detail.keep(findings, verdict);
    }
    // Last, so that a record that ends in a fault is in no total.
    if let Some(tally) = &mut written.tally {
        stages.write_tally(computed(), tally);
    }
    Ok(outcome)
}
