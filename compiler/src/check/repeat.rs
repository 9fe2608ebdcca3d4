//! Loops with state. The work is to find types that hold the state after any number of steps.

use super::Checker;
use super::dependencies::free_names_under;
use super::iteration::{Iteration, MOST_STEPS};
use super::value::Value;
use crate::diagnostic::{Checked, Diagnostic};
use crate::facts::{Condition, Symbol};
use crate::model::ir::{Statement, Variable};
use crate::model::{Length, Range, Type, Width};
use crate::source::{Name, Span};
use crate::syntax::ast::{Clause, Loop, LoopResult, Steps};

/// Rounds in which a growing number is taken to grow by a bounded amount a step, and then rounds of
/// widening.
const DRIFT_ROUNDS: usize = 5;
const ROUNDS: usize = 24;
/// A loop this short can be followed step by step.
const MOST_UNROLLED: u64 = 1200;
/// The most items, characters or bytes that the state may grow to.
const LONGEST_STATE: u64 = 1 << 27;

/// One step, checked with the state in some types.
struct Step {
    iteration: Iteration,
    /// What comes before the state changes.
    setup: Vec<Statement>,
    /// For each part of the state its next value, and how far a number moves.
    next: Vec<(Value, Option<Range>)>,
    collected: Option<Value>,
}

