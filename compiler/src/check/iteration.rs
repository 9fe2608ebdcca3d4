//! `for`, `where` and `let` clauses, shared by everything that runs over a list.

use num_bigint::BigInt;

use super::Checker;
use super::trace;
use super::value::Value;
use crate::diagnostic::{Checked, Diagnostic};
use crate::facts::{Condition, ITEM, Linear, Term};
use crate::model::ir::{Expr, Kind, Statement, Variable};
use crate::model::{Length, NumberType, Range, Type, Unit, Width};
use crate::source::Name;
use crate::syntax::ast::{self, Clause, ExprKind, Operator};

/// The most steps of a loop that does not follow a list.
pub const MOST_STEPS: u32 = 100_000_000;

/// Checked clauses, waiting for a body.
pub struct Iteration {
    layers: Vec<Layer>,
    /// How often the body runs.
    pub count: Length,
    /// The type of each item, if there is one `for` and its list is written out.
    pub items: Option<Vec<Type>>,
    /// How often the innermost range must run, with the ranges around it.
    counted: u64,
    /// The list and the item, if there is one `for` and it takes every item.
    pub whole_list: Option<(Term, Value)>,
}

enum Layer {
    /// `counter` numbers the items for the trace where the spec names no index.
    For {
        item: Variable,
        index: Option<Variable>,
        counter: Variable,
        source: Expr,
    },
    Where(Expr),
    Let(Vec<Statement>),
}

impl Iteration {
    /// A plain count of steps.
    pub fn of_steps(step: Variable, counter: Variable, steps: u32) -> Self {
        let source =
            Kind::Infix("..", Value::integer(0).expr, Value::integer(steps).expr).internal();
        Self {
            layers: vec![Layer::For { item: step, index: None, counter, source }],
            count: Length::up_to(steps.into()),
            counted: 1,
            items: None,
            whole_list: None,
        }
    }

    /// Leaves all its loops.
    pub fn stop(&self) -> Vec<Statement> {
        self.layers
            .iter()
            .take(1)
            .filter_map(|layer| {
                if let Layer::For { item, .. } = layer {
                    Some(Statement::Break(item.clone()))
                } else {
                    None
                }
            })
            .collect()
    }

    pub fn around(self, body: Vec<Statement>) -> Vec<Statement> {
        self.layers.into_iter().rev().fold(body, |body, layer| match layer {
            Layer::For { item, index, counter, source } if trace::has_steps(&body) => {
                let index = index.unwrap_or(counter);
                let body = [trace::item(&item, &index), body].concat();
                vec![Statement::For { item, index: Some(index), source, body }]
            }
            Layer::For { item, index, source, .. } => {
                vec![Statement::For { item, index, source, body }]
            }
            Layer::Where(condition) => vec![Statement::If(condition, body, Vec::new())],
            Layer::Let(setup) => [setup, body].concat(),
        })
    }
}

