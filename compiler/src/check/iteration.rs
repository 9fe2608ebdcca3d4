//! `for`, `where` and `let` clauses, shared by everything that runs over a list.

use num_bigint::BigInt;

use super::Checker;
use super::limits::too_deep;
use crate::diagnostic::{Checked, Diagnostic};
use crate::facts::{Condition, Linear, Operation, Symbol, Term};
use crate::ir::{Expr, Source, Statement, Variable};
use crate::lower::{Lowering, Value};
use crate::model::{Length, NumberType, Range, Type, Width};
use crate::source::{Name, Span};
use crate::syntax::ast::{self, Clause, ExprKind, Operator};

/// The most steps of a loop that does not follow a list.
pub const MOST_STEPS: u32 = 100_000_000;
/// The most `for` and `where` clauses in a row.
const MOST_NESTED_CLAUSES: usize = 64;

/// Checked clauses, waiting for a body.
pub struct Iteration {
    layers: Vec<Layer>,
    /// How often the body runs.
    pub count: Length,
    /// Set once no item can get further. What follows is checked for its type alone.
    pub is_unreached: bool,
    /// The type of each item, if there is one `for` and its list is written out.
    pub items: Option<std::rc::Rc<[Type]>>,
    /// Set if there is one `for`, and it takes every item of a list.
    pub whole_list: Option<WholeList>,
}

#[derive(Clone)]
pub struct WholeList {
    pub list: Term,
    pub item: Value,
}

enum Layer {
    For { item: Variable, index: Option<Variable>, source: Source },
    Where(Expr),
    Let(Vec<Statement>),
}

/// What one `for` runs over.
struct Run {
    source: Source,
    item: Value,
    count: Length,
    last_index: Linear,
    /// What holds of each item.
    condition: Condition,
}

impl Iteration {
    fn new() -> Self {
        Self {
            layers: Vec::new(),
            count: Length::exactly(1),
            is_unreached: false,
            items: None,
            whole_list: None,
        }
    }

    /// A plain count of steps.
    pub fn of_steps(step: Variable, steps: u32) -> Self {
        let source = Source::Numbers { low: Expr::integer(1), high: Expr::integer(steps) };
        let layers = vec![Layer::For { item: step, index: None, source }];
        Self { layers, count: Length::up_to(steps.into()), ..Self::new() }
    }

    /// Leaves all its loops.
    pub fn stop(&self) -> Vec<Statement> {
        match self.layers.first() {
            Some(Layer::For { item, .. }) => vec![Statement::Break(item.clone())],
            _ => Vec::new(),
        }
    }

    pub fn around(self, body: Vec<Statement>) -> Vec<Statement> {
        let mut body = if self.is_unreached { vec![Statement::unreachable()] } else { body };
        // Built from the inside out and back to front, so that each `let` is only appended.
        body.reverse();
        for layer in self.layers.into_iter().rev() {
            let inside = || body.iter().rev().cloned().collect();
            match layer {
                Layer::For { item, index, source } => {
                    body = vec![Statement::For { item, index, source, body: inside() }]
                }
                Layer::Where(condition) => body = vec![Statement::when(condition, inside())],
                Layer::Let(setup) => body.extend(setup.into_iter().rev()),
            }
        }
        body.reverse();
        body
    }

    fn add(&mut self, layer: Layer) {
        if !self.is_unreached {
            self.layers.push(layer);
        }
    }
}

