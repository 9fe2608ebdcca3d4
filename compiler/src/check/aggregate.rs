//! Functions of all the items of a list. Each becomes one loop, with no list built on the way.

use std::borrow::Cow;

use super::Checker;
use super::integer::checked_width;
use super::iteration::Iteration;
use super::value::Value;
use crate::diagnostic::{Checked, Diagnostic};
use crate::facts::{Symbol, Term};
use crate::model::ir::{Expr, Kind, Statement};
use crate::model::{Length, NumberType, Range, Type, Unit};
use crate::source::{Name, Span};
use crate::syntax::ast::{self, Clause, Each, ExprKind};

/// What an ordering function makes of its keys and values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arrangement {
    Sorted,
    Distinct,
    Keyed,
    Grouped,
}

/// Which item a search keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pick {
    First,
    Last,
    Least,
    Greatest,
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
    Cow::Owned(Each {
        item: ExprKind::Name("$item".to_owned()).at(argument.span),
        clauses: vec![clause],
        keys: Vec::new(),
    })
}

fn without_keys(each: &Each) -> Checked<()> {
    each.keys.first().map_or(Ok(()), |(key, _)| {
        Err(Diagnostic::new("wrong-arguments", key.span, "`by` has no meaning here")
            .help("it goes inside sort, distinct, group, object, min and max"))
    })
}

