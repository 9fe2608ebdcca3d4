//! A whole tool as closures, and its stages.

use std::cell::Cell;

use rulemint_build::ir::Node as IrNode;
use rulemint_build::model::{self, variables_in};

use super::description::{error_codes, spec_of};
use super::explain::Recorder;
use super::frame::{Action, Flow, Frame, Operand, Slots, Test, run_all};
use super::reader::RecordReader;
use super::translator::{Mode, Translator};
use super::value::Value;
use super::wide::{WithCount, with_count};
use crate::builtin::{ErrorEntry, proven};
use crate::findings::KeptFindings;
use crate::input::{Problems, Reader};
use crate::json::Node;
use crate::numeric::{Integer, fitting};
use crate::stages::{self, Computed, Stages};
use crate::tally::Tally;
use crate::tool::Written;
use crate::{Arena, Explanation, Fault, Outcome, Refusal, Spec, Tool, fault};

pub struct Program {
    spec: &'static Spec,
    /// The inputs have the first slots, in the spec's order.
    slots: usize,
    input: RecordReader,
    screens: Vec<Screen>,
    most_errors: usize,
    compute: Vec<Action>,
    verdict: usize,
    shows_findings: bool,
    payload: Writer,
    flags: Writer,
    figures: Writer,
    verdicts: Vec<Operand>,
    totals: Vec<Amount>,
    at_stake: Option<Amount>,
    refusal: Writer,
    refusal_flags: Writer,
}

struct Screen {
    inputs: Vec<usize>,
    actions: Vec<Action>,
}

struct Writer {
    /// The slot of the findings or the errors, if it shows them.
    reasons: Option<usize>,
    actions: Vec<Action>,
}

struct Amount {
    is_present: Test,
    count: Operand,
}

impl Program {
    pub fn of(tool: &model::Tool, mode: Mode) -> Self {
        let spec = &*Box::leak(Box::new(spec_of(tool)));
        let mut translator = Translator::new(mode, error_codes(tool), spec.cases);
        for input in &tool.inputs {
            translator.declare(input);
        }
        let screens = tool.screens.iter().map(|screen| Screen {
            inputs: screen.inputs.iter().copied().collect(),
            actions: translator.scoped_statements(&screen.statements),
        });
        let screens = screens.collect();
        let compute = translator.statements(&tool.compute);

        let mut writer = |report: &model::Report, statements: &[_]| {
            let is_shown =
                variables_in(statements.iter().map(IrNode::Statement)).contains(&report.reasons.id);
            translator.scoped(|translator| Writer {
                reasons: is_shown.then(|| translator.declare(&report.reasons)),
                actions: translator.statements(statements),
            })
        };
        let payload = writer(&tool.result, &tool.result.payload);
        let flags = writer(&tool.result, &tool.result.flags);
        let figures = writer(&tool.result, &tool.figures.statements);
        let refusal = writer(&tool.refusal, &tool.refusal.payload);
        let refusal_flags = writer(&tool.refusal, &tool.refusal.flags);

        let mut amount = |amount: &model::Amount| Amount {
            is_present: translator.test(&amount.is_present),
            count: translator.strict_operand(&amount.count),
        };
        Self {
            spec,
            totals: tool.tally.totals.iter().map(&mut amount).collect(),
            at_stake: tool.tally.at_stake.as_ref().map(amount),
            verdicts: translator.operands(&tool.tally.verdicts),
            input: translator.record_reader(&tool.input),
            screens,
            most_errors: if tool.first_error_only { 1 } else { usize::MAX },
            compute,
            verdict: translator.slot_of(&tool.verdict.variable),
            shows_findings: tool.shows_findings(),
            payload,
            flags,
            figures,
            refusal,
            refusal_flags,
            slots: translator.most_slots,
        }
    }

    /// The steps up to the result or the refusal. A compiled tool can go further within the limits
    /// than the interpreter can, and then these are the steps that there was room for.
    pub fn explain(&self, record: Node<'_>) -> Explanation {
        let arena = &Arena::new();
        let mut recorded = String::new();
        let mut problems = Problems::default();
        let slots = self
            .read(record, &mut Reader { arena, recorded: &mut recorded, problems: &mut problems });
        arena.limit_for(recorded.len());

        let mut recorder = Recorder::default();
        let ran = fault::catch(|| {
            if self.screen(&slots, arena, problems).is_ok() {
                let mut frame = Frame { recorder: Some(&mut recorder), ..Frame::new(arena, slots) };
                let _refused = run_all(&self.compute, &mut frame);
            }
        });
        if let Err(fault @ Fault::Internal(_)) = ran {
            fault.raise();
        }
        recorder.finish()
    }

