//! Loops with state: one step, and the loop around it. `settle` finds the types of the state.

use super::Checker;
use super::iteration::{Iteration, MOST_STEPS};
use crate::diagnostic::{Checked, Diagnostic};
use crate::facts::Symbol;
use crate::ir::{Arrangement, Kind, Statement, Variable};
use crate::lower::{Lowering, Value};
use crate::model::{Length, Range, Type};
use crate::resolve::Mentions;
use crate::source::Name;
use crate::syntax::ast::{Clause, Loop, LoopResult, Steps};

/// A loop, with a variable for each part of its state.
#[derive(Clone, Copy)]
pub struct State<'a> {
    pub syntax: &'a Loop,
    pub variables: &'a [Variable],
}

/// One step, checked with the state in some types.
pub struct Step {
    pub iteration: Iteration,
    /// The test of `while`.
    guard: Vec<Statement>,
    /// Whether any step is ever taken. If not, the move is there for its types alone.
    pub is_taken: bool,
    pub moved: Move,
}

/// What a step does once it is taken.
#[derive(Default)]
pub struct Move {
    /// What comes before the state changes.
    setup: Vec<Statement>,
    /// One for each part of the state.
    pub next: Vec<Next>,
    collected: Option<Value>,
}

pub struct Next {
    pub value: Value,
    /// How far a number moves, where that is bounded.
    pub distance: Option<Range>,
}

/// A step's parts, without its clauses.
#[derive(Default)]
struct Body {
    guard: Vec<Statement>,
    is_taken: bool,
    moved: Move,
}

