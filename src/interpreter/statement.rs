//! Statements as closures.

use rulemint_build::ir::{Expr, Source, Statement, Variable};

use super::constant::leak_text;
use super::frame::{Action, Exit, Flow, Frame, run_all};
use super::translator::{Mode, Translator};
use super::value::Value;
use crate::Fault;
use crate::findings::Findings;
use crate::numeric::Integer;

/// One time round a loop.
struct Round {
    item: usize,
    index: Option<usize>,
    body: Vec<Action>,
    steps: u64,
    /// The item's name, if an explanation says which item its steps are for.
    explained: Option<&'static str>,
}

impl Round {
    #[inline(always)]
    fn run_on<'a>(
        &self,
        items: impl Iterator<Item = Value<'a>>,
        frame: &mut Frame<'a, '_>,
    ) -> Flow<()> {
        for (index, item) in (0_u64..).zip(items) {
            frame.arena.take_steps(self.steps);
            frame.set(self.item, item);
            if let Some(slot) = self.index {
                frame.set(slot, Value::narrow(index));
            }
            if let Some((name, recorder)) = self.explained.zip(frame.recorder.as_mut()) {
                recorder.item(name, index);
            }
            if run_all(&self.body, frame).is_err() {
                return frame.ending_loop.take_if(|item| *item == self.item).map(drop).ok_or(Exit);
            }
        }
        Ok(())
    }
}

impl Translator {
    /// Their variables last until the caller's scope ends.
    pub fn statements(&mut self, statements: &[Statement]) -> Vec<Action> {
        let mut actions = Vec::new();
        let is_write = |statement: &Statement| matches!(statement, Statement::Write(_));
        for run in statements.chunk_by(|earlier, later| is_write(earlier) && is_write(later)) {
            match run {
                [only] if !is_write(only) => actions.extend(self.statement(only)),
                writes => actions.push(self.writes(writes)),
            }
        }
        actions
    }

    pub fn scoped_statements(&mut self, statements: &[Statement]) -> Vec<Action> {
        self.scoped(|translator| translator.statements(statements))
    }

    fn statement(&mut self, statement: &Statement) -> Option<Action> {
        Some(match statement {
            Statement::Let(variable, value) | Statement::LetMutable(variable, value) => {
                let value = self.operand(value);
                Action::Store(self.declare(variable), value)
            }
            Statement::Assign(variable, value) => {
                Action::Store(self.slot_of(variable), self.operand(value))
            }
            Statement::Evaluate(value) => {
                let value = self.operand(value);
                Action::code(move |frame| value.get(frame).map(drop))
            }
            Statement::Expect(condition) => {
                let condition = self.test(condition);
                Action::code(
                    move |frame| if condition.holds(frame)? { Ok(()) } else { dead_branch_taken() },
                )
            }
            Statement::If { condition, then, otherwise } => {
                let condition = self.test(condition);
                let then = self.scoped_statements(then);
                let otherwise = self.scoped_statements(otherwise);
                Action::Branch(condition, then, otherwise)
            }
            Statement::For { item, index, source, body } => {
                self.each(item, index.as_ref(), source, body)
            }
            Statement::Break(item) => {
                let slot = self.slot_of(item);
                Action::code(move |frame| {
                    frame.ending_loop = Some(slot);
                    Err(Exit)
                })
            }
            Statement::Push { keys, item } => self.push(keys, item),
            Statement::PushPresent(item) => self.push_present(item),
            Statement::Write(_) => self.writes(std::slice::from_ref(statement)),
            Statement::Finding { check, verdict, message } => self.finding(check, verdict, message),
            Statement::Raise(error, message) => {
                let code = self.error(*error);
                let message = self.operand(message);
                Action::code(move |frame| {
                    let message = message.get(frame)?.text();
                    frame.arena.take_room::<u8>(if frame.problems.is_full() {
                        0
                    } else {
                        message.len()
                    });
                    frame.problems.raise(code, message);
                    Ok(())
                })
            }
            Statement::Explain(step) if self.mode == Mode::Explaining => self.explain(step),
            Statement::Explain(_) => return None,
        })
    }

    fn each(
        &mut self,
        item: &Variable,
        index: Option<&Variable>,
        source: &Source,
        body: &[Statement],
    ) -> Action {
        match source {
            Source::Items(list) => {
                let list = self.strict_operand(list);
                let round = self.round(item, index, body);
                Action::code(move |frame| {
                    round.run_on(list.get(frame)?.parts().iter().copied(), frame)
                })
            }
            Source::Numbers { low, high } => {
                let low = self.strict_operand(low);
                let high = self.strict_operand(high);
                let round = self.round(item, index, body);
                Action::code(move |frame| match (low.get(frame)?, high.get(frame)?) {
                    (Value::Narrow(low), Value::Narrow(high)) => {
                        round.run_on((low.get()..=high.get()).map(Value::narrow), frame)
                    }
                    // Only the upper half of `u128` gets here.
                    (low, high) => {
                        let arena = frame.arena;
                        let numbers = u128::cast(low.to_int::<256, 4>())
                            ..=u128::cast(high.to_int::<256, 4>());
                        round.run_on(numbers.map(|number| Value::of_integer(number, arena)), frame)
                    }
                })
            }
        }
    }

    fn round(&mut self, item: &Variable, index: Option<&Variable>, body: &[Statement]) -> Round {
        let operations_outside = std::mem::replace(&mut self.operations, 1);
        let reports_before = self.reports;
        let round = self.scoped(|translator| Round {
            item: translator.declare(item),
            index: index.map(|index| translator.declare(index)),
            body: translator.statements(body),
            steps: translator.operations,
            explained: (translator.reports > reports_before).then(|| leak_text(&item.name)),
        });
        self.operations = operations_outside;
        round
    }

    fn finding(&mut self, check: &str, verdict: &str, message: &Expr) -> Action {
        let check = leak_text(check);
        let verdict = leak_text(verdict);
        let message = self.strict_operand(message);
        Action::code(move |frame| {
            if frame.findings.as_ref().is_some_and(|findings| findings.wanted()) {
                let message = message.get(frame)?.text();
                // A long message that is there already is copied for a person each time.
                frame.arena.take_room::<u8>(message.len());
                if let Some(findings) = &mut frame.findings {
                    findings.add(check, verdict, message);
                }
            }
            Ok(())
        })
    }
}

#[cold]
fn dead_branch_taken() -> ! {
    Fault::Internal("a branch that was proved dead is taken".to_owned()).raise()
}