    fn write_result<'a>(
        &self,
        writer: &Writer,
        computed: &Computed<'a, '_, Self>,
        out: &mut String,
    ) {
        let arena = computed.arena;
        let findings = computed
            .findings
            .iter()
            .map(|found| [found.check, found.verdict, found.message].map(Value::Text));
        writer.write(Frame::new(arena, computed.output), findings, out);
    }

    fn write_refused<'a>(
        &self,
        writer: &Writer,
        frame: Frame<'a, '_>,
        errors: &[ErrorEntry<'a>],
        out: &mut String,
    ) {
        for input in frame.slots.iter().filter(|input| matches!(input.get(), Value::Unusable)) {
            input.set(Value::Absent);
        }
        let errors = errors.iter().map(|error| {
            [
                Value::Text(error.code),
                Value::optional(error.input.map(Value::Text)),
                Value::Text(error.message),
            ]
        });
        writer.write(frame, errors, out);
    }
}

impl Writer {
    /// `reasons` has the fields of each finding or error.
    #[inline(always)]
    fn write<'a>(
        &self,
        mut frame: Frame<'a, '_>,
        reasons: impl Iterator<Item = [Value<'a>; 3]>,
        out: &mut String,
    ) {
        let arena = frame.arena;
        if let Some(slot) = self.reasons {
            let reasons = arena.list_of(reasons.map(|fields| Value::Parts(arena.copy_of(&fields))));
            frame.set(slot, Value::Parts(reasons));
        }
        std::mem::swap(&mut frame.out, out);
        finished(run_all(&self.actions, &mut frame));
        std::mem::swap(&mut frame.out, out);
    }
}

/// The result of what the compiler does not allow to refuse.
#[inline(always)]
fn finished<T>(flow: Flow<T>) -> T {
    proven(flow.ok())
}

impl<'a> Stages<'a> for Program {
    type Draft = Slots<'a>;
    type Input = Slots<'a>;
    type Output = Slots<'a>;

    fn shows_findings(&self) -> bool {
        self.shows_findings
    }

    fn read(&self, record: Node<'a>, reader: &mut Reader<'a, '_>) -> Slots<'a> {
        let slots = reader.arena.filled(self.slots, |_| Value::Unusable);
        self.input.read(record, reader, slots);
        Cell::from_mut(slots).as_slice_of_cells()
    }

    fn screen(
        &self,
        slots: &Slots<'a>,
        arena: &'a Arena,
        problems: Problems,
    ) -> Result<Slots<'a>, Refusal> {
        let mut frame = Frame { problems, ..Frame::new(arena, slots) };
        for Screen { inputs, actions } in &self.screens {
            if inputs.iter().all(|input| !matches!(frame.get(*input), Value::Unusable)) {
                finished(run_all(actions, &mut frame));
            }
        }
        if frame.problems.is_empty() {
            Ok(slots)
        } else {
            Err(frame.problems.into_refusal(self.most_errors))
        }
    }