impl Checker<'_> {
    pub(super) fn repeat(&mut self, syntax: &Loop) -> Checked<Value> {
        let is_state = |used: &Name| syntax.start.iter().any(|(name, _)| name.text == used.text);
        if let Some((stray, _)) = syntax.next.iter().find(|(name, _)| !is_state(name)) {
            return Err(Diagnostic::new(
                "unknown-name",
                stray.span,
                format!("`{stray}` is not under `start`"),
            )
            .suggest(&stray.text, syntax.start.iter().map(|(name, _)| name.text.as_str())));
        }

        // What comes up to the last `for` runs once for many steps, so it would tell of a state
        // that has since changed.
        let sources = match &syntax.steps {
            Steps::For(clauses) if let [sources @ .., Clause::Where(_)] = clauses.as_slice() => {
                sources
            }
            Steps::For(clauses) => clauses,
            Steps::AtMost { .. } => [].as_slice(),
        };
        if let Some(used) = Mentions::under(sources, [], self.definitions).names().find(is_state) {
            let message = format!(
                "`{used}` changes with each step, so it cannot decide what the loop runs over"
            );
            return Err(Diagnostic::new("moving-source", used.span, message)
                .help("write what it starts as, or test it in `while` or in the last `where`"));
        }

        self.with_own_names(|checker| {
            checker.within(|place| place.is_reused = true, |checker| checker.whole_loop(syntax))
        })
    }

    fn whole_loop(&mut self, syntax: &Loop) -> Checked<Value> {
        let mut statements = Vec::new();
        let mut start = Vec::new();
        for (name, formula) in &syntax.start {
            let value = self.stored(formula)?;
            let value = self.builder.share(&format!("first_{name}"), &value, &mut statements);
            self.scope.define(&name.text, value.clone());
            start.push(value);
        }

        let variables: Vec<_> =
            syntax.start.iter().map(|(name, _)| self.builder.variable(&name.text)).collect();
        let state = State { syntax, variables: &variables };
        let first: Vec<_> = start.iter().map(|value| value.ty().clone()).collect();
        let types = self.settle(state, &first)?;
        for ((variable, value), ty) in variables.iter().zip(&start).zip(&types) {
            statements.push(Statement::LetMutable(
                variable.clone(),
                self.builder.convert(&value.expr, ty),
            ));
        }

        let mut step = self.step(state, &types, None)?;
        let collected = step.moved.collected.as_ref().map(|item| item.ty().clone());
        let count = match (step.is_taken, &syntax.condition) {
            (false, _) => Length::exactly(0),
            (true, Some(_)) => Length::up_to(step.iteration.count.max),
            (true, None) => step.iteration.count,
        };
        let mut body = std::mem::take(&mut step.guard);
        if step.is_taken {
            body.extend(self.advance(state, &types, step.moved)?);
        } else {
            body.push(Statement::unreachable());
        }
        let mut steps = step.iteration.around(body);

        self.enter_state(state, &types);
        steps.extend(self.refuse_if_unfinished(syntax)?);
        let result = match (&syntax.result, collected) {
            (LoopResult::Last(formula), _) => self.expression(formula)?.after(steps),
            (LoopResult::Collect(_), Some(item)) => self
                .builder
                .opaque(Kind::Gather(Arrangement::AsGiven, steps).of(Type::list(item, count))),
            (LoopResult::Collect(_), None) => self.builder.list_of(Vec::new())?.after(steps),
        };
        Ok(result.after(statements))
    }

    /// The statements that move the state on.
    fn advance(
        &mut self,
        state: State<'_>,
        types: &[Type],
        moved: Move,
    ) -> Checked<Vec<Statement>> {
        let mut statements = moved.setup;
        statements.extend(moved.collected.map(|item| Statement::push(item.expr)));
        for ((next, variable), ty) in moved.next.iter().zip(state.variables).zip(types) {
            self.require_settled(state, variable, ty, next.value.ty())?;
            statements.push(Statement::Assign(
                variable.clone(),
                self.builder.convert(&next.value.expr, ty),
            ));
        }
        Ok(statements)
    }

    /// After `at_most` steps, `while` must no longer hold.
    fn refuse_if_unfinished(&mut self, syntax: &Loop) -> Checked<Option<Statement>> {
        let (Steps::AtMost { error, .. }, Some(condition)) = (&syntax.steps, &syntax.condition)
        else {
            return Ok(None);
        };
        self.usage.codes.insert(error.text.clone());
        let unfinished = self.condition(condition)?;
        let refusal = self.supposing(unfinished.condition(), |checker| checker.refuse(error))?;
        self.builder.knowledge.learn(&unfinished.condition().negated());
        Ok(Some(match refusal {
            Some(refusal) => {
                Statement::when(unfinished.expr, vec![Statement::Evaluate(refusal.expr)])
            }
            None => Statement::Expect(unfinished.expr.negated()),
        }))
    }

    fn enter_state(&mut self, state: State<'_>, types: &[Type]) -> Vec<Value> {
        let mut values = Vec::new();
        for (variable, ty) in state.variables.iter().zip(types) {
            let value = self.builder.opaque(variable.of(ty.clone()));
            self.scope.define(&variable.name, value.clone());
            values.push(value);
        }
        self.builder.spend(8 * values.len());
        values
    }

    /// With `only`, the step for just that one of the items of a list that is written out.
    pub(super) fn step(
        &mut self,
        state: State<'_>,
        types: &[Type],
        only: Option<&Type>,
    ) -> Checked<Step> {
        let syntax = state.syntax;
        let (iteration, body) = self.scoped(|checker| match &syntax.steps {
            Steps::For(clauses) => {
                let now = checker.enter_state(state, types);
                checker.iterate_with(clauses, only, |checker, iteration| {
                    checker.step_body(syntax, &now, iteration)
                })
            }
            Steps::AtMost { limit, .. } => {
                let steps = checker.small_constant(limit, MOST_STEPS)?;
                let iteration = Iteration::of_steps(checker.builder.variable("step"), steps);
                let now = checker.enter_state(state, types);
                let body = checker.step_body(syntax, &now, &iteration)?;
                Ok((iteration, Some(body)))
            }
        })?;
        let Body { guard, is_taken, moved } = body.unwrap_or_default();
        Ok(Step { is_taken: is_taken && !iteration.is_unreached, iteration, guard, moved })
    }

    fn step_body(&mut self, syntax: &Loop, now: &[Value], iteration: &Iteration) -> Checked<Body> {
        let mut guard = Vec::new();
        let mut goes_on = Value::boolean(true);
        if let Some(condition) = &syntax.condition {
            goes_on = self.condition(condition)?;
            guard.push(Statement::when(goes_on.expr.negated(), iteration.stop()));
        }
        if let Some(moved) =
            self.supposing(goes_on.condition(), |checker| checker.moved(syntax, now))?
        {
            return Ok(Body { guard, is_taken: true, moved });
        }
        let moved = self.unreached(|checker| checker.moved(syntax, now));
        Ok(Body { guard, is_taken: false, moved: moved.unwrap_or_default() })
    }

    fn moved(&mut self, syntax: &Loop, now: &[Value]) -> Checked<Move> {
        let mut moved = Move::default();
        let numbers = now.iter().filter_map(|value| match &value.symbol {
            Symbol::Number(form) => Some(form.clone()),
            _ => None,
        });
        let work_out = |checker: &mut Self| {
            for (name, formula) in &syntax.locals {
                checker.define(name, formula, &mut moved.setup)?;
            }
            for ((name, _), now) in syntax.start.iter().zip(now) {
                moved.next.push(checker.next(syntax, name, now, &mut moved.setup)?);
            }
            Checked::Ok(())
        };
        self.within(|place| place.anchors.extend(numbers), work_out)?;

        if let LoopResult::Collect(formula) = &syntax.result {
            for ((name, _), next) in syntax.start.iter().zip(&moved.next) {
                self.scope.define(&name.text, next.value.clone());
            }
            moved.collected = Some(self.as_item(|checker| checker.stored(formula))?);
        }
        Ok(moved)
    }

    fn next(
        &mut self,
        syntax: &Loop,
        name: &Name,
        now: &Value,
        setup: &mut Vec<Statement>,
    ) -> Checked<Next> {
        self.builder.spend(syntax.next.len() / 8);
        let Some((_, formula)) = syntax.next.iter().find(|(next, _)| next.text == name.text) else {
            return Ok(Next { value: now.clone(), distance: None });
        };
        let value = self.stored(formula)?;
        let distance = match (value.unit(), now.unit()) {
            (Some(next_unit), Some(unit)) if next_unit.scale() == unit.scale() => {
                self.builder.knowledge.range(&value.linear().minus(now.linear()))
            }
            _ => None,
        };
        let value = self.builder.bind(&format!("next_{name}"), &value, setup);
        setup.extend(self.explain_name(&format!("next {name}"), &value));
        Ok(Next { value, distance })
    }
}
