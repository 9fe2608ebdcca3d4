//! Functions of all the items of a list. Each becomes one loop, with no list built on the way.

use std::borrow::Cow;

use super::Checker;
use super::iteration::{Iteration, WholeList};
use crate::diagnostic::{Checked, Diagnostic};
use crate::facts::{Operation, Symbol};
use crate::ir::{Arithmetic, Arrangement, Builtin, Expr, Kind, SortKey, Statement};
use crate::lower::{Case, Summand, Value};
use crate::model::{Length, NumberType, Range, Type};
use crate::source::Name;
use crate::syntax::ast::{self, Clause, Each, ExprKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Total {
    Sum,
    Count,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quantifier {
    Any,
    All,
}

/// Which item a search keeps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pick {
    First,
    Last,
    Least,
    Greatest,
}

/// An item with what it is ordered or filed by.
struct Keyed {
    setup: Vec<Statement>,
    item: Value,
    keys: Vec<SortKey>,
}

impl Keyed {
    fn pushed(mut self) -> Vec<Statement> {
        self.setup.push(Statement::Push { keys: self.keys, item: self.item.expr });
        self.setup
    }
}

/// The argument as `item for item in list`, if it is not written so.
pub fn each_of(argument: &ast::Expr) -> Cow<'_, Each> {
    if let ExprKind::Each(each) = &argument.kind {
        return Cow::Borrowed(each);
    }
    let clause = Clause::For {
        item: Name::new("$item", argument.span),
        index: None,
        source: argument.clone(),
    };
    let item = ExprKind::Name("$item".to_owned()).at(argument.span);
    Cow::Owned(Each { item, clauses: vec![clause], keys: Vec::new() })
}

fn require_no_keys(each: &Each) -> Checked<()> {
    let Some((key, _)) = each.keys.first() else { return Ok(()) };
    Err(Diagnostic::new("wrong-arguments", key.span, "`by` has no meaning here")
        .help("it goes inside sort, distinct, group, object, min and max"))
}

/// The result where no item gets through the clauses, which must still run.
fn of_no_items(iteration: Iteration, result: Value) -> Value {
    result.after(iteration.around(Vec::new()))
}