    fn compute(
        &self,
        slots: &Slots<'a>,
        arena: &'a Arena,
        findings: &mut KeptFindings<'a>,
    ) -> Result<Slots<'a>, Refusal> {
        let mut frame = Frame { findings: Some(findings), ..Frame::new(arena, slots) };
        match run_all(&self.compute, &mut frame) {
            Ok(()) => Ok(slots),
            Err(_) => Err(proven(frame.refusal)),
        }
    }

    fn verdict(&self, slots: &Slots<'a>) -> (&'static str, Outcome) {
        let place = fitting(slots.get(self.verdict)).get().natural();
        *fitting(self.spec.verdicts.get(place as usize))
    }

    fn write_payload(&self, computed: Computed<'a, '_, Self>, out: &mut String) {
        self.write_result(&self.payload, &computed, out);
    }

    fn write_flags(&self, computed: Computed<'a, '_, Self>, out: &mut String) {
        self.write_result(&self.flags, &computed, out);
    }

    fn write_figures(&self, computed: Computed<'a, '_, Self>, out: &mut String) {
        self.write_result(&self.figures, &computed, out);
    }

    fn write_tally(&self, computed: Computed<'a, '_, Self>, tally: &mut Tally) {
        let frame = &mut Frame::new(computed.arena, computed.output);
        for (check, verdict) in self.verdicts.iter().enumerate() {
            let verdict = finished(verdict.get(frame));
            tally.count_verdict(check, verdict.is_present().then(|| verdict.natural() as usize));
        }
        for (index, amount) in self.totals.iter().chain(&self.at_stake).enumerate() {
            if finished(amount.is_present.holds(frame)) {
                let is_at_stake = index == self.totals.len();
                with_count(finished(amount.count.get(frame)), Added { tally, index, is_at_stake });
            }
        }
    }

    fn write_refusal(
        &self,
        slots: &Slots<'a>,
        errors: &'a [ErrorEntry<'a>],
        arena: &'a Arena,
        out: &mut String,
    ) {
        self.write_refused(&self.refusal, Frame::new(arena, slots), errors, out);
    }

    fn write_refusal_flags(
        &self,
        slots: &Slots<'a>,
        errors: &'a [ErrorEntry<'a>],
        arena: &'a Arena,
        out: &mut String,
    ) {
        self.write_refused(&self.refusal_flags, Frame::new(arena, slots), errors, out);
    }
}

/// Where an amount goes in a tally.
struct Added<'t> {
    tally: &'t mut Tally,
    index: usize,
    is_at_stake: bool,
}

impl WithCount for Added<'_> {
    type Output = ();

    #[inline(always)]
    fn with(self, count: impl Integer) {
        if self.is_at_stake {
            self.tally.stake(self.index, count)
        } else {
            self.tally.total(self.index, count)
        }
    }
}

impl Tool for Program {
    fn spec(&self) -> &'static Spec {
        self.spec
    }

    fn run<'a>(
        &self,
        record: Node<'a>,
        arena: &'a Arena,
        written: &mut Written,
    ) -> Result<Outcome, Refusal> {
        stages::run(self, record, arena, written)
    }
}

#[cfg(test)]
mod tests {
    use rulemint_build::{Source, Sources};

    use super::{Mode, Program};
    use crate::json::Document;
    use crate::{Fault, Run};

    fn program(input: &str, formula: &str, mode: Mode) -> Program {
        let spec = format!(
            "id: sample\nversion: 1.0.0\nnot_proven: [Anything.]\n\
             inputs: {{a: {input}}}\nvalues:\n  result: {formula}\n"
        );
        let sources = Sources::new(vec![Source::new("sample.yaml", &spec)], Vec::new());
        rulemint_build::lower(&sources, |tool| Program::of(tool, mode)).unwrap()
    }

    /// Runs a formula that was proved for `1..9` on a number that is not.
    fn with_a_false_premise(formula: &str, number: &str, mode: Mode) -> Result<String, Fault> {
        let input = program("i256", "a", mode).input;
        let tool = Program { input, ..program("1..9", formula, mode) };
        let record = Document::parse(format!(r#"{{"a":"{number}"}}"#).as_bytes(), 2).unwrap();
        let mut run = Run::default();
        let ran = run.try_execute(&tool, record.root());
        assert_eq!(ran.is_err(), run.preimage().is_empty());
        ran.map(|_| run.payload().to_owned())
    }

    #[test]
    fn a_wrong_proof_gives_a_fault_or_the_right_number() {
        for (formula, number) in [
            ("floor(100 / a)", "0"),
            ("100 mod a", "-3"),
            ("a as u8 otherwise 0", "256"),
            ("'[1, 2][a - 1] otherwise 0'", "0"),
            ("if a > 0 then 1 else 2", "0"),
            ("shift_left(1, a)", "100000"),
        ] {
            let ran = with_a_false_premise(formula, number, Mode::Plain);
            assert!(matches!(ran, Err(Fault::Internal(_))), "{formula}: {ran:?}");
        }
        let square = with_a_false_premise("a * a", "4294967296", Mode::Plain);
        assert!(square.map_or(true, |payload| payload.contains("18446744073709551616")));
    }

    #[test]
    fn the_checking_mode_sees_a_value_outside_its_range() {
        assert!(with_a_false_premise("a + 1", "9", Mode::Checking).is_ok());
        assert!(with_a_false_premise("a + 1", "10", Mode::Checking).is_err());
    }
}
