//! Giving values their names: a symbol in the facts, or a variable in the code.

use std::rc::Rc;

use super::{Builder, Value};
use crate::facts::{Condition, Linear, Operation, Reading, Symbol, Term};
use crate::ir::{Builtin, Expr, Kind, Statement, Variable};
use crate::model::{Range, Type};

/// Past these sizes a symbol is replaced by a new term, which only loses precision.
const LARGEST_CONDITION: usize = 48;
const LONGEST_SUM: usize = 12;

impl Value {
    /// How its symbol is to be read.
    pub fn reading(&self) -> Reading {
        match self.ty() {
            Type::Number(number) => Reading::Count(number.unit),
            Type::Enum(definition) => Reading::Word(definition.clone()),
            _ => Reading::Plain,
        }
    }
}

impl Builder {
    /// A value of which only the type is known.
    pub fn opaque(&mut self, expr: Expr) -> Value {
        let term = self.terms.fresh();
        self.named(expr, term)
    }

    /// The result of an operation, named so that the same operation on the same operands is the
    /// same value.
    pub fn derived(&mut self, expr: Expr, operation: Operation, operands: &[&Value]) -> Value {
        // The symbol of a record or an optional does not say how its parts are to be read.
        let is_compound =
            |value: &&Value| matches!(value.symbol, Symbol::Record(_) | Symbol::Optional(..));
        if operands.iter().any(is_compound) {
            return self.opaque(expr);
        }
        let readings = operands.iter().map(|operand| (operand.symbol.clone(), operand.reading()));
        let term = self.terms.of_readings(operation, readings.collect());
        self.named(expr, term)
    }

    /// A built-in's result, which is the same wherever its arguments are.
    pub fn apply(&mut self, builtin: Builtin, arguments: &[&Value], ty: Type) -> Value {
        self.derived(call(builtin, arguments, ty), Operation::Builtin(builtin), arguments)
    }

    pub fn named(&mut self, expr: Expr, term: Term) -> Value {
        let symbol = self.symbol(&expr.ty, term);
        Value::new(expr, symbol)
    }

    pub(super) fn symbol(&mut self, ty: &Type, term: Term) -> Symbol {
        match ty {
            Type::Boolean => Symbol::Truth(Condition::Is(term, true)),
            Type::Number(number) => {
                self.knowledge.bound(term, &number.range);
                Symbol::Number(Linear::term(term))
            }
            Type::Optional(inner) => {
                // The term itself may stand for the truth of the same value where it is not
                // optional.
                let presence = self.terms.of(Operation::Presence, &[&Symbol::Term(term)]);
                let content = self.terms.of(Operation::Content, &[&Symbol::Term(term)]);
                let present = if inner.is_never() {
                    Condition::Known(false)
                } else {
                    Condition::Is(presence, true)
                };
                Symbol::Optional(present, Rc::new(self.symbol(inner, content)))
            }
            _ => Symbol::Term(term),
        }
    }

    pub(super) fn field_symbol(&mut self, record: &Symbol, name: &str, ty: &Type) -> Symbol {
        if let Symbol::Record(fields) = record
            && let Some(place) = fields.iter().position(|(field, _)| field == name)
            && let Some((_, symbol)) = fields.get(place)
        {
            self.spend(place / 16);
            return symbol.clone();
        }
        let term = self.terms.of(Operation::Field(name.to_owned()), &[record]);
        self.symbol(ty, term)
    }

    pub(super) fn length_term(&mut self, sequence: &Symbol) -> Term {
        self.terms.of(Operation::Length, &[sequence])
    }

    pub(super) fn truth(&mut self, expr: Expr, condition: Condition) -> Value {
        Value::new(expr, Symbol::Truth(self.bounded_condition(condition)))
    }

    pub(super) fn bounded_condition(&mut self, condition: Condition) -> Condition {
        if condition.size() > LARGEST_CONDITION {
            Condition::Is(self.terms.fresh(), true)
        } else {
            condition
        }
    }

    pub(super) fn bounded_sum(&mut self, form: Linear, range: &Range) -> Linear {
        if let Some(constant) = range.constant() {
            return Linear::constant(constant.clone());
        }
        if form.terms.len() <= LONGEST_SUM {
            return form;
        }
        let term = self.terms.fresh();
        self.knowledge.bound(term, range);
        Linear::term(term)
    }

    pub fn absent(&mut self) -> Value {
        self.absent_of(Type::Never)
    }

    /// Absent, where a value of this type might have been.
    pub fn absent_of(&mut self, ty: Type) -> Value {
        let absent = self.opaque(Kind::Absent.of(ty.optional()));
        absent.present_if(Condition::Known(false))
    }

    pub fn word(&mut self, text: &str) -> Value {
        self.derived(Expr::text(text), Operation::Text(text.to_owned()), &[])
    }

    /// A variable for a value.
    pub fn variable_for(&mut self, name: &str, value: &Value) -> Variable {
        Variable { is_fixed: value.expr.is_fixed(), ..self.variable(name) }
    }

    /// Gives a value a variable, so that it is worked out once, there.
    pub fn bind(&mut self, name: &str, value: &Value, setup: &mut Vec<Statement>) -> Value {
        let variable = self.variable_for(name, value);
        setup.push(Statement::Let(variable.clone(), value.expr.clone()));
        value.with(variable.of(value.ty().clone()))
    }

    /// A form of the value that can be used twice.
    pub fn share(&mut self, name: &str, value: &Value, setup: &mut Vec<Statement>) -> Value {
        if value.expr.is_trivial() {
            value.with(value.expr.clone())
        } else {
            self.bind(name, value, setup)
        }
    }

    /// As `share`, for an expression that the prover need not know.
    pub(super) fn share_expr(
        &mut self,
        name: &str,
        expr: &Expr,
        setup: &mut Vec<Statement>,
    ) -> Expr {
        if expr.is_trivial() {
            return expr.clone();
        }
        let variable = Variable { is_fixed: expr.is_fixed(), ..self.variable(name) };
        setup.push(Statement::Let(variable.clone(), expr.clone()));
        variable.of(expr.ty.clone())
    }
}

impl Value {
    /// An optional, known to be present just where the condition holds.
    pub fn present_if(mut self, condition: Condition) -> Self {
        if let Symbol::Optional(present, _) = &mut self.symbol {
            *present = condition;
        }
        self
    }
}

pub(super) fn call(builtin: Builtin, arguments: &[&Value], ty: Type) -> Expr {
    Kind::Builtin(builtin, arguments.iter().map(|argument| argument.expr.clone()).collect()).of(ty)
}