impl Checker<'_> {
    /// Checks `body` inside the clauses. It gives `None` if no item can get that far.
    pub(super) fn iterate<T>(
        &mut self,
        clauses: &[Clause],
        body: impl FnOnce(&mut Self, &Iteration) -> Checked<T>,
    ) -> Checked<(Iteration, Option<T>)> {
        self.iterate_with(clauses, None, body)
    }

    /// As `iterate`, for just one of the items of a list that is written out.
    pub(super) fn iterate_with<T>(
        &mut self,
        clauses: &[Clause],
        only: Option<&Type>,
        body: impl FnOnce(&mut Self, &Iteration) -> Checked<T>,
    ) -> Checked<(Iteration, Option<T>)> {
        self.place.nesting += 1;
        let result = self.scoped(|checker| {
            let mut iteration = Iteration {
                layers: Vec::new(),
                count: Length::exactly(1),
                counted: checker.place.counted.max(1),
                items: None,
                whole_list: None,
            };
            for clause in clauses {
                if !checker.clause(clause, only, &mut iteration)? {
                    iteration.count = Length::exactly(0);
                    return Ok((iteration, None));
                }
            }
            let result = checker.within(
                |place| place.counted = iteration.counted,
                |checker| body(checker, &iteration),
            )?;
            Ok((iteration, Some(result)))
        });
        self.place.nesting -= 1;
        result
    }

    /// The list, and the type of its items if the condition holds for all of them. It stays
    /// assumed.
    pub(super) fn items_where(
        &mut self,
        condition: &Condition,
        iteration: &Iteration,
    ) -> Option<(Term, Type)> {
        let (list, item) =
            iteration.whole_list.clone().filter(|_| self.knowledge.assume(condition))?;
        Some((list, self.narrowed(item).expr.ty))
    }

    /// Returns whether any item can pass it.
    fn clause(
        &mut self,
        clause: &Clause,
        only: Option<&Type>,
        iteration: &mut Iteration,
    ) -> Checked<bool> {
        match clause {
            Clause::For { item, index, source } => {
                return self.for_clause(item, index.as_ref(), source, only, iteration);
            }
            Clause::Let(name, formula) => {
                let mut setup = Vec::new();
                self.define(name, formula, &mut setup)?;
                iteration.layers.push(Layer::Let(setup));
            }
            Clause::Where(condition) => {
                let condition = self.condition(condition)?;
                iteration.layers.push(Layer::Where(condition.expr.clone()));
                if !self.knowledge.proves(condition.condition()) {
                    (iteration.count.min, iteration.whole_list) = (0, None);
                }
                return Ok(self.knowledge.assume(condition.condition()));
            }
        }
        Ok(true)
    }

    fn for_clause(
        &mut self,
        name: &Name,
        index: Option<&Name>,
        source: &ast::Expr,
        only: Option<&Type>,
        iteration: &mut Iteration,
    ) -> Checked<bool> {
        let (variable, is_first) = (self.variable(&name.text), iteration.layers.is_empty());
        (iteration.items, iteration.whole_list) = (None, None);
        let (items, item, count, last_index) = if let ExprKind::Binary(Operator::Range, low, high) =
            &source.kind
        {
            let numbers = self.numbers(&variable, low, high)?;
            iteration.counted = iteration.counted.saturating_mul(numbers.2.min.max(1));
            if iteration.counted > MOST_STEPS.into() {
                let message = format!(
                    "with the ranges around it, this takes more than the limit of {MOST_STEPS} steps"
                );
                return Err(Diagnostic::new("unbounded-loop", source.span, message)
                    .help("count over fewer numbers, or work the result out with a formula"));
            }
            numbers
        } else {
            let list = self.collection(source)?;
            let Type::List(ty) = list.ty() else {
                return Err(list.mismatch(source.span, "a list"));
            };
            // Named by its list and its place, so that the same sum is the same value wherever
            // it is written.
            let place = format!("{ITEM} {} {}", self.place.nesting, iteration.layers.len());
            let item =
                self.derived(variable.of(only.unwrap_or(&ty.item).clone()), &place, &[&list]);
            if let (true, crate::facts::Symbol::Term(term)) = (is_first, &list.symbol) {
                (iteration.items, iteration.whole_list) =
                    (ty.items.clone(), Some((*term, item.clone())));
            }
            (
                list.expr.items(),
                item,
                ty.length,
                self.length(&list, source.span)?.linear().offset(-1),
            )
        };
        let mut reached = *item.ty() != Type::Never
            && self.knowledge.assume(&Condition::at_least(&last_index, &Linear::constant(0)));
        self.locals.push((name.text.clone(), Some(item)));
        let index = index.map(|name| {
            let variable = self.variable(&name.text);
            let index =
                self.opaque(variable.of(Type::integer(Range::new(0, count.max.saturating_sub(1)))));
            reached &= self.knowledge.assume(&Condition::at_least(&last_index, index.linear()));
            self.locals.push((name.text.clone(), Some(index)));
            variable
        });
        iteration.count = iteration.count.times(count);
        iteration.layers.push(Layer::For {
            item: variable,
            index,
            counter: self.variable("index"),
            source: items,
        });
        Ok(reached)
    }

    /// The iterator over `low..high`, its item, its length and its last index.
    fn numbers(
        &mut self,
        variable: &Variable,
        low: &ast::Expr,
        high: &ast::Expr,
    ) -> Checked<(Expr, Value, Length, Linear)> {
        let span = low.span.to(high.span);
        let (low, high) = (self.whole(low)?, self.whole(high)?);
        let last_index = high.linear().minus(low.linear());
        let steps = self
            .knowledge
            .narrow(&last_index, &high.range().combine(&low.range(), |high, low| high - low));
        let [fewest, most] = [steps.low, steps.high].map(|last| {
            u32::try_from((last + 1_u8).max(BigInt::ZERO)).ok().filter(|steps| *steps <= MOST_STEPS)
        });
        let width = Width::of(&low.range().hull(&high.range()));
        let Some((fewest, most)) = fewest.zip(most).filter(|_| width.bits <= 128) else {
            return Err(Diagnostic::new(
                "unbounded-loop",
                span,
                format!("this range can be longer than the limit of {MOST_STEPS} steps, or wider than 128 bits"),
            )
            .help("bound its ends: give the input a `max`, or add an error whose `when` rules out more"));
        };
        let range = Range::new(low.range().low, high.range().high.max(low.range().low));
        let item =
            self.opaque(variable.of(Type::Number(NumberType { range, width, unit: Unit::WHOLE })));
        let between = Condition::at_least(item.linear(), low.linear())
            .and(Condition::at_least(high.linear(), item.linear()));
        let last_index =
            if self.knowledge.assume(&between) { last_index } else { Linear::constant(-1) };
        Ok((
            Kind::Infix("..=", low.expr.cast(width), high.expr.cast(width)).internal(),
            item,
            Length::new(fewest.into(), most.into()),
            last_index,
        ))
    }
}