impl Checker<'_> {
    pub(super) fn repeat(&mut self, syntax: &Loop, span: Span) -> Checked<Value> {
        if let Some((stray, _)) = syntax
            .next
            .iter()
            .find(|(name, _)| syntax.start.iter().all(|(started, _)| started.text != name.text))
        {
            let unknown = Diagnostic::new(
                "unknown-name",
                stray.span,
                format!("`{stray}` is not under `start`"),
            );
            return Err(unknown
                .suggest(&stray.text, syntax.start.iter().map(|(name, _)| name.text.as_str())));
        }
        self.check_source_is_fixed(syntax)?;
        let outer = self.locals.len();
        let result =
            self.within(|place| place.reused = true, |checker| checker.checked_loop(syntax, span));
        self.locals.truncate(outer);
        result
    }

    fn checked_loop(&mut self, syntax: &Loop, span: Span) -> Checked<Value> {
        let (mut statements, mut start) = (Vec::new(), Vec::new());
        for (name, formula) in &syntax.start {
            let value = self.stored(formula)?;
            let value = self.share(&format!("first_{name}"), &value, &mut statements);
            self.locals.push((name.text.clone(), Some(value.clone())));
            start.push(value);
        }
        let variables: Vec<_> =
            syntax.start.iter().map(|(name, _)| self.variable(&name.text)).collect();
        let first: Vec<_> = start.iter().map(|value| value.ty().clone()).collect();
        let types = self.settle_with_spelling(syntax, &variables, first, span)?;
        for ((variable, value), ty) in variables.iter().zip(&start).zip(&types) {
            statements.push(Statement::LetMutable(variable.clone(), self.convert(&value.expr, ty)));
        }
        let Step { iteration, mut setup, next, collected } =
            self.step(syntax, &variables, &types, None)?;
        let filling = self.filling();
        setup.extend(collected.iter().map(|item| filling.push(item.expr.clone())));
        for (((value, _), variable), ty) in next.iter().zip(&variables).zip(&types) {
            if !value.ty().join(ty).is_some_and(|joined| same_units(&joined, ty)) {
                return Err(unsettled(syntax, &variable.name, span));
            }
            setup.push(Statement::Assign(variable.clone(), self.convert(&value.expr, ty)));
        }
        let count = if syntax.condition.is_some() {
            Length::up_to(iteration.count.max)
        } else {
            iteration.count
        };
        let mut steps = iteration.around(setup);

        self.enter_state(&variables, &types);
        if let (Steps::AtMost { error, .. }, Some(condition)) = (&syntax.steps, &syntax.condition) {
            let unfinished = self.condition(condition)?;
            let refusal =
                self.supposing(unfinished.condition(), |checker| checker.refuse(error))?;
            steps.push(Statement::If(
                unfinished.expr.clone(),
                refusal.into_iter().map(|refusal| Statement::Evaluate(refusal.expr)).collect(),
                Vec::new(),
            ));
            let _reached = self.knowledge.assume(&unfinished.condition().negated());
        }
        let result = match (&syntax.result, collected) {
            (LoopResult::Last(formula), _) => self.expression(formula)?.after(steps),
            (LoopResult::Collect(_), Some(item)) => {
                self.opaque(filling.finish(steps, Type::list(item.ty().clone(), count, false)))
            }
            (LoopResult::Collect(_), None) => self.list_of(Vec::new())?.after(steps),
        };
        Ok(result.after(statements))
    }

    fn enter_state(&mut self, variables: &[Variable], types: &[Type]) -> Vec<Value> {
        let state: Vec<_> = variables
            .iter()
            .zip(types)
            .map(|(variable, ty)| self.opaque(variable.of(ty.clone())))
            .collect();
        self.locals.extend(
            variables
                .iter()
                .zip(&state)
                .map(|(variable, value)| (variable.name.to_string(), Some(value.clone()))),
        );
        state
    }

    fn step(
        &mut self,
        syntax: &Loop,
        variables: &[Variable],
        types: &[Type],
        only: Option<&Type>,
    ) -> Checked<Step> {
        let (iteration, inside) = self.scoped(|checker| match &syntax.steps {
            Steps::For(clauses) => {
                let state = checker.enter_state(variables, types);
                checker.iterate_with(clauses, only, |checker, iteration| {
                    checker.step_body(syntax, &state, iteration)
                })
            }
            Steps::AtMost { limit, .. } => {
                let steps = checker.small_constant(limit, MOST_STEPS)?;
                let iteration =
                    Iteration::of_steps(checker.variable("step"), checker.variable("index"), steps);
                let state = checker.enter_state(variables, types);
                checker
                    .step_body(syntax, &state, &iteration)
                    .map(|inside| (iteration, Some(inside)))
            }
        })?;
        let (setup, next, collected) = inside.unwrap_or_default();
        Ok(Step { iteration, setup, next, collected })
    }

    #[expect(clippy::type_complexity, reason = "the fields of a step, without its iteration")]
    fn step_body(
        &mut self,
        syntax: &Loop,
        state: &[Value],
        iteration: &Iteration,
    ) -> Checked<(Vec<Statement>, Vec<(Value, Option<Range>)>, Option<Value>)> {
        let (mut setup, mut goes_on) = (Vec::new(), Condition::Known(true));
        if let Some(condition) = &syntax.condition {
            let condition = self.condition(condition)?;
            setup.push(Statement::If(condition.not().expr, iteration.stop(), Vec::new()));
            goes_on = condition.condition().clone();
        }
        if !self.knowledge.assume(&goes_on) {
            return Ok((setup, Vec::new(), None));
        }
        let numbers = state.iter().filter_map(|value| {
            if let Symbol::Number(form) = &value.symbol { Some(form.clone()) } else { None }
        });
        let next = self.within(
            |place| place.anchors.extend(numbers),
            |checker| {
                checker.define_all(&syntax.locals, &mut setup)?;
                syntax
                    .start
                    .iter()
                    .zip(state)
                    .map(|((name, _), now)| checker.next_of(syntax, name, now, &mut setup))
                    .collect::<Checked<Vec<_>>>()
            },
        )?;
        let LoopResult::Collect(formula) = &syntax.result else { return Ok((setup, next, None)) };
        self.locals.extend(
            syntax
                .start
                .iter()
                .zip(&next)
                .map(|((name, _), (value, _))| (name.text.clone(), Some(value.clone()))),
        );
        let collected =
            self.within(|place| place.owner.push_str("_item"), |checker| checker.stored(formula))?;
        Ok((setup, next, Some(collected)))
    }

    fn next_of(
        &mut self,
        syntax: &Loop,
        name: &Name,
        now: &Value,
        setup: &mut Vec<Statement>,
    ) -> Checked<(Value, Option<Range>)> {
        let Some((_, formula)) = syntax.next.iter().find(|(next, _)| next.text == name.text) else {
            return Ok((now.clone(), None));
        };
        let next = self.stored(formula)?;
        let same_scale =
            next.unit().zip(now.unit()).is_some_and(|(next, now)| next.scale() == now.scale());
        let moved = if same_scale {
            self.knowledge.range(&next.linear().minus(now.linear()))
        } else {
            None
        };
        let next = self.bind(&format!("next_{name}"), &next, setup);
        setup.extend(self.traced_name(&format!("next {name}"), &next));
        Ok((next, moved))
    }

    /// A formula can see how the state is written, as `len(text(x))` does. The state has one
    /// spelling for all steps, so the search starts again until it has assumed the right one.
    fn settle_with_spelling(
        &mut self,
        syntax: &Loop,
        variables: &[Variable],
        mut first: Vec<Type>,
        span: Span,
    ) -> Checked<Vec<Type>> {
        for _ in 0..ROUNDS {
            let types = self.settle(syntax, variables, &first, span)?;
            let spelt: Vec<_> =
                first.iter().zip(&types).map(|(first, ty)| first.spelt_like(ty)).collect();
            if spelt == first {
                return Ok(types);
            }
            first = spelt;
        }
        Err(unsettled(syntax, "the state", span))
    }

    fn settle(
        &mut self,
        syntax: &Loop,
        variables: &[Variable],
        first: &[Type],
        span: Span,
    ) -> Checked<Vec<Type>> {
        let Step { iteration, next, .. } = self.step(syntax, variables, first, None)?;
        // A length is no machine type, so nothing else stops `concat(s, s)` from filling the
        // memory.
        let early = first.iter().chain(next.iter().map(|(value, _)| value.ty()));
        let allowed = early.map(Type::longest).fold(LONGEST_STATE, u64::max);
        let bounded = |types: Vec<Type>| match types
            .iter()
            .zip(variables)
            .find(|(ty, _)| ty.longest() > allowed)
        {
            Some((_, variable)) => Err(lengthening(syntax, &variable.name, span)),
            None => Ok(types),
        };
        if let Some(items) =
            iteration.items.as_ref().filter(|items| items.len() as u64 <= MOST_UNROLLED / 10)
        {
            return self
                .unrolled(syntax, variables, first, items.iter().map(Some), span)
                .and_then(bounded);
        }
        self.widened(syntax, variables, first, span).and_then(bounded).or_else(|mistake| {
            match usize::try_from(iteration.count.max) {
                Ok(steps) if iteration.count.max <= MOST_UNROLLED && iteration.items.is_none() => {
                    self.unrolled(syntax, variables, first, std::iter::repeat_n(None, steps), span)
                        .and_then(bounded)
                        .or(Err(mistake))
                }
                _ => Err(mistake),
            }
        })
    }

    /// What comes up to the last `for` runs once for many steps, so it would tell of a state that
    /// has since changed.
    fn check_source_is_fixed(&self, syntax: &Loop) -> Checked<()> {
        let Steps::For(clauses) = &syntax.steps else { return Ok(()) };
        let sources = match clauses.split_last() {
            Some((Clause::Where(_), sources)) => sources,
            _ => clauses,
        };
        let is_state = |used: &Name| syntax.start.iter().any(|(name, _)| name.text == used.text);
        free_names_under(sources, [], &self.definitions).into_iter().find(is_state).map_or(
            Ok(()),
            |used| {
                let message = format!(
                    "`{used}` changes with each step, so it cannot decide what the loop runs over"
                );
                Err(Diagnostic::new("moving-source", used.span, message)
                    .help("write what it starts as, or test it in `while` or in the last `where`"))
            },
        )
    }

    fn unrolled<'t>(
        &mut self,
        syntax: &Loop,
        variables: &[Variable],
        first: &[Type],
        items: impl Iterator<Item = Option<&'t Type>>,
        span: Span,
    ) -> Checked<Vec<Type>> {
        let mut types = first.to_vec();
        for only in items {
            let step = self.step(syntax, variables, &types, only)?;
            for ((ty, (next, _)), variable) in types.iter_mut().zip(&step.next).zip(variables) {
                *ty = joined(ty, next.ty(), syntax, variable, span)?;
            }
        }
        Ok(types)
    }

    fn widened(
        &mut self,
        syntax: &Loop,
        variables: &[Variable],
        first: &[Type],
        span: Span,
    ) -> Checked<Vec<Type>> {
        let (mut types, mut growing) = (first.to_vec(), None);
        for round in 0..ROUNDS {
            let step =
                self.step(syntax, variables, &types, None).map_err(|mistake| match growing {
                    Some(name) if mistake.code == "too-wide" => unsettled(syntax, name, span),
                    _ => mistake,
                })?;
            let (mut reached, mut settled) = (Vec::new(), true);
            for (((ty, first), (next, moved)), variable) in
                types.iter_mut().zip(first).zip(&step.next).zip(variables)
            {
                let all = joined(ty, next.ty(), syntax, variable, span)?;
                let drifted = moved
                    .as_ref()
                    .and_then(|moved| drift(first, &all, moved, step.iteration.count.max));
                let held = [Some(next.ty()), drifted.as_ref()]
                    .into_iter()
                    .flatten()
                    .find(|bound| ty.contains(bound));
                if let Some(bound) = held.filter(|_| ty.held_as(&all) || drifted.is_some()) {
                    reached.push(joined(first, bound, syntax, variable, span)?);
                    continue;
                }
                (settled, growing) = (false, Some(&*variable.name));
                *ty = match drifted {
                    _ if round == 0 => all,
                    Some(drifted) if round < DRIFT_ROUNDS => {
                        joined(&all, &drifted, syntax, variable, span)?
                    }
                    _ => all.widened_from(ty),
                };
                if matches!(&*ty, Type::Number(number) if number.width.bits > Width::MAX_BITS) {
                    return Err(unsettled(syntax, &variable.name, span));
                }
            }
            if settled {
                // Every state is the first or the result of a step, which may be less than the
                // types came to.
                return Ok(if reached.len() == types.len() { reached } else { types });
            }
        }
        Err(unsettled(syntax, growing.unwrap_or_default(), span))
    }
}

