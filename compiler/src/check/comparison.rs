//! Comparisons, membership and logic. Each yields the condition that a branch under it may assume.

use super::Checker;
use super::integer::checked_width;
use super::value::Value;
use crate::diagnostic::{Checked, Diagnostic};
use crate::facts::{Condition, Linear, Symbol};
use crate::model::ir::{Expr, Kind, Statement};
use crate::model::{Length, Range, Type};
use crate::source::Span;
use crate::syntax::ast::{self, Comparison, ExprKind, Operator};

impl Value {
    pub fn not(&self) -> Self {
        let kind = match &*self.expr.kind {
            Kind::Boolean(truth) => Kind::Boolean(!truth),
            Kind::Method("is_some", optional, _) => {
                Kind::Method("is_none", optional.clone(), Vec::new())
            }
            Kind::Infix("==", left, right) => Kind::Infix("!=", left.clone(), right.clone()),
            _ => Kind::Prefix("!", self.expr.clone()),
        };
        Self::new(kind.of(Type::Boolean), Symbol::Truth(self.condition().negated()))
    }

    pub fn is_present(&self) -> Self {
        match self.ty() {
            Type::Optional(_) => Self::new(
                self.expr.clone().method("is_some", Vec::new(), Type::Boolean),
                Symbol::Truth(self.presence()),
            ),
            _ => Self::boolean(true).after(self.effects()),
        }
    }

    /// What must still run when the value itself is not needed.
    pub fn effects(&self) -> Vec<Statement> {
        self.expr.can_refuse().then(|| Statement::Evaluate(self.expr.clone())).into_iter().collect()
    }
}

