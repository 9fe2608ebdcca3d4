//! Expressions as Rust. Each is printed with brackets around it, and the layout drops those that
//! are not needed.

use super::description::doc_or;
use super::literal::{bytes_literal, string_literal};
use super::module::field_name;
use super::names::Case;
use super::printer::{Printer, pair};
use crate::ir::{self, Arm, Arrangement, Connective, Expr, Function, Kind, Node, Statement};
use crate::model::{Type, Unit};

/// The longest tuple that the runtime can show.
const MOST_PARTS: usize = 12;

impl Printer<'_> {
    pub fn expression(&mut self, expr: &Expr) -> String {
        format!("({})", self.bare(expr))
    }

    pub(super) fn list(&mut self, exprs: &[Expr]) -> String {
        exprs.iter().map(|expr| self.expression(expr)).collect::<Vec<_>>().join(", ")
    }

    /// An expression as the inside of a pair of braces.
    fn body(&mut self, expr: &Expr) -> String {
        let expr = expr.unexplained();
        match &*expr.kind {
            Kind::Block(..) if let Some(code) = self.optional_method(&expr) => code,
            Kind::Block(statements, result) => {
                self.scoped(|printer| printer.statements(statements) + &printer.body(result))
            }
            Kind::Gather(arrangement, statements) => {
                self.gather(*arrangement, statements, &expr.ty)
            }
            Kind::Refuse(..) => self.expression(&expr) + ";",
            _ => self.expression(&expr),
        }
    }

    fn bare(&mut self, expr: &Expr) -> String {
        let expr = &expr.unexplained();
        let ty = &expr.ty;
        match &*expr.kind {
            Kind::Number(count) => self.number(count, ty.as_number()),
            Kind::Boolean(truth) => truth.to_string(),
            Kind::Text(text) => self.text(text, ty),
            Kind::Bytes(bytes) => bytes_literal(bytes),
            Kind::Json(json) => format!("Json::from_canonical({})", string_literal(json)),
            Kind::Absent => self.absent(ty),
            Kind::Present(inner) => format!("Some({})", self.expression(inner)),
            Kind::List(items) => self.list_literal(expr, items),
            Kind::Record(fields) => self.record(fields, ty),
            Kind::Constant(name, value) => self.named_constant(name, &value.retyped(ty.clone())),

            Kind::Variable(variable) => self.name_of(variable),
            Kind::Field(record, name) => {
                format!("{}.{}", self.expression(record), field_name(record.ty.as_record(), name))
            }
            Kind::IsPresent(optional) => format!("{}.is_some()", self.expression(optional)),
            Kind::Proven(optional) => match &*optional.kind {
                Kind::Variable(variable) if self.unwrapped.contains(&variable.id) => {
                    self.name_of(variable)
                }
                _ => format!("proven({})", self.expression(optional)),
            },

            Kind::Cast(inner) => self.cast(inner, ty.as_number().width),
            Kind::Count(inner) => self.count(inner),
            Kind::OfCount(count) => self.of_count(count, ty.as_number().unit),
            Kind::Arithmetic(operation, left, right) => {
                self.arithmetic(*operation, left, right, ty)
            }
            Kind::Divide(division) => self.division(division, ty),

            Kind::Not(inner) => match &*inner.unexplained().kind {
                Kind::IsPresent(optional) => format!("{}.is_none()", self.expression(optional)),
                _ => format!("!{}", self.expression(inner)),
            },
            Kind::Logic(connective, operands) => {
                let operands: Vec<_> =
                    operands.iter().map(|operand| self.expression(operand)).collect();
                operands.join(if *connective == Connective::And { " && " } else { " || " })
            }
            Kind::Compare(comparison, left, right) => {
                format!(
                    "{} {} {}",
                    self.expression(left),
                    comparison.symbol(),
                    self.expression(right)
                )
            }

            Kind::Builtin(builtin, arguments) => self.builtin(*builtin, arguments, ty),
            Kind::Spell(parts) => self.spell(parts),
            Kind::Written(statements) => self.written(statements),
            Kind::Call(function, arguments) => self.call(function, arguments),
            Kind::Choice(arms, last) => self.choice(arms, last),
            Kind::Block(..) if let Some(code) = self.optional_method(expr) => code,
            Kind::Block(..) | Kind::Gather(..) => format!("{{ {} }}", self.body(expr)),
            Kind::Refuse(error, message) => {
                format!(
                    "return Err(Refusal::new({}, {}))",
                    self.module.error_code(*error),
                    self.expression(message)
                )
            }
            Kind::Observed(_, inner) => self.bare(inner),
        }
    }

    fn record(&mut self, fields: &[(String, Expr)], ty: &Type) -> String {
        let record = ty.as_record();
        let mut parts = Vec::new();
        for (name, value) in fields {
            let value = self.bare(value);
            parts.push(if ty.is_quotient() {
                value
            } else {
                pair(&field_name(record, name), &value)
            });
        }
        if ty.is_quotient() {
            return format!("({})", parts.join(", "));
        }
        format!("{} {{ {} }}", self.module.struct_name(record, None), parts.join(", "))
    }

    fn choice(&mut self, arms: &[Arm], last: &Expr) -> String {
        let mut code = String::new();
        for Arm { condition, result } in arms {
            code += &self.scoped(|printer| {
                let condition = printer.condition(condition, [Node::Expr(result)]);
                format!("if {condition} {{ {} }} else ", printer.body(result))
            });
        }
        match &*last.unexplained().kind {
            Kind::Choice(arms, last) => code + &self.choice(arms, last),
            _ => format!("{code}{{ {} }}", self.body(last)),
        }
    }

    /// The condition of an `if`. A test of an optional unwraps it, if what it guards wants only
    /// the content.
    pub(super) fn condition<'a>(
        &mut self,
        condition: &Expr,
        guarded: impl IntoIterator<Item = Node<'a>>,
    ) -> String {
        if let Kind::IsPresent(optional) = &*condition.unexplained().kind
            && let Kind::Variable(variable) = &*optional.kind
            && only_unwraps(guarded, variable.id)
        {
            self.unwrapped.push(variable.id);
            return format!("let Some({0}) = {0}", self.name_of(variable));
        }
        self.expression(condition)
    }

    /// A single value as something that the runtime can `Show`.
    pub(super) fn showable(&mut self, expr: &Expr) -> String {
        match &expr.ty {
            Type::Number(number)
                if let Unit::Decimal { places, shown, .. } = number.unit
                    && places + shown > 0 =>
            {
                format!("Places({}, {places}, {shown})", self.expression(&expr.count()))
            }
            Type::Enum(_) => format!("{}.word()", self.expression(expr)),
            Type::Json => format!("{}.as_str()", self.expression(expr)),
            _ => self.expression(expr),
        }
    }

    fn spell(&mut self, parts: &[Expr]) -> String {
        let mut parts: Vec<_> = parts.iter().map(|part| self.showable(part)).collect();
        while parts.len() > 1 {
            parts =
                parts.chunks(MOST_PARTS).map(|chunk| format!("({},)", chunk.join(", "))).collect();
        }
        format!("arena.join({})", parts.concat())
    }

    fn written(&mut self, statements: &[Statement]) -> String {
        self.scoped(|printer| {
            let name = printer.names.claim("json", Case::Snake);
            let outer = printer.writing.replace(name.clone());
            let statements = printer.statements(statements);
            printer.writing = outer;
            format!("{{ let mut {name} = arena.text(); {statements} {name}.finish() }}")
        })
    }

    fn gather(&mut self, arrangement: Arrangement, statements: &[Statement], ty: &Type) -> String {
        if !pushes(statements) {
            let nothing = if ty.is_optional() { Kind::Absent } else { Kind::List(Vec::new()) };
            return self.body(&Expr::block(statements.to_vec(), nothing.of(ty.clone())));
        }
        let (wanted, start) = match arrangement {
            Arrangement::AsGiven => ("items", "arena.list()"),
            Arrangement::Least => ("least", "list::Best::least()"),
            Arrangement::Greatest => ("greatest", "list::Best::greatest()"),
            _ => ("pairs", "arena.list()"),
        };
        self.scoped(|printer| {
            let name = printer.names.claim(wanted, Case::Snake);
            let outer = std::mem::replace(&mut printer.gathering, name.clone());
            let statements = printer.statements(statements);
            printer.gathering = outer;
            let result = match arrangement {
                Arrangement::AsGiven | Arrangement::Least | Arrangement::Greatest => {
                    format!("{name}.finish()")
                }
                Arrangement::Sorted => format!("list::sorted(arena, {name})"),
                Arrangement::Distinct => format!("list::distinct(arena, {name})"),
                Arrangement::Keyed => format!("list::keyed(arena, {name})"),
                Arrangement::Grouped => format!("list::grouped(arena, {name})"),
                Arrangement::JsonMembers => format!("list::in_json_order(arena, {name})"),
            };
            format!("let mut {name} = {start}; {statements} {result}")
        })
    }

    /// Calls with the same machine types share one Rust function.
    fn call(&mut self, function: &Function, arguments: &[Expr]) -> String {
        let can_refuse = function.body.can_refuse();
        let needs_arena = needs_arena(&function.body);
        let definition = Printer::new(self.module).function(function, needs_arena);
        let doc = doc_or(&function.doc, &format!("The spec's function {}.", function.name));
        let name = self.module.item(
            &function.name,
            Case::Snake,
            &format!("#[doc = {doc}] #[inline] fn "),
            definition,
        );

        let mut arguments: Vec<_> =
            arguments.iter().map(|argument| self.expression(argument)).collect();
        arguments.extend(needs_arena.then(|| "arena".to_owned()));
        format!("self::{name}({}){}", arguments.join(", "), if can_refuse { "?" } else { "" })
    }

    /// All of a function that comes after its name.
    fn function(mut self, function: &Function, needs_arena: bool) -> String {
        self.is_repeated = true;
        let mut parameters = Vec::new();
        for (variable, ty) in &function.parameters {
            parameters.push(format!(
                "{}: {}",
                self.declare(variable),
                self.module.rust_type(ty, "'a")
            ));
        }
        parameters.extend(needs_arena.then(|| "arena: &'a Arena".to_owned()));

        let whole = function.body.unexplained();
        let mut result = self.module.rust_type(&whole.ty, "'a");
        let body = match &*whole.kind {
            _ if !whole.can_refuse() => self.body(&whole),
            Kind::Block(statements, last) => {
                format!("{} Ok({})", self.statements(statements), self.expression(last))
            }
            _ => format!("Ok({})", self.expression(&whole)),
        };
        if whole.can_refuse() {
            result = format!("Result<{result}, Refusal>");
        }
        let signature = format!("({}) -> {result}", parameters.join(", "));
        format!("{}{signature} {{ {body} }}", if signature.contains("'a") { "<'a>" } else { "" })
    }
}