impl Checker<'_> {
    /// Checks `body` inside the clauses. It gives `None` if no item can get that far, and the body
    /// then has no type either.
    pub(super) fn iterate<T>(
        &mut self,
        clauses: &[Clause],
        body: impl FnOnce(&mut Self, &Iteration) -> Checked<T>,
    ) -> Checked<(Iteration, Option<T>)> {
        self.iterate_with(clauses, None, body)
    }

    /// As `iterate`. With `only`, it is for just that one of the items of a list that is written
    /// out.
    pub(super) fn iterate_with<T>(
        &mut self,
        clauses: &[Clause],
        only: Option<&Type>,
        body: impl FnOnce(&mut Self, &Iteration) -> Checked<T>,
    ) -> Checked<(Iteration, Option<T>)> {
        if clauses.iter().filter(|clause| !matches!(clause, Clause::Let(..))).count()
            > MOST_NESTED_CLAUSES
        {
            return Err(too_deep(self.builder.site));
        }
        let mut iteration = Iteration::new();
        let was_unreached = self.builder.is_unreached;
        let inside = |checker: &mut Self| {
            for clause in clauses {
                checker.clause(clause, only, &mut iteration)?;
                if iteration.is_unreached && only.is_some() {
                    return Ok(None);
                }
            }
            body(checker, &iteration).map(Some)
        };
        let result = self.within(|place| place.nesting += 1, |checker| checker.scoped(inside));
        self.builder.is_unreached = was_unreached;

        match result {
            Err(_) if iteration.is_unreached => Ok((iteration, None)),
            result => Ok((iteration, result?)),
        }
    }

    /// The list, and the type of its items if the condition holds for all of them. It stays
    /// assumed.
    pub(super) fn items_where(
        &mut self,
        condition: &Condition,
        iteration: &Iteration,
    ) -> Option<(Term, Type)> {
        let WholeList { list, item } = iteration.whole_list.clone()?;
        self.builder
            .knowledge
            .assume(condition)
            .then(|| (list, self.builder.refine_type(item).expr.ty))
    }

    fn clause(
        &mut self,
        clause: &Clause,
        only: Option<&Type>,
        iteration: &mut Iteration,
    ) -> Checked<()> {
        match clause {
            Clause::For { item, index, source } => {
                self.for_clause(item, index.as_ref(), source, only, iteration)?
            }
            Clause::Let(name, formula) => {
                let mut setup = Vec::new();
                self.define(name, formula, &mut setup)?;
                iteration.add(Layer::Let(setup));
            }
            Clause::Where(condition) => {
                let condition = self.condition(condition)?;
                iteration.add(Layer::Where(condition.expr.clone()));
                if !self.builder.knowledge.proves(condition.condition()) {
                    iteration.count.min = 0;
                    iteration.whole_list = None;
                }
                self.assume_for_items(condition.condition(), iteration);
            }
        }
        Ok(())
    }

    fn assume_for_items(&mut self, condition: &Condition, iteration: &mut Iteration) {
        let mark = self.builder.knowledge.mark();
        if self.builder.knowledge.assume(condition) {
            return;
        }
        self.builder.knowledge.restore(mark);
        self.builder.is_unreached = true;
        self.place.become_unreached();
        iteration.is_unreached = true;
        iteration.count = Length::exactly(0);
        iteration.whole_list = None;
    }

    fn for_clause(
        &mut self,
        name: &Name,
        index: Option<&Name>,
        source: &ast::Expr,
        only: Option<&Type>,
        iteration: &mut Iteration,
    ) -> Checked<()> {
        iteration.items = None;
        iteration.whole_list = None;
        let variable = self.builder.variable(&name.text);
        let run = match &source.kind {
            ExprKind::Binary(Operator::Range, low, high) => {
                self.run_over_numbers(&variable, low, high)?
            }
            _ => self.run_over_list(&variable, source, only, iteration)?,
        };
        let is_of_nothing = run.item.ty().is_never();
        let mut condition =
            run.condition.and(Condition::at_least(&run.last_index, &Linear::constant(0)));
        self.scope.define(&name.text, run.item);

        let index = index.map(|name| {
            let variable = self.builder.variable(&name.text);
            let ty = Type::integer(Range::new(0, run.count.max.saturating_sub(1)));
            let index = self.builder.opaque(variable.of(ty));
            condition = condition.clone().and(Condition::at_least(&run.last_index, index.linear()));
            self.scope.define(&name.text, index);
            variable
        });
        iteration.count = iteration.count.times(run.count);
        iteration.add(Layer::For { item: variable, index, source: run.source });
        self.assume_for_items(&condition.and(Condition::Known(!is_of_nothing)), iteration);
        // The items of `[]` have no type to check anything with.
        if is_of_nothing { Err(Diagnostic::echo()) } else { Ok(()) }
    }

    fn run_over_list(
        &mut self,
        variable: &Variable,
        syntax: &ast::Expr,
        only: Option<&Type>,
        iteration: &mut Iteration,
    ) -> Checked<Run> {
        let list = self.expression(syntax)?;
        let list = self.builder.as_collection(&list)?;
        let ty = list.ty().as_list();

        // Named by its list and its place, so that the same sum is the same value wherever it is
        // written.
        let operation =
            Operation::Item { nesting: self.place.nesting, clause: iteration.layers.len() };
        let item = self.builder.derived(
            variable.of(only.unwrap_or(&ty.item).clone()),
            operation,
            &[&list],
        );
        if let Symbol::Term(term) = list.symbol
            && iteration.layers.is_empty()
        {
            iteration.items.clone_from(&ty.items);
            iteration.whole_list = Some(WholeList { list: term, item: item.clone() });
        }
        Ok(Run {
            source: Source::Items(list.expr.clone()),
            item,
            count: ty.length,
            last_index: self.builder.length(&list)?.linear().offset(-1),
            condition: Condition::Known(true),
        })
    }

    fn run_over_numbers(
        &mut self,
        variable: &Variable,
        low: &ast::Expr,
        high: &ast::Expr,
    ) -> Checked<Run> {
        let span = low.span.to(high.span);
        let low = self.whole(low)?;
        let high = self.whole(high)?;
        let last_index = high.linear().minus(low.linear());
        let differences = high.range().combine(low.range(), |high, low| high - low);
        let differences = self.builder.knowledge.refine(&last_index, &differences);

        let steps_to = |last: BigInt| {
            u32::try_from((last + 1_u8).max(BigInt::ZERO)).ok().filter(|steps| *steps <= MOST_STEPS)
        };
        let width = Width::of(&low.range().hull(high.range()));
        let (Some(fewest), Some(most), ..=128) =
            (steps_to(differences.low), steps_to(differences.high), width.bits)
        else {
            let message = format!(
                "this range can be longer than the limit of {MOST_STEPS} steps, or wider than 128 bits"
            );
            return Err(Diagnostic::new("unbounded-loop", span, message)
                .help("bound its ends: give the input a `max`, or add an error whose `when` rules out more"));
        };
        self.count_steps(fewest, span)?;

        let lowest = &low.range().low;
        let range = Range::new(lowest.clone(), lowest.max(&high.range().high).clone());
        let item = self.builder.opaque(variable.of(NumberType::whole(range, width).into()));
        let condition = Condition::at_least(item.linear(), low.linear())
            .and(Condition::at_least(high.linear(), item.linear()));
        Ok(Run {
            source: Source::Numbers { low: low.expr.cast(width), high: high.expr.cast(width) },
            item,
            count: Length::new(fewest.into(), most.into()),
            last_index,
            condition,
        })
    }

    /// Ranges inside one another share the limit, as far as their lengths are certain. Steps that
    /// depend on the input are counted when they are taken.
    fn count_steps(&mut self, fewest: u32, span: Span) -> Checked<()> {
        self.place.counted = self.place.counted.saturating_mul(fewest.max(1).into());
        if self.place.counted <= MOST_STEPS.into() {
            return Ok(());
        }
        let message = format!(
            "with the ranges around it, this takes more than the limit of {MOST_STEPS} steps"
        );
        Err(Diagnostic::new("unbounded-loop", span, message)
            .help("count over fewer numbers, or work the result out with a formula"))
    }
}