impl Checker<'_> {
    fn item(&mut self, each: &Each) -> Checked<Value> {
        self.as_item(|checker| checker.stored(&each.item))
    }

    pub(super) fn collect(&mut self, each: &Each) -> Checked<Value> {
        require_no_keys(each)?;
        let (iteration, item) = self.iterate(&each.clauses, |checker, _| checker.item(each))?;
        let Some(item) = item else {
            return Ok(of_no_items(iteration, self.builder.list_of(Vec::new())?));
        };
        let ty = Type::list(item.ty().clone(), iteration.count);
        Ok(self.gather(iteration, Arrangement::AsGiven, vec![Statement::push(item.expr)], ty))
    }

    fn gather(
        &mut self,
        iteration: Iteration,
        arrangement: Arrangement,
        body: Vec<Statement>,
        ty: Type,
    ) -> Value {
        let source = iteration.whole_list.as_ref().map(|whole| Symbol::Term(whole.list));
        let list = self.builder.opaque(Kind::Gather(arrangement, iteration.around(body)).of(ty));
        if let (Some(source), Arrangement::AsGiven | Arrangement::Sorted) = (source, arrangement) {
            self.builder.learn_same_length(&source, &list.symbol);
        }
        list
    }

    /// A result that depends only on a whole list and on what is made of each item, so that a guard
    /// on it holds wherever it is written again.
    fn summary(
        &mut self,
        expr: Expr,
        operation: Operation,
        whole_list: Option<WholeList>,
        made: &Value,
    ) -> Value {
        match whole_list {
            // The item's name depends on the loops around it, so it is left out where it adds
            // nothing.
            Some(WholeList { list, item })
                if item.symbol == made.symbol && item.reading() == made.reading() =>
            {
                let term = self.builder.terms.of(operation, &[&Symbol::Term(list)]);
                self.builder.named(expr, term)
            }
            Some(WholeList { item, .. }) => self.builder.derived(expr, operation, &[&item, made]),
            None => self.builder.opaque(expr),
        }
    }

    pub(super) fn total(&mut self, each: &Each, total: Total) -> Checked<Value> {
        require_no_keys(each)?;
        let before = self.builder.terms.fresh();
        let (iteration, found) = self.iterate(&each.clauses, |checker, iteration| {
            let item = checker.addend(&each.item, total)?;
            let summand = item
                .ty()
                .is_quotient()
                .then(|| checker.builder.summand(&item, iteration.count.max, before));
            Ok((summand.transpose()?, item))
        })?;
        match found {
            Some((Some(summand), item)) if !iteration.is_unreached => {
                self.sum_of_quotients(iteration, &item, summand)
            }
            Some((None, item)) => self.sum_of_counts(iteration, &item),
            _ => Ok(of_no_items(iteration, Value::integer(0))),
        }
    }

    /// What an item adds to a total.
    fn addend(&mut self, syntax: &ast::Expr, total: Total) -> Checked<Value> {
        let item = self.expression(syntax)?;
        let item = self.builder.refine_type(item);
        match (total, item.ty()) {
            (Total::Count, Type::Boolean) => self.builder.choose(
                vec![Case { condition: item, result: Value::integer(1) }],
                Value::integer(0),
            ),
            (Total::Count, _) => Ok(Value::integer(1).after(item.effects())),
            (Total::Sum, _) if item.is_numeric() => Ok(item),
            (Total::Sum, _) => Err(item.mismatch("a number")),
        }
    }

    fn sum_of_counts(&mut self, iteration: Iteration, item: &Value) -> Checked<Value> {
        let range = item.range().combine(&iteration.count.range(), |item, count| item * count);
        let on_the_way = range.hull(&Range::point(0));
        let width = self.builder.width_for(&on_the_way.hull(item.range()))?;
        let running = Type::from(NumberType::whole(on_the_way, width));

        let total = self.builder.variable("total");
        let added = Kind::Arithmetic(
            Arithmetic::Add,
            total.of(running.clone()),
            item.expr.count().cast(width),
        );
        let whole_list = iteration.whole_list.clone();
        let mut statements =
            vec![Statement::LetMutable(total.clone(), Expr::integer(0).cast(width))];
        statements
            .extend(iteration.around(vec![Statement::Assign(total.clone(), added.of(running))]));

        let sum =
            total.of(NumberType::whole(range, width).into()).in_unit(item.ty().as_number().unit);
        Ok(self.summary(Expr::block(statements, sum), Operation::Sum, whole_list, item))
    }

    fn sum_of_quotients(
        &mut self,
        iteration: Iteration,
        item: &Value,
        summand: Summand,
    ) -> Checked<Value> {
        let zero = self.builder.empty_quotient_sum(summand, iteration.count.max)?;
        let variable = self.builder.variable("total");
        let total = variable.of(zero.ty.clone());
        let added = Kind::Builtin(Builtin::AddQuotient, vec![total.clone(), item.expr.clone()])
            .of(zero.ty.clone());

        let mut statements = vec![Statement::LetMutable(variable.clone(), zero)];
        statements.extend(iteration.around(vec![Statement::Assign(variable, added)]));
        Ok(self.builder.opaque(Expr::block(statements, total)))
    }

    pub(super) fn quantify(&mut self, each: &Each, quantifier: Quantifier) -> Checked<Value> {
        require_no_keys(each)?;
        // What it gives unless an item decides otherwise.
        let undecided = quantifier == Quantifier::All;
        let (iteration, found) = self.iterate(&each.clauses, |checker, iteration| {
            let test = checker.condition(&each.item)?;
            let passes = if undecided { test } else { test.not() };
            let items = checker.items_where(passes.condition(), iteration);
            Ok((passes, items))
        })?;
        let Some((passes, items)) = found.filter(|_| !iteration.is_unreached) else {
            return Ok(of_no_items(iteration, Value::boolean(undecided)));
        };

        let result = self.builder.variable("holds");
        let mut decide = vec![Statement::Assign(result.clone(), Expr::boolean(!undecided))];
        decide.extend(iteration.stop());
        let mut statements = vec![Statement::LetMutable(result.clone(), Expr::boolean(undecided))];
        statements.extend(iteration.around(vec![Statement::when(passes.expr.negated(), decide)]));

        let term = self.builder.terms.fresh();
        if let Some((list, item)) = items {
            self.builder.knowledge.set_items_when(term, undecided, list, item);
        }
        Ok(self.builder.named(Expr::block(statements, result.of(Type::Boolean)), term))
    }

    pub(super) fn worst(&mut self, findings: &ast::Expr) -> Checked<Value> {
        self.pick(&each_of(findings), Pick::Least)
    }

    /// One item, which is absent if there may be none.
    pub(super) fn pick(&mut self, each: &Each, pick: Pick) -> Checked<Value> {
        let is_by_order = matches!(pick, Pick::Least | Pick::Greatest);
        if !is_by_order {
            require_no_keys(each)?;
        }
        let (iteration, found) = self.iterate(&each.clauses, |checker, _| {
            let keyed = if is_by_order {
                checker.ordered_item(each)?
            } else {
                Keyed { setup: Vec::new(), item: checker.item(each)?, keys: Vec::new() }
            };
            keyed.item.require_present().map(|()| keyed)
        })?;
        let Some(keyed) = found else { return Ok(of_no_items(iteration, self.builder.absent())) };
        let item = keyed.item.clone();
        if iteration.is_unreached {
            return Ok(of_no_items(iteration, self.builder.absent_of(item.ty().clone())));
        }

        let whole_list = iteration.whole_list.clone().filter(|_| each.keys.is_empty());
        let is_never_empty = iteration.count.min > 0 || self.one_always_passes(each, &iteration);
        let best = |arrangement, iteration: Iteration| {
            Kind::Gather(arrangement, iteration.around(keyed.pushed()))
                .of(item.ty().clone().optional())
        };
        let (operation, chosen) = match pick {
            Pick::First => (Operation::First, self.by_place(iteration, &item, pick)),
            Pick::Last => (Operation::Last, self.by_place(iteration, &item, pick)),
            Pick::Least => (Operation::Least, best(Arrangement::Least, iteration)),
            Pick::Greatest => (Operation::Greatest, best(Arrangement::Greatest, iteration)),
        };

        let chosen = if is_never_empty { chosen.proven() } else { chosen };
        let picked = self.summary(chosen, operation, whole_list, &item);
        Ok(self.builder.refine(picked))
    }

    /// The first or the last item, as an optional.
    fn by_place(&mut self, iteration: Iteration, item: &Value, pick: Pick) -> Expr {
        let ty = item.ty().clone().optional();
        let chosen = self.builder.variable("chosen");
        let mut keep = vec![Statement::Assign(
            chosen.clone(),
            Kind::Present(item.expr.clone()).of(ty.clone()),
        )];
        if pick == Pick::First {
            keep.extend(iteration.stop());
        }
        let mut statements =
            vec![Statement::LetMutable(chosen.clone(), Kind::Absent.of(ty.clone()))];
        statements.extend(iteration.around(keep));
        Expr::block(statements, chosen.of(ty))
    }

    /// In a banded table the lowest band usually takes whatever the others leave.
    fn one_always_passes(&mut self, each: &Each, iteration: &Iteration) -> bool {
        let Some(items) = &iteration.items else { return false };
        items.iter().any(|only| {
            let tried = self.iterate_with(&each.clauses, Some(only), |_, _| Ok(()));
            tried.is_ok_and(|(one, _)| one.count.min > 0)
        })
    }

    /// The item, ordered by its keys, or else by itself.
    fn ordered_item(&mut self, each: &Each) -> Checked<Keyed> {
        let mut keyed = self.shared_item(each)?;
        if each.keys.is_empty() {
            require_order(&keyed.item)?;
            keyed.keys.push(SortKey { value: keyed.item.expr.clone(), descends: false });
        }
        for (syntax, descends) in &each.keys {
            let key = self.stored(syntax)?;
            require_order(&key)?;
            keyed.keys.push(SortKey { value: key.expr, descends: *descends });
        }
        Ok(keyed)
    }

    /// The item, with the key that a map files it under.
    fn filed_item(&mut self, each: &Each) -> Checked<Keyed> {
        let [(syntax, false)] = each.keys.as_slice() else {
            let message = "this needs one key, which does not descend";
            return Err(Diagnostic::new("wrong-arguments", self.builder.site, message)
                .help("write `value for item in list by key`"));
        };
        let mut keyed = self.shared_item(each)?;
        let key = self.stored(syntax)?;
        require_order(&key)?;
        let value = self.builder.convert(&key.expr, &key.ty().as_text());
        keyed.keys.push(SortKey { value, descends: false });
        Ok(keyed)
    }

    /// The item is worked out before its keys.
    fn shared_item(&mut self, each: &Each) -> Checked<Keyed> {
        let mut setup = Vec::new();
        let item = self.item(each)?;
        let item = self.builder.share("item", &item, &mut setup);
        Ok(Keyed { setup, item, keys: Vec::new() })
    }

    pub(super) fn arrange(&mut self, each: &Each, arrangement: Arrangement) -> Checked<Value> {
        let is_map = matches!(arrangement, Arrangement::Keyed | Arrangement::Grouped);
        let (iteration, found) = self.iterate(&each.clauses, |checker, _| {
            if is_map { checker.filed_item(each) } else { checker.ordered_item(each) }
        })?;
        let Some(keyed) = found else {
            let empty = self.builder.list_of(Vec::new())?;
            let empty = if is_map { empty.retyped(empty.ty().clone().keyed()) } else { empty };
            return Ok(of_no_items(iteration, empty));
        };

        let all = iteration.count;
        let some = Length::new(all.min.min(1), all.max);
        let item = keyed.item.ty().clone();
        let key = keyed.keys.first().map_or(Type::Never, |key| key.value.ty.clone());
        let ty = match arrangement {
            Arrangement::Keyed => Type::map(key, item, some),
            Arrangement::Grouped => {
                Type::map(key, Type::list(item, Length::new(1, all.max.max(1))), some)
            }
            Arrangement::Distinct => Type::list(item, some),
            _ => Type::list(item, all),
        };
        Ok(self.gather(iteration, arrangement, keyed.pushed(), ty))
    }
}

fn require_order(key: &Value) -> Checked<()> {
    key.require_present()?;
    if key.ty().is_single() {
        return Ok(());
    }
    Err(key
        .mismatch("something with an order")
        .help("name a key with `by`: `item for item in list by item.field`"))
}