impl Checker<'_> {
    fn item_of(&mut self, each: &Each) -> Checked<Value> {
        self.within(|place| place.owner.push_str("_item"), |checker| checker.stored(&each.item))
    }

    fn nothing(&mut self, iteration: Iteration, result: Value) -> Value {
        result.after(iteration.around(Vec::new()))
    }

    pub(super) fn collect(&mut self, each: &Each) -> Checked<Value> {
        without_keys(each)?;
        let (iteration, item) = self.iterate(&each.clauses, |checker, _| checker.item_of(each))?;
        let Some(item) = item else {
            return self.list_of(Vec::new()).map(|empty| self.nothing(iteration, empty));
        };
        let (filling, ty) = (self.filling(), Type::list(item.ty().clone(), iteration.count, false));
        let whole_list = iteration.whole_list.clone();
        let body = vec![filling.push(item.expr)];
        let list = self.opaque(filling.finish(iteration.around(body), ty));
        Ok(self.as_long_as(whole_list.map(|(source, _)| Symbol::Term(source)), list))
    }

    /// A result that depends only on a whole list and on what is made of each item, so that a guard
    /// on it holds wherever it is written again.
    fn summary(
        &mut self,
        expr: Expr,
        operation: &str,
        whole_list: Option<(Term, Value)>,
        made: &Value,
    ) -> Value {
        match whole_list {
            // The item's name depends on the loops around it, so it is left out where it adds
            // nothing.
            Some((list, item))
                if item.symbol == made.symbol
                    && item.unit() == made.unit()
                    && item.ty().held_as(made.ty()) =>
            {
                let term = self.terms.of(operation, &[&Symbol::Term(list)]);
                self.named(expr, term)
            }
            Some((_, item)) => self.derived(expr, operation, &[&item, made]),
            None => self.opaque(expr),
        }
    }

    /// The sum of the items, or with `counting` their number.
    pub(super) fn sum(&mut self, each: &Each, counting: bool, span: Span) -> Checked<Value> {
        without_keys(each)?;
        let (before, mut summand) = (self.terms.fresh(), None);
        let (iteration, item) = self.iterate(&each.clauses, |checker, iteration| {
            let item = checker.expression(&each.item).map(|item| checker.narrowed(item))?;
            if item.ty().is_quotient() && !counting {
                summand = Some(checker.summand(&item, iteration.count.max, before, span)?);
            }
            match item.ty() {
                Type::Boolean if counting => {
                    checker.choose(vec![(item, Value::integer(1), span)], (Value::integer(0), span))
                }
                _ if counting => Ok(Value::integer(1).after(item.effects())),
                _ if item.is_numeric() => Ok(item),
                _ => Err(item.mismatch(each.item.span, "a number")),
            }
        })?;
        let Some(item) = item else { return Ok(self.nothing(iteration, Value::integer(0))) };
        if let Some(summand) = summand {
            return self.sum_of_quotients(iteration, &item, summand, span);
        }
        let whole_list = iteration.whole_list.clone();
        let range = item.range().combine(&iteration.count.range(), |item, count| item * count);
        let width = checked_width(&range.hull(&Range::point(0)).hull(&item.range()), span)?;
        let (total, ty) =
            (self.variable("total"), Type::Number(NumberType { range, width, unit: Unit::WHOLE }));
        let add = Statement::Assign(
            total.clone(),
            Kind::Infix("+", total.of(ty.clone()), item.expr.count().cast(width)).of(ty.clone()),
        );
        let statements = [
            vec![Statement::LetMutable(total.clone(), Value::integer(0).expr.cast(width))],
            iteration.around(vec![add]),
        ]
        .concat();
        Ok(self.summary(
            Expr::block(statements, total.of(ty).in_unit(item.number_type().unit)),
            "sum",
            whole_list,
            &item,
        ))
    }

    /// `any`, or with `all` its opposite over the opposite conditions.
    pub(super) fn any(&mut self, each: &Each, all: bool) -> Checked<Value> {
        without_keys(each)?;
        let (iteration, found) = self.iterate(&each.clauses, |checker, iteration| {
            let test = checker.condition(&each.item)?;
            let passed = if all { test.clone() } else { test.not() };
            Ok((test, checker.items_where(passed.condition(), iteration)))
        })?;
        let Some((test, items)) = found else {
            return Ok(self.nothing(iteration, Value::boolean(all)));
        };
        let result = self.variable("holds");
        let decided =
            [vec![Statement::Assign(result.clone(), Value::boolean(!all).expr)], iteration.stop()]
                .concat();
        let body =
            vec![Statement::If(if all { test.not() } else { test }.expr, decided, Vec::new())];
        let statements = [
            vec![Statement::LetMutable(result.clone(), Value::boolean(all).expr)],
            iteration.around(body),
        ]
        .concat();
        let term = self.terms.fresh();
        items
            .into_iter()
            .for_each(|(list, item)| self.knowledge.set_items_when((term, all), list, item));
        Ok(self.named(Expr::block(statements, result.of(Type::Boolean)), term))
    }

    pub(super) fn worst(&mut self, findings: &ast::Expr) -> Checked<Value> {
        self.pick(&each_of(findings), Pick::Least)
    }

    /// One item, which is absent if there may be none.
    pub(super) fn pick(&mut self, each: &Each, pick: Pick) -> Checked<Value> {
        let ordered = matches!(pick, Pick::Least | Pick::Greatest);
        if !ordered {
            without_keys(each)?;
        }
        let (iteration, found) = self.iterate(&each.clauses, |checker, _| {
            let mut setup = Vec::new();
            let (item, key) = if ordered {
                checker.item_and_key(each, &mut setup).map(|(item, key)| (item, Some(key)))?
            } else {
                (checker.item_of(each)?, None)
            };
            if let Type::Optional(_) = item.ty() {
                Err(item.mismatch(each.item.span, ""))
            } else {
                Ok((setup, item, key))
            }
        })?;
        let Some((mut body, item, key)) = found else {
            let absent = self.absent();
            return Ok(self.nothing(iteration, absent));
        };
        let whole_list = iteration.whole_list.clone().filter(|_| each.keys.is_empty());
        let never_empty = iteration.count.min > 0 || self.one_always_passes(each, &iteration);
        let (chosen, ty) = (self.variable("chosen"), item.ty().clone().optional());
        let mut statements =
            vec![Statement::LetMutable(chosen.clone(), Kind::Absent.of(ty.clone()))];
        let keep = vec![Statement::Assign(
            chosen.clone(),
            Kind::Present(item.expr.clone()).of(ty.clone()),
        )];
        match key {
            Some(key) => {
                let best = self.variable("best");
                statements.push(Statement::LetMutable(best.clone(), Kind::Path("None").internal()));
                let path = if pick == Pick::Least { "list::lowers" } else { "list::raises" };
                let improves = Kind::Runtime(
                    path,
                    vec![Kind::Prefix("&mut ", best.of(Type::Internal)).internal(), key],
                )
                .of(Type::Boolean);
                body.push(Statement::If(improves, keep, Vec::new()));
            }
            None => body.extend(
                [keep, if pick == Pick::First { iteration.stop() } else { Vec::new() }].concat(),
            ),
        }
        statements.extend(iteration.around(body));
        let result = if never_empty {
            Kind::Runtime("proven", vec![chosen.of(ty)]).of(item.ty().clone())
        } else {
            chosen.of(ty)
        };
        let picked =
            self.summary(Expr::block(statements, result), &format!("{pick:?}"), whole_list, &item);
        Ok(self.sharpen(picked))
    }

    /// In a banded table the lowest band usually takes whatever the others leave.
    fn one_always_passes(&mut self, each: &Each, iteration: &Iteration) -> bool {
        iteration.items.iter().flatten().any(|only| {
            self.iterate_with(&each.clauses, Some(only), |_, _| Ok(()))
                .is_ok_and(|(one, _)| one.count.min > 0)
        })
    }

    /// The item, and what it is ordered by: its keys, or else itself.
    fn item_and_key(&mut self, each: &Each, setup: &mut Vec<Statement>) -> Checked<(Value, Expr)> {
        let item = self.item_of(each)?;
        let item = self.share("item", &item, setup);
        if each.keys.is_empty() {
            return Ok((item.clone(), orderable(item, each.item.span)?.expr));
        }
        let mut keys = Vec::new();
        for (syntax, descending) in &each.keys {
            let key = orderable(self.stored(syntax)?, syntax.span)?.expr;
            keys.push(if *descending {
                Kind::Runtime("Reverse", vec![key]).internal()
            } else {
                key
            });
        }
        Ok((
            item,
            <[Expr; 1]>::try_from(keys)
                .map_or_else(|keys| Kind::Tuple(keys).internal(), |[key]| key),
        ))
    }

    /// The item, and the key that a map files it under.
    fn item_and_map_key(
        &mut self,
        each: &Each,
        setup: &mut Vec<Statement>,
        span: Span,
    ) -> Checked<(Value, Expr)> {
        let [(syntax, false)] = each.keys.as_slice() else {
            return Err(Diagnostic::new(
                "wrong-arguments",
                span,
                "this needs one key, which does not descend",
            )
            .help("write `value for item in list by key`"));
        };
        let item = self.item_of(each)?;
        let item = self.share("item", &item, setup);
        let key = orderable(self.stored(syntax)?, syntax.span)?;
        Ok((
            item,
            if let Type::Enum(_) = key.ty() { self.as_text(&key, syntax.span)? } else { key }.expr,
        ))
    }

    pub(super) fn arrange(
        &mut self,
        each: &Each,
        arrangement: Arrangement,
        span: Span,
    ) -> Checked<Value> {
        let is_map = matches!(arrangement, Arrangement::Keyed | Arrangement::Grouped);
        let mut body = Vec::new();
        let (iteration, found) = self.iterate(&each.clauses, |checker, _| {
            if is_map {
                checker.item_and_map_key(each, &mut body, span)
            } else {
                checker.item_and_key(each, &mut body)
            }
        })?;
        let Some((item, key)) = found else {
            let empty = self.list_of(Vec::new())?;
            let empty = if is_map {
                empty.with(empty.expr.retyped(empty.ty().clone().keyed()))
            } else {
                empty
            };
            return Ok(self.nothing(iteration, empty));
        };
        let (all, item_type) = (iteration.count, item.ty().clone());
        let some = Length::new(all.min.min(1), all.max);
        let (path, ty) = match arrangement {
            Arrangement::Sorted => ("list::sorted", Type::list(item_type, all, false)),
            Arrangement::Distinct => ("list::distinct", Type::list(item_type, some, false)),
            Arrangement::Keyed => {
                ("list::keyed", Type::list(Type::entry(key.ty.clone(), item_type), some, true))
            }
            Arrangement::Grouped => {
                let group = Type::list(item_type, Length::new(1, all.max.max(1)), false);
                ("list::grouped", Type::list(Type::entry(key.ty.clone(), group), some, true))
            }
        };
        let filling = self.filling();
        body.push(filling.push(Kind::Tuple(vec![key, item.expr]).internal()));
        let whole_list =
            iteration.whole_list.clone().filter(|_| arrangement == Arrangement::Sorted);
        let arranged = self.opaque(filling.finish_with(iteration.around(body), |pairs| {
            Kind::Runtime(path, vec![Expr::arena(), pairs]).of(ty)
        }));
        Ok(self.as_long_as(whole_list.map(|(source, _)| Symbol::Term(source)), arranged))
    }
}

fn orderable(key: Value, span: Span) -> Checked<Value> {
    match key.ty() {
        Type::Boolean | Type::Number(_) | Type::Text { .. } | Type::Bytes(_) | Type::Enum(_) => {
            Ok(key)
        }
        Type::Optional(_) => Err(key.mismatch(span, "")),
        _ => Err(key
            .mismatch(span, "something with an order")
            .help("name a key with `by`: `item for item in list by item.field`")),
    }
}
