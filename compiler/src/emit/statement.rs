//! Statements as Rust.

use super::literal::string_literal;
use super::printer::Printer;
use crate::ir::{Expr, Kind, Node, Piece, SortKey, Source, Statement, Variable};

impl Printer<'_> {
    pub fn statements(&mut self, statements: &[Statement]) -> String {
        statements.iter().map(|statement| self.statement(statement)).collect()
    }

    fn statement(&mut self, statement: &Statement) -> String {
        match statement {
            Statement::Let(variable, value) => self.binding("let", variable, value),
            Statement::LetMutable(variable, value) => self.binding("let mut", variable, value),
            Statement::Assign(variable, value) => {
                format!("{} = {};", self.name_of(variable), self.expression(value))
            }
            Statement::Evaluate(value) if value.ty.is_never() => {
                format!("{};", self.expression(value))
            }
            Statement::Evaluate(value) => {
                format!(
                    "let _: {} = {};",
                    self.module.rust_type(&value.ty, "'_"),
                    self.expression(value)
                )
            }
            Statement::Expect(condition) => match &*condition.kind {
                Kind::Boolean(false) => "runtime::ruled_out();".to_owned(),
                _ => format!("runtime::expect({});", self.expression(condition)),
            },
            Statement::If { condition, then, otherwise } => {
                self.branches(condition, then, otherwise)
            }
            Statement::For { item, index, source, body } => {
                self.each(item, index.as_ref(), source, body)
            }
            Statement::Break(item) => format!("break {};", self.label(item)),
            Statement::Push { keys, item } => self.push(keys, item),
            Statement::PushPresent(item) => {
                format!("{}.extend({});", self.gathering.clone(), self.expression(item))
            }
            Statement::Write(piece) => self.write(piece),
            Statement::Finding { check, verdict, message } => self.finding(check, verdict, message),
            Statement::Raise(error, message) => {
                format!(
                    "problems.raise({}, {});",
                    self.module.error_code(*error),
                    self.expression(message)
                )
            }
            Statement::Explain(_) => String::new(),
        }
    }

    fn binding(&mut self, keyword: &str, variable: &Variable, value: &Expr) -> String {
        let ty = self.module.rust_type(&value.ty, "'_");
        let value = self.expression(value);
        format!("{keyword} {}: {ty} = {value};", self.declare(variable))
    }

    fn branches(
        &mut self,
        condition: &Expr,
        then: &[Statement],
        otherwise: &[Statement],
    ) -> String {
        let head = self.scoped(|printer| {
            let condition = printer.condition(condition, then.iter().map(Node::Statement));
            format!("if {condition} {{ {} }}", printer.statements(then))
        });
        match otherwise {
            [] => head,
            [chained @ Statement::If { .. }] => format!("{head} else {}", self.statement(chained)),
            _ => format!(
                "{head} else {{ {} }}",
                self.scoped(|printer| printer.statements(otherwise))
            ),
        }
    }

    fn each(
        &mut self,
        item: &Variable,
        index: Option<&Variable>,
        source: &Source,
        body: &[Statement],
    ) -> String {
        let mut items = match source {
            Source::Items(list) => format!("{}.iter().copied()", self.expression(list)),
            Source::Numbers { low, high } => {
                format!("({}..={})", self.expression(low), self.expression(high))
            }
        };
        // A loop that runs once is bounded by its list or its range.
        let was_repeated = std::mem::replace(&mut self.is_repeated, true);
        if was_repeated {
            items = format!("arena.counted({items})");
        }

        let code = self.scoped(|printer| {
            let name = printer.declare(item);
            let head = match index {
                Some(index) => {
                    format!("({}, {name}) in (0_u64..).zip({items})", printer.declare(index))
                }
                None => format!("{name} in {items}"),
            };
            let label = if breaks(body, item) {
                format!("{}: ", printer.label(item))
            } else {
                String::new()
            };
            format!("{label}for {head} {{ {} }}", printer.statements(body))
        });
        self.is_repeated = was_repeated;
        code
    }

    fn label(&self, item: &Variable) -> String {
        format!("'each_{}", self.name_of(item).trim_start_matches("r#"))
    }

    fn push(&mut self, keys: &[SortKey], item: &Expr) -> String {
        let mut printed = Vec::new();
        for SortKey { value, descends } in keys {
            let value = self.expression(value);
            printed.push(if *descends { format!("Reverse({value})") } else { value });
        }
        // Tuples have an order only up to a length, so further keys nest.
        let key =
            printed.into_iter().rev().reduce(|later, earlier| format!("({earlier}, {later})"));
        let item = self.expression(item);
        match key {
            Some(key) => format!("{}.push(({key}, {item}));", self.gathering),
            None => format!("{}.push({item});", self.gathering),
        }
    }

    fn write(&mut self, piece: &Piece) -> String {
        let (text, borrowed) = match &self.writing {
            Some(name) => (name.clone(), format!("&mut {name}")),
            None => ("out".to_owned(), "out".to_owned()),
        };
        match piece {
            Piece::Literal(literal) => match literal.parse::<char>() {
                Ok(character) => format!("{text}.push({character:?});"),
                Err(_) => format!("{text}.push_str({});", string_literal(literal)),
            },
            Piece::Spelling(value) => format!("{}.show({borrowed});", self.showable(value)),
            Piece::String(value) => {
                format!("json::write_string({borrowed}, {});", self.expression(value))
            }
            Piece::Number(value) => {
                format!("{}.show_as_json_number({borrowed});", self.showable(value))
            }
            Piece::Close(bracket) => format!("json::close({borrowed}, {bracket:?});"),
        }
    }

    fn finding(&mut self, check: &str, verdict: &str, message: &Expr) -> String {
        let add = |message: &str| {
            format!(
                "findings.add({}, {}, {message});",
                string_literal(check),
                string_literal(verdict)
            )
        };
        let code = self.expression(message);
        if message.is_trivial() {
            return format!("if findings.wanted() {{ {} }}", add(&code));
        }
        format!("if findings.wanted() {{ let message = {code}; {} }}", add("message"))
    }
}

fn breaks(body: &[Statement], item: &Variable) -> bool {
    body.iter().any(|statement| match statement {
        Statement::Break(target) => target.id == item.id,
        Statement::If { then, otherwise, .. } => breaks(then, item) || breaks(otherwise, item),
        Statement::For { body, .. } => breaks(body, item),
        _ => false,
    })
}