/// Whether some code reads a variable, and only ever for its content.
pub(super) fn only_unwraps<'a>(nodes: impl IntoIterator<Item = Node<'a>>, id: usize) -> bool {
    let is_the_variable =
        |expr: &Expr| matches!(&*expr.kind, Kind::Variable(variable) if variable.id == id);
    let mut reads = 0;
    let mut unwraps = 0;
    for node in nodes {
        ir::walk(node, &mut |node| match node {
            Node::Expr(expr) if is_the_variable(expr) => reads += 1,
            Node::Expr(expr) if matches!(&*expr.kind, Kind::Proven(inner) if is_the_variable(inner)) => {
                unwraps += 1
            }
            Node::Statement(Statement::Assign(variable, _)) if variable.id == id => reads += 1,
            _ => {}
        });
    }
    reads > 0 && reads == unwraps
}

/// Whether any of a `Gather`'s own statements gives it an item.
fn pushes(statements: &[Statement]) -> bool {
    statements.iter().any(|statement| match statement {
        Statement::Push { .. } | Statement::PushPresent(_) => true,
        Statement::If { then, otherwise, .. } => pushes(then) || pushes(otherwise),
        Statement::For { body, .. } => pushes(body),
        _ => false,
    })
}

fn needs_arena(body: &Expr) -> bool {
    let mut is_needed = false;
    ir::walk(Node::Expr(body), &mut |node| {
        is_needed |= match node {
            Node::Statement(statement) => matches!(statement, Statement::For { .. }),
            Node::Expr(expr) => match &*expr.kind {
                Kind::Builtin(builtin, _) => super::builtin::takes_arena(*builtin),
                Kind::List(_) => !expr.is_literal(),
                kind => matches!(kind, Kind::Spell(_) | Kind::Written(_) | Kind::Gather(..)),
            },
        };
    });
    is_needed
}