impl Checker<'_> {
    pub(super) fn logical(
        &mut self,
        is_and: bool,
        left: &ast::Expr,
        right: &ast::Expr,
    ) -> Checked<Value> {
        let left = self.condition(left)?;
        let undecided = if is_and { left.condition().clone() } else { left.condition().negated() };
        match self.supposing(&undecided, |checker| checker.condition(right))? {
            Some(right) => Ok(self.connect(is_and, &left, &right)),
            None => self.skip(right).map(|()| left),
        }
    }

    pub(super) fn connect(&mut self, is_and: bool, left: &Value, right: &Value) -> Value {
        match (&*left.expr.kind, &*right.expr.kind) {
            (Kind::Boolean(neutral), _) if *neutral == is_and => right.clone(),
            (_, Kind::Boolean(neutral)) if *neutral == is_and => left.clone(),
            _ => {
                let expr = Kind::Infix(
                    if is_and { "&&" } else { "||" },
                    left.expr.clone(),
                    right.expr.clone(),
                )
                .of(Type::Boolean);
                let (left, right) = (left.condition().clone(), right.condition().clone());
                self.truth(expr, if is_and { left.and(right) } else { left.or(right) })
            }
        }
    }

    pub(super) fn comparison(
        &mut self,
        comparison: Comparison,
        left: &ast::Expr,
        right: &ast::Expr,
    ) -> Checked<Value> {
        let (left_value, right_value) = (self.expression(left)?, self.expression(right)?);
        self.unambiguous(left, &left_value, &right_value)?;
        self.unambiguous(right, &right_value, &left_value)?;
        self.compare(comparison, &left_value, &right_value, [left.span, right.span])
    }

    /// A name must not also be a word of the enum that it meets.
    fn unambiguous(&self, syntax: &ast::Expr, value: &Value, other: &Value) -> Checked<()> {
        let (ExprKind::Name(name), Type::Enum(definition)) = (&syntax.kind, other.ty()) else {
            return Ok(());
        };
        let is_the_word = value.ty().known_words() == Some(std::slice::from_ref(name));
        if is_the_word || !definition.words.contains(name) {
            return Ok(());
        }
        let message = format!("`{name}` is both a name and one of the words that it meets here");
        Err(Diagnostic::new("ambiguous-name", syntax.span, message)
            .help(format!("write '{name}' for the word, or text({name}) for what the name holds")))
    }

    pub(super) fn compare(
        &mut self,
        comparison: Comparison,
        left: &Value,
        right: &Value,
        spans: [Span; 2],
    ) -> Checked<Value> {
        let [left_span, right_span] = spans;
        let span = left_span.to(right_span);
        if let Some((optional, span)) = [left, right]
            .into_iter()
            .zip(spans)
            .find(|(value, _)| matches!(value.ty(), Type::Optional(_)))
        {
            return Err(optional.mismatch(span, ""));
        }
        let (left, right) = (
            &self.parsed_literal(left, right.ty()).unwrap_or(left.clone()),
            &self.parsed_literal(right, left.ty()).unwrap_or(right.clone()),
        );
        if left.is_numeric()
            && right.is_numeric()
            && (left.ty().is_quotient() || right.ty().is_quotient())
        {
            let mut setup = Vec::new();
            let [left, right, ..] = self.over_one_denominator(left, right, &mut setup, span)?;
            return Ok(self.compare_counts(comparison, &left, &right, span)?.after(setup));
        }
        let Some(joined) = left.ty().join(right.ty()) else {
            return Err(Diagnostic::new(
                "wrong-type",
                span,
                format!("this compares {} with {}", left.ty(), right.ty()),
            ));
        };
        if let Type::Number(_) = joined {
            let (_, left, right) = self.aligned(left, right, span)?;
            return self.compare_counts(comparison, &left, &right, span);
        }
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        if !is_equality
            && !matches!(
                (left.ty(), right.ty()),
                (Type::Text { .. }, Type::Text { .. }) | (Type::Bytes(_), Type::Bytes(_))
            )
        {
            return Err(Diagnostic::new("wrong-type", span, format!("{joined} has no order"))
                .help("compare with `==`, `!=` or `in`"));
        }
        let operator = if is_equality { "==" } else { comparison.symbol() };
        let expr = Kind::Infix(
            operator,
            self.convert(&left.expr, &joined),
            self.convert(&right.expr, &joined),
        )
        .of(Type::Boolean);
        let by_word = if is_equality {
            self.is_word(left, right, right_span)?.or(self.is_word(right, left, left_span)?)
        } else {
            None
        };
        let result = match by_word {
            Some(condition) => self.truth(expr, condition),
            None => self.derived(expr, operator, &[left, right]),
        };
        Ok(if comparison == Comparison::NotEqual { result.not() } else { result })
    }

    /// A value with known words is treated as the index of its word, so that ruling out all but one
    /// proves that one.
    fn is_word(&mut self, value: &Value, word: &Value, span: Span) -> Checked<Option<Condition>> {
        let (Some(words), Some([word])) = (value.ty().known_words(), word.ty().known_words())
        else {
            return Ok(None);
        };
        let Some(index) = words.iter().position(|known| known == word) else {
            if matches!(value.ty(), Type::Enum(_)) || words.len() > 1 && !self.place.reused {
                return Err(Diagnostic::new(
                    "unknown-word",
                    span,
                    format!("the other side is never `{word}`"),
                )
                .suggest(word, words.iter().map(String::as_str)));
            }
            return Ok(Some(Condition::Known(false)));
        };
        let term = self.terms.of(&format!("index in {words:?}"), &[&value.symbol]);
        self.knowledge.bound(term, &Range::new(0, words.len() - 1));
        Ok(Some(Condition::equal(&Linear::term(term), &Linear::constant(index))))
    }

    pub(super) fn compare_counts(
        &mut self,
        comparison: Comparison,
        left: &Value,
        right: &Value,
        span: Span,
    ) -> Checked<Value> {
        let width = checked_width(&left.range().hull(&right.range()), span)?;
        let (a, b) = (left.linear(), right.linear());
        let condition = match comparison {
            Comparison::Equal => Condition::equal(a, b),
            Comparison::NotEqual => Condition::equal(a, b).negated(),
            Comparison::AtLeast => Condition::at_least(a, b),
            Comparison::AtMost => Condition::at_least(b, a),
            Comparison::Less => Condition::at_least(a, b).negated(),
            Comparison::Greater => Condition::at_least(b, a).negated(),
        };
        Ok(self.truth(
            Kind::Infix(comparison.symbol(), left.expr.cast(width), right.expr.cast(width))
                .of(Type::Boolean),
            condition,
        ))
    }

    pub(super) fn membership(
        &mut self,
        item: &ast::Expr,
        collection: &ast::Expr,
    ) -> Checked<Value> {
        let (value, mut setup) = (self.expression(item)?, Vec::new());
        let value = self.share("wanted", &value, &mut setup);
        let (is_and, tests): (bool, Vec<(Comparison, &ast::Expr)>) = match &collection.kind {
            ExprKind::Binary(Operator::Range, low, high) => {
                (true, vec![(Comparison::AtLeast, low), (Comparison::AtMost, high)])
            }
            ExprKind::List(options) if !options.iter().any(super::sequence::is_conditional) => {
                (false, options.iter().map(|option| (Comparison::Equal, option)).collect())
            }
            _ => return Ok(self.is_among(&value, item.span, collection)?.after(setup)),
        };
        let mut result = Value::boolean(is_and);
        for (comparison, other) in tests {
            // Only the first test is sure to run, so what a later one proves does not last.
            let test = self.scoped(|checker| {
                let bound = checker.expression(other)?;
                checker.unambiguous(other, &bound, &value)?;
                checker.compare(comparison, &value, &bound, [item.span, other.span])
            })?;
            result = self.connect(is_and, &result, &test);
        }
        Ok(result.after(setup))
    }

    fn is_among(&mut self, value: &Value, span: Span, syntax: &ast::Expr) -> Checked<Value> {
        let collection = self.expression(syntax)?;
        let collection = self.keyed_for(&collection, value, syntax.span)?;
        match collection.ty() {
            Type::List(list) if list.keyed => {
                self.lookup(&collection, value, super::access::Asked::Presence, span)
            }
            _ => Ok(self.position_in(&collection, value, span)?.is_present()),
        }
    }

    pub(super) fn position_in(
        &mut self,
        list: &Value,
        wanted: &Value,
        span: Span,
    ) -> Checked<Value> {
        let of_wanted = Type::list(wanted.ty().clone(), Length::up_to(Length::LIMIT), false);
        let list = &self.parsed_literal(list, &of_wanted).unwrap_or_else(|| list.clone());
        let Type::List(ty) = list.ty() else { return Err(list.mismatch(span, "a list")) };
        let wanted = &self.parsed_literal(wanted, &ty.item).unwrap_or_else(|| wanted.clone());
        let item = ty
            .item
            .join(wanted.ty())
            .filter(|_| wanted.ty().present() == wanted.ty() && !wanted.ty().is_quotient());
        let item = item.ok_or_else(|| wanted.mismatch(span, &ty.item.to_string()))?;
        let arguments: Vec<Expr> = vec![
            self.convert(&list.expr, &Type::list(item.clone(), ty.length, ty.keyed)),
            self.convert(&wanted.expr, &item),
        ];
        let index = Type::integer(Range::new(0, ty.length.max.saturating_sub(1))).optional();
        Ok(self.derived(
            Kind::Runtime("list::position", arguments).of(index),
            "position",
            &[list, wanted],
        ))
    }
}
