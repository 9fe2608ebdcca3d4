//! What a tool writes: payloads, flags and figures, and what a batch adds up.

use super::Checker;
use crate::canonical;
use crate::diagnostic::{Checked, Diagnostic};
use crate::ir::{Expr, Statement};
use crate::lower::{Lowering, Value, Writer};
use crate::model::{Amount, Figures, Named, Tally, Type, Unit};
use crate::resolve::distinct;
use crate::source::{Name, Span};
use crate::syntax::ast::{ExprKind, Shape};

/// What the holes of a shape may hold.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Holes {
    Anything,
    Flags,
}

/// Where a part of a shape stands.
#[derive(Clone, Copy)]
struct Slot<'a> {
    /// Its key, if it is a member of an object.
    key: Option<&'a str>,
    holes: Holes,
}

impl Checker<'_> {
    pub(super) fn payload(&mut self, shape: &Shape) -> Checked<Vec<Statement>> {
        self.reported(|checker, writer| checker.shape(shape, Holes::Anything, writer))
    }

    pub(super) fn flags(&mut self, flags: &[Shape]) -> Checked<Vec<Statement>> {
        self.reported(|checker, writer| checker.array(flags, Holes::Flags, writer))
    }

    fn reported(
        &mut self,
        write: impl FnOnce(&mut Self, &mut Writer) -> Checked<()>,
    ) -> Checked<Vec<Statement>> {
        let mut writer = Writer::default();
        self.within(|place| place.is_reporting = true, |checker| write(checker, &mut writer))?;
        Ok(writer.statements)
    }

    fn shape(&mut self, shape: &Shape, holes: Holes, writer: &mut Writer) -> Checked<()> {
        match shape {
            Shape::Constant(_, span) | Shape::Array(_, span) | Shape::Object(_, span)
                if holes == Holes::Flags =>
            {
                return Err(not_a_flag(*span));
            }
            Shape::Constant(json, _) => writer.text(json),
            Shape::Value(formula) => {
                let mut value = self.stored(formula)?;
                if holes == Holes::Flags {
                    value = self.builder.as_text(&value)?;
                }
                self.builder.write_json(&value.expr, writer);
            }
            Shape::Array(items, _) => self.array(items, holes, writer)?,
            Shape::Object(members, _) => {
                let mut members: Vec<_> = members.iter().collect();
                canonical::sort_by_key(&mut members, |(key, _)| &key.text);
                writer.text("{");
                for (key, member) in members {
                    let slot = Slot { key: Some(&key.text), holes };
                    self.owned_by(&key.text, |checker| checker.member(slot, member, writer))?;
                }
                writer.close('}');
            }
            Shape::For { .. } => self.array(std::slice::from_ref(shape), holes, writer)?,
            Shape::When { .. } => unreachable!("a condition is always a member"),
        }
        Ok(())
    }

    fn array(&mut self, items: &[Shape], holes: Holes, writer: &mut Writer) -> Checked<()> {
        writer.text("[");
        for item in items {
            self.member(Slot { key: None, holes }, item, writer)?;
        }
        writer.close(']');
        Ok(())
    }

    /// An item or a member, and the comma after it. A condition can leave it out, and `for` repeats
    /// an item.
    fn member(&mut self, slot: Slot<'_>, shape: &Shape, writer: &mut Writer) -> Checked<()> {
        match shape {
            Shape::When { condition, then, otherwise } => {
                let condition = self.condition(condition)?;
                let then = self.member_where(&condition, slot, Some(then))?;
                let otherwise = self.member_where(&condition.not(), slot, otherwise.as_deref())?;
                writer.statements.push(Statement::If {
                    condition: condition.expr,
                    then,
                    otherwise,
                });
            }
            Shape::For { clauses, then } if slot.key.is_none() => {
                let (iteration, body) =
                    self.iterate(clauses, |checker, _| checker.member_alone(slot, then))?;
                writer.statements.extend(iteration.around(body.into_iter().flatten().collect()));
            }
            _ => {
                if let Some(key) = slot.key {
                    writer.key(key);
                }
                self.shape(shape, slot.holes, writer)?;
                writer.text(",");
            }
        }
        Ok(())
    }

    fn member_where(
        &mut self,
        condition: &Value,
        slot: Slot<'_>,
        shape: Option<&Shape>,
    ) -> Checked<Vec<Statement>> {
        let Some(shape) = shape else { return Ok(Vec::new()) };
        let written =
            self.supposing(condition.condition(), |checker| checker.member_alone(slot, shape))?;
        Ok(written.unwrap_or_else(|| vec![Statement::unreachable()]))
    }

    fn member_alone(&mut self, slot: Slot<'_>, shape: &Shape) -> Checked<Vec<Statement>> {
        let mut writer = Writer::default();
        self.nested(self.builder.site, |checker| checker.member(slot, shape, &mut writer))?;
        Ok(writer.statements)
    }

    /// The named values as an object in the given order, each as a person would read it.
    pub(super) fn figures(&mut self, names: &[Name]) -> Checked<Figures> {
        distinct(names)?;
        let mut types = Vec::new();
        let mut writer = Writer::default();
        writer.text("{");
        for name in names {
            let value = self.value_named(name)?;
            writer.key(&name.text);
            self.builder.write_json(&value.expr, &mut writer);
            writer.text(",");
            types.push((name.text.clone(), value.expr.ty));
        }
        writer.close('}');
        Ok(Figures { types, statements: writer.statements })
    }

    pub(super) fn tally(&mut self, checks: &[Named]) -> Checked<Tally> {
        let spec = self.definitions.spec;
        distinct(&spec.totals)?;
        Ok(Tally {
            verdicts: self.verdicts_of(checks),
            totals: spec.totals.iter().map(|name| self.amount(name)).collect::<Checked<_>>()?,
            at_stake: spec.at_stake.as_ref().map(|name| self.amount(name)).transpose()?,
        })
    }

    /// Each check's verdict, as an optional.
    pub(super) fn verdicts_of(&mut self, checks: &[Named]) -> Vec<Expr> {
        let ty = Type::Enum(self.verdicts.clone()).optional();
        checks.iter().map(|check| self.builder.convert(&check.binding.expr(), &ty)).collect()
    }

    fn amount(&mut self, name: &Name) -> Checked<Amount> {
        let value = self.value_named(name)?;
        let (is_present, number) = match value.ty() {
            Type::Optional(_) => (value.expr.is_present(), value.expr.proven()),
            _ => (Expr::boolean(true), value.expr.clone()),
        };
        let Some(Unit::Decimal { places, .. }) = number.ty.unit() else {
            return Err(value.with(number).mismatch("a number to add up"));
        };
        Ok(Amount { name: name.text.clone(), places, is_present, count: number.count() })
    }

    fn value_named(&mut self, name: &Name) -> Checked<Value> {
        self.stored(&ExprKind::Name(name.text.clone()).at(name.span))
    }
}

fn not_a_flag(span: Span) -> Box<Diagnostic> {
    Diagnostic::new("wrong-type", span, "a flag is a word")
        .help("write the word, or `{when: condition, then: WORD}`")
}
