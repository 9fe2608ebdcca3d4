//! Expressions as closures.

use rulemint_build::ir::{Arm, Comparison, Connective, Expr, Function, Kind};
use rulemint_build::model::Type;

use super::constant::{place_of, places_of};
use super::frame::{Action, Counts, Exit, Operand, Orders, Test, run_all};
use super::translator::{Mode, Translator};
use super::value::Value;
use crate::Refusal;

impl Translator {
    pub fn operand(&mut self, expr: &Expr) -> Operand {
        let operand = self.unchecked_operand(&self.relevant(expr));
        if self.mode == Mode::Checking { super::audit::checked(operand, expr) } else { operand }
    }

    pub fn operands(&mut self, exprs: &[Expr]) -> Vec<Operand> {
        exprs.iter().map(|expr| self.operand(expr)).collect()
    }

    /// The expression without what this mode ignores at its top.
    pub fn relevant(&self, expr: &Expr) -> Expr {
        if self.mode == Mode::Plain { expr.unexplained() } else { expr.clone() }
    }

    fn unchecked_operand(&mut self, expr: &Expr) -> Operand {
        self.operations += 1;
        if expr.is_literal() {
            return Operand::Constant(self.constants.value(expr));
        }
        match &*expr.kind {
            Kind::Variable(variable) => Operand::Slot(self.slot_of(variable), None),
            // A value has one form whatever its unit is, and whether or not it is optional.
            Kind::Present(inner) | Kind::Count(inner) | Kind::OfCount(inner) => self.operand(inner),
            Kind::Proven(optional) => self.proven(optional),
            Kind::Field(record, name) => self.field(record, name),
            Kind::List(items) => self.parts(items.iter().zip(0..)),
            Kind::Record(fields) => {
                let places = places_of(fields, expr.ty.as_record());
                self.parts(fields.iter().map(|(_, field)| field).zip(places))
            }

            Kind::Cast(inner) => self.cast(inner, &expr.ty),
            Kind::Arithmetic(operation, left, right) => {
                self.arithmetic(*operation, left, right, &expr.ty)
            }
            Kind::Divide(division) => self.division(division, &expr.ty),
            Kind::IsPresent(_) | Kind::Not(_) | Kind::Logic(..) | Kind::Compare(..) => {
                let test = self.test(expr);
                Operand::code(move |frame| test.holds(frame).map(Value::truth))
            }

            Kind::Builtin(builtin, arguments) => self.builtin(*builtin, arguments, &expr.ty),
            Kind::Spell(parts) => self.spell(parts),
            Kind::Written(statements) => self.written(statements),
            Kind::Gather(arrangement, statements) => self.gather(*arrangement, statements),
            Kind::Call(function, arguments) => {
                self.scoped(|translator| translator.call(function, arguments))
            }
            Kind::Choice(arms, last) => self.choice(Vec::new(), arms, last),
            Kind::Block(statements, result) => self.scoped(|translator| {
                let actions = translator.statements(statements);
                translator.after(actions, result)
            }),
            Kind::Refuse(error, message) => {
                let code = self.error(*error);
                let message = self.operand(message);
                Operand::code(move |frame| {
                    frame.refusal = Some(Refusal::new(code, message.get(frame)?.text()));
                    Err(Exit)
                })
            }
            Kind::Observed(observation, inner) => self.observed(observation, inner),
            kind => unreachable!("{kind:?} is a literal"),
        }
    }

    /// Whatever uses the content ends the run if it is absent, unless it only passes it on.
    fn proven(&mut self, optional: &Expr) -> Operand {
        let optional = self.operand(optional);
        Operand::code(move |frame| match optional.get(frame)? {
            Value::Absent => Value::Absent.is_not("present"),
            content => Ok(content),
        })
    }

    /// An operand for an operation that ends the run by itself if it gets absent, so that it can
    /// skip the test of an optional that was proved present.
    pub fn strict_operand(&mut self, expr: &Expr) -> Operand {
        let expr = self.relevant(expr);
        match &*expr.kind {
            _ if self.mode == Mode::Checking => self.operand(&expr),
            Kind::Proven(inner) | Kind::Count(inner) | Kind::OfCount(inner) => {
                self.strict_operand(inner)
            }
            Kind::Cast(inner) if super::arithmetic::always_fits(inner, &expr.ty) => {
                self.strict_operand(inner)
            }
            _ => self.operand(&expr),
        }
    }