/// Where a number can get to in `steps` moves, in the unit of `all`.
fn drift(first: &Type, all: &Type, moved: &Range, steps: u64) -> Option<Type> {
    let (Type::Number(first), Type::Number(all)) = (first, all) else { return None };
    let range = first
        .range_in(all.unit)
        .combine(&moved.hull(&Range::point(0)).times(&steps.into()), |first, moved| first + moved);
    Some(Type::number(
        crate::model::calendar::limits(all.unit)
            .map_or(Some(range.clone()), |limits| limits.overlap(&range))?,
        all.unit,
    ))
}

fn joined(
    now: &Type,
    next: &Type,
    syntax: &Loop,
    variable: &Variable,
    span: Span,
) -> Checked<Type> {
    now.join(next).ok_or_else(|| {
        Diagnostic::new(
            "wrong-type",
            place_of(syntax, &variable.name, span),
            format!("`{}` starts as {now}, but becomes {next}", variable.name),
        )
    })
}

/// Whether a value of the first type needs no finer unit, and no absence, to be held as the second.
fn same_units(next: &Type, state: &Type) -> bool {
    match (next, state) {
        (Type::Number(next), Type::Number(state)) => next.unit.scale() <= state.unit.scale(),
        (Type::Optional(next), Type::Optional(state)) => same_units(next, state),
        (Type::List(next), Type::List(state)) => same_units(&next.item, &state.item),
        (Type::Record(next), Type::Record(state)) => next
            .fields
            .iter()
            .all(|(name, ty)| state.field(name).is_some_and(|state| same_units(ty, state))),
        _ => std::mem::discriminant(next) == std::mem::discriminant(state),
    }
}

fn place_of(syntax: &Loop, name: &str, span: Span) -> Span {
    syntax.next.iter().find(|(next, _)| next.text == name).map_or(span, |(_, formula)| formula.span)
}

fn lengthening(syntax: &Loop, name: &str, span: Span) -> Box<Diagnostic> {
    Diagnostic::new(
        "unbounded-state",
        place_of(syntax, name, span),
        format!("`{name}` can grow longer with every step"),
    )
    .help("gather the items with `collect`, give the list a `max`, or bound it: `(...) as TYPE otherwise refuse CODE`")
}

fn unsettled(syntax: &Loop, name: &str, span: Span) -> Box<Diagnostic> {
    Diagnostic::new(
        "unbounded-state",
        place_of(syntax, name, span),
        format!("`{name}` can grow with every step, in size or in decimal places"),
    )
    .help("round it, or state its bound: `(...) as TYPE otherwise refuse CODE`")
}
