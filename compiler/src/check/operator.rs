//! The operators: arithmetic, comparison, logic, membership, and reaching into a value.

use super::Checker;
use super::operand::not_a_number;
use crate::diagnostic::{Checked, Diagnostic};
use crate::ir::{Comparison, Connective, Kind, Statement};
use crate::lower::{self, Lowering, Value, Wanted};
use crate::model::Type;
use crate::source::Name;
use crate::syntax::ast::{self, ExprKind, Operator};

impl Checker<'_> {
    pub(super) fn operator(
        &mut self,
        operator: Operator,
        left: &ast::Expr,
        right: &ast::Expr,
    ) -> Checked<Value> {
        let result = match operator {
            Operator::Otherwise => self.otherwise(left, right),
            Operator::And => self.logic(Connective::And, left, right),
            Operator::Or => self.logic(Connective::Or, left, right),
            Operator::Compare(comparison) => {
                let left = self.expression(left)?;
                self.comparison(comparison, &left, right)
            }
            Operator::In => self.membership(left, right),
            Operator::Range => Err(Diagnostic::new(
                "wrong-type",
                self.builder.site,
                "a range goes after `in` or `as`",
            )
            .help("for its numbers as a list, write `list(n for n in low..high)`")),
            Operator::Add => self.arithmetic(lower::Operator::Add, left, right),
            Operator::Subtract => self.arithmetic(lower::Operator::Subtract, left, right),
            Operator::Multiply => self.arithmetic(lower::Operator::Multiply, left, right),
            Operator::Divide => self.arithmetic(lower::Operator::Divide, left, right),
            Operator::Modulo => self.remainder(left, right),
            Operator::Power => self.power(left, right),
        };
        result.map_err(|mistake| match mistake.code {
            "division-by-zero" if mistake.concerns(right.span) => {
                self.with_zero_witness(mistake, right)
            }
            _ => mistake,
        })
    }

    fn arithmetic(
        &mut self,
        operator: lower::Operator,
        left: &ast::Expr,
        right: &ast::Expr,
    ) -> Checked<Value> {
        let left = self.expression(left)?;
        let is_moment = left.unit().is_some_and(|unit| !unit.is_decimal());
        if is_moment && matches!(operator, lower::Operator::Add | lower::Operator::Subtract) {
            let right = self.expression(right)?;
            return self.builder.calendar_arithmetic(operator, &left, &right);
        }
        let right = self.numeric_after(&left, right)?;
        self.builder.arithmetic(operator, &left, &right)
    }

    fn remainder(&mut self, left: &ast::Expr, right: &ast::Expr) -> Checked<Value> {
        let left = self.expression(left)?;
        let right = self.numeric_after(&left, right)?;
        self.builder.remainder(&left, &right)
    }

    fn power(&mut self, base: &ast::Expr, exponent: &ast::Expr) -> Checked<Value> {
        let base = self.expression(base)?;
        let exponent = self.numeric_after(&base, exponent)?;
        if !exponent.is_whole() {
            return Err(Diagnostic::new(
                "wrong-type",
                exponent.span(),
                "an exponent is a whole number",
            )
            .help("for a fractional power take a root, as in round(root(x, 12), 6, half_even)"));
        }
        self.builder.raise(&base, &exponent.count())
    }

    /// The right operand of arithmetic, once the left is known to be a number.
    fn numeric_after(&mut self, left: &Value, right: &ast::Expr) -> Checked<Value> {
        match left.ty().length() {
            _ if left.is_numeric() => self.numeric(right),
            Some(_) => {
                Err(not_a_number(left).help("join with concat(a, b), or with holes: \"{a}{b}\""))
            }
            None => Err(not_a_number(left)),
        }
    }

    fn logic(
        &mut self,
        connective: Connective,
        left: &ast::Expr,
        right: &ast::Expr,
    ) -> Checked<Value> {
        let left = self.condition(left)?;
        let undecided = if connective == Connective::And { left.clone() } else { left.not() };
        if let Some(right) =
            self.supposing(undecided.condition(), |checker| checker.condition(right))?
        {
            return Ok(self.builder.connect(connective, &[left, right]));
        }
        self.check_names(right)?;
        let decided = Value::boolean(!connective.neutral()).after(undecided.not().expected());
        Ok(left.with(decided.expr))
    }

    fn comparison(
        &mut self,
        comparison: Comparison,
        left: &Value,
        right: &ast::Expr,
    ) -> Checked<Value> {
        let right = self.expression(right)?;
        let result = self.builder.compare(comparison, left, &right)?;
        if let Comparison::Equal | Comparison::NotEqual = comparison {
            self.require_possible(&right, left)?;
            self.require_possible(left, &right)?;
        }
        Ok(result)
    }

    /// A word that the other side never has is most likely a slip.
    fn require_possible(&self, word: &Value, other: &Value) -> Checked<()> {
        let (Some([text]), Some(words)) = (word.ty().known_words(), other.ty().known_words())
        else {
            return Ok(());
        };
        let is_settled =
            matches!(other.ty(), Type::Enum(_)) || words.len() > 1 && !self.place.is_reused;
        if !is_settled || words.contains(text) {
            return Ok(());
        }
        Err(Diagnostic::new(
            "unknown-word",
            word.span(),
            format!("the other side is never `{text}`"),
        )
        .suggest(text, words.iter().map(String::as_str)))
    }

    fn membership(&mut self, item: &ast::Expr, collection: &ast::Expr) -> Checked<Value> {
        let mut setup = Vec::<Statement>::new();
        let item = self.expression(item)?;
        let item = self.builder.share("wanted", &item, &mut setup);
        let result = match &collection.kind {
            ExprKind::Binary(Operator::Range, low, high) => {
                let ends = [(Comparison::AtLeast, &**low), (Comparison::AtMost, high)];
                self.comparisons(Connective::And, &item, ends)?
            }
            ExprKind::List(options) if !options.iter().any(ast::Expr::is_conditional) => {
                let options = options.iter().map(|option| (Comparison::Equal, option));
                self.comparisons(Connective::Or, &item, options)?
            }
            _ => {
                let collection = self.expression(collection)?;
                match collection.ty() {
                    Type::List(list) if list.keyed => {
                        self.builder.lookup(&collection, &item, Wanted::Presence)?
                    }
                    Type::List(_) => self.builder.position_in(&collection, &item)?.is_present(),
                    _ => self.builder.lookup_in_table(&collection, &item, Wanted::Presence)?,
                }
            }
        };
        Ok(result.after(setup))
    }

    fn comparisons<'a>(
        &mut self,
        connective: Connective,
        item: &Value,
        others: impl IntoIterator<Item = (Comparison, &'a ast::Expr)>,
    ) -> Checked<Value> {
        let mut tests = Vec::new();
        for (comparison, other) in others {
            // Only the first test is sure to run, so what a later one proves does not last.
            tests.push(self.scoped(|checker| checker.comparison(comparison, item, other))?);
        }
        Ok(self.builder.connect(connective, &tests))
    }

    pub(super) fn field(&mut self, record: &ast::Expr, name: &Name) -> Checked<Value> {
        let record = self.fallible(record)?;
        self.builder.through_optional(&record, |builder, record| builder.field(record, name))
    }

    pub(super) fn index(&mut self, collection: &ast::Expr, key: &ast::Expr) -> Checked<Value> {
        let collection = self.fallible(collection)?;
        self.through_optional(&collection, |checker, collection| {
            let key = checker.expression(key)?;
            let builder = &mut checker.builder;
            match (collection.ty(), &*key.expr.kind) {
                (Type::Record(_) | Type::Json, Kind::Text(name)) => {
                    builder.field(collection, &Name::new(name, key.span()))
                }
                (Type::List(list), _) if list.keyed => {
                    builder.lookup(collection, &key, Wanted::Value)
                }
                (Type::List(_), _) if key.is_whole() => builder.item(collection, &key.count()),
                (Type::List(_), _) => Err(key.mismatch("a whole number")),
                _ => builder.lookup_in_table(collection, &key, Wanted::Value),
            }
        })
    }
}