    fn field(&mut self, record: &Expr, name: &str) -> Operand {
        let place = place_of(name, 0, record.ty.as_record());
        match self.strict_operand(record) {
            Operand::Slot(slot, None) => Operand::Slot(slot, Some(place)),
            record => Operand::code(move |frame| Ok(record.get(frame)?.part(place))),
        }
    }

    /// A list or a record, from each part with its place.
    fn parts<'e>(&mut self, parts: impl Iterator<Item = (&'e Expr, usize)>) -> Operand {
        let parts: Vec<_> = parts.map(|(part, place)| (self.operand(part), place)).collect();
        Operand::code(move |frame| {
            let values = frame.arena.filled(parts.len(), |_| Value::Absent);
            for (part, place) in &parts {
                let value = part.get(frame)?;
                if let Some(slot) = values.get_mut(*place) {
                    *slot = value;
                }
            }
            Ok(Value::Parts(values))
        })
    }

    /// No function calls itself, so its parameters can have slots like any other variable's.
    fn call(&mut self, function: &Function, arguments: &[Expr]) -> Operand {
        let mut actions = Vec::new();
        for ((parameter, _), argument) in function.parameters.iter().zip(arguments) {
            match self.operand(argument) {
                // Nothing outside the function can change while it runs.
                Operand::Slot(slot, None) => self.alias(parameter, slot),
                argument => actions.push(Action::Store(self.declare(parameter), argument)),
            }
        }
        self.after(actions, &function.body)
    }

    fn after(&mut self, actions: Vec<Action>, result: &Expr) -> Operand {
        if actions.is_empty() {
            return self.operand(result);
        }
        if let Kind::Choice(arms, last) = &*self.relevant(result).kind
            && self.mode != Mode::Checking
        {
            return self.choice(actions, arms, last);
        }
        let result = self.operand(result);
        Operand::code(move |frame| {
            run_all(&actions, frame)?;
            result.get(frame)
        })
    }

    /// Most choices follow a few actions, which then need no closure of their own.
    fn choice(&mut self, actions: Vec<Action>, arms: &[Arm], last: &Expr) -> Operand {
        let arms: Vec<_> =
            arms.iter().map(|arm| (self.test(&arm.condition), self.operand(&arm.result))).collect();
        let last = self.operand(last);
        Operand::code(move |frame| {
            run_all(&actions, frame)?;
            for (condition, result) in &arms {
                if condition.holds(frame)? {
                    return result.get(frame);
                }
            }
            last.get(frame)
        })
    }

    pub fn test(&mut self, condition: &Expr) -> Test {
        self.test_for(condition, true)
    }

    /// Whether a condition has this truth.
    fn test_for(&mut self, condition: &Expr, truth: bool) -> Test {
        self.operations += 1;
        let condition = self.relevant(condition);
        match &*condition.kind {
            Kind::Not(inner) => self.test_for(inner, !truth),
            Kind::IsPresent(optional) => match self.operand(optional) {
                Operand::Slot(slot, None) => Test::Presence(slot, truth),
                optional => Test::code(move |frame| Ok(optional.get(frame)?.is_present() == truth)),
            },
            Kind::Logic(connective, operands) => self.logic(*connective, operands, truth),
            Kind::Compare(comparison, left, right) => self.comparison(
                if truth { *comparison } else { comparison.opposite() },
                left,
                right,
            ),
            _ => {
                let value = self.strict_operand(&condition);
                Test::code(move |frame| Ok(value.get(frame)?.boolean() == truth))
            }
        }
    }

    fn logic(&mut self, connective: Connective, operands: &[Expr], truth: bool) -> Test {
        let neutral = connective.neutral();
        let deciders: Vec<_> =
            operands.iter().map(|operand| self.test_for(operand, !neutral)).collect();
        Test::code(move |frame| {
            for decides in &deciders {
                if decides.holds(frame)? {
                    return Ok(neutral != truth);
                }
            }
            Ok(neutral == truth)
        })
    }

    fn comparison(&mut self, comparison: Comparison, left: &Expr, right: &Expr) -> Test {
        let accepted = Orders::of(comparison);
        if let Type::Number(_) | Type::Enum(_) = left.ty {
            let left = self.strict_operand(left);
            let right = self.strict_operand(right);
            return Test::Counts(Box::new(Counts { left, right, accepted }));
        }

        let left = self.operand(left);
        let right = self.operand(right);
        Test::code(move |frame| {
            let left = left.get(frame)?;
            let right = right.get(frame)?;
            left.go_through(frame.arena);
            if let Value::Json(_) | Value::Parts(_) = right {
                right.go_through(frame.arena);
            }
            Ok(accepted.has(left.cmp(&right)))
        })
    }
}
