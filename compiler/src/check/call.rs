//! Calls of a spec's own functions, and the two things that leave a formula: a refusal and a
//! finding.

use std::rc::Rc;

use super::{Checker, Place};
use crate::diagnostic::{Checked, Diagnostic};
use crate::ir::{Expr, Function, Kind, Statement};
use crate::lower::Value;
use crate::model::Type;
use crate::resolve::distinct;
use crate::source::Name;
use crate::syntax::ast::{self, Definition};

const MOST_NESTED_CALLS: usize = 32;

impl Checker<'_> {
    pub(super) fn call(
        &mut self,
        function: &Definition,
        arguments: &[ast::Expr],
    ) -> Checked<Value> {
        let name = &function.name;
        let span = self.builder.site;
        self.require_callable(function, arguments.len())?;

        let mut parameters = Vec::new();
        let mut exprs = Vec::new();
        let mut locals = Vec::new();
        for (parameter, argument) in function.parameters.iter().zip(arguments) {
            let argument = self.expression(argument)?;
            let variable = self.builder.variable_for(&parameter.text, &argument);
            locals.push((parameter, argument.with(variable.of(argument.ty().clone()))));
            parameters.push((variable, argument.ty().clone()));
            exprs.push(argument.expr);
        }

        let body =
            self.inside_function(name, locals, |checker| checker.expression(&function.formula));
        let body =
            body.map_err(|mistake| mistake.note(span, format!("in this call of `{name}`")))?;
        let function = Function {
            name: name.text.clone(),
            doc: function.doc.clone(),
            parameters,
            body: body.expr.clone(),
        };
        Ok(body.with(Kind::Call(Rc::new(function), exprs).of(body.ty().clone())))
    }

    /// A function that nothing calls is never checked, so at least its names are.
    pub(super) fn check_names_in_function(&mut self, function: &Definition) -> Checked<()> {
        distinct(&function.parameters)?;
        let locals = function.parameters.iter().map(|name| (name, Value::boolean(true))).collect();
        self.inside_function(&function.name, locals, |checker| {
            checker.check_names(&function.formula)
        })
    }

    fn inside_function<T>(
        &mut self,
        name: &Name,
        locals: Vec<(&Name, Value)>,
        inside: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let enter = |place: &mut Place| {
            place.calls.push(name.text.clone());
            place.owner.clone_from(&name.text);
            place.is_reused = true;
            if let Some(explained) = &mut place.explained {
                explained.clone_from(&name.text);
            }
        };
        self.with_no_names(|checker| {
            for (parameter, value) in locals {
                checker.scope.define(&parameter.text, value);
            }
            checker.within(enter, inside)
        })
    }

    fn require_callable(&self, function: &Definition, arguments: usize) -> Checked<()> {
        let Definition { name, parameters, .. } = function;
        let mistake = |code, message| Diagnostic::new(code, self.builder.site, message);
        if arguments != parameters.len() {
            let names: Vec<_> =
                parameters.iter().map(|parameter| parameter.text.as_str()).collect();
            let message = format!("`{name}` takes {} arguments, not {arguments}", names.len());
            return Err(mistake("wrong-arguments", message)
                .help(format!("write {name}({})", names.join(", "))));
        }
        if self.place.calls.contains(&name.text) {
            return Err(mistake("cycle", format!("`{name}` calls itself"))
                .help("repeat with a loop, which has a bound"));
        }
        if self.place.calls.len() == MOST_NESTED_CALLS {
            return Err(mistake(
                "too-large",
                format!("calls nest deeper than the limit of {MOST_NESTED_CALLS}"),
            ));
        }
        Ok(())
    }

    pub(super) fn message(&mut self, syntax: &ast::Expr) -> Checked<Expr> {
        let message =
            self.within(|place| place.is_reporting = true, |checker| checker.expression(syntax))?;
        Ok(message.expr)
    }

    pub(super) fn refuse(&mut self, code: &Name) -> Checked<Value> {
        if self.place.is_reporting {
            return Err(Diagnostic::new(
                "late-refusal",
                code.span,
                "a message or a payload cannot refuse",
            )
            .help("work this out under `values`"));
        }
        self.usage.codes.insert(code.text.clone());
        let (index, error) = self.definitions.error(code)?;
        let Some(message) = &error.message else {
            return Err(Diagnostic::new(
                "missing-key",
                error.code.span,
                format!("`{code}` needs a `message`"),
            )
            .note(code.span, "it is raised here"));
        };
        let message = self.message(message).map_err(|mistake| {
            mistake.note(code.span, "the message is written where the error is raised")
        })?;
        Ok(self.builder.opaque(Kind::Refuse(index, message).of(Type::Never)))
    }

    pub(super) fn finding(
        &mut self,
        check: &str,
        verdict: &Name,
        message: &ast::Expr,
    ) -> Checked<Value> {
        let verdicts = self.verdicts.clone();
        if !verdicts.words.contains(&verdict.text) {
            let message = format!("`{verdict}` is not one of this tool's verdicts");
            return Err(Diagnostic::new("unknown-word", verdict.span, message)
                .suggest(&verdict.text, verdicts.words.iter().map(String::as_str)));
        }
        let message = self.message(message)?;
        let report =
            Statement::Finding { check: check.to_owned(), verdict: verdict.text.clone(), message };
        let verdict = Kind::Text(verdict.text.clone()).of(Type::Enum(verdicts));
        Ok(self.builder.opaque(Expr::block(vec![report], verdict)))
    }
}
