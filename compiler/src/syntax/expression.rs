//! The parser for what stands inside a YAML scalar: expressions, text with holes, types and `for`
//! clauses.

use std::ops::Range;
use std::rc::Rc;

use super::ast::{
    Cases, Clause, Comparison, Each, Expr, ExprKind, Operator, Piece, TypeKind, TypeSyntax, Written,
};
use super::lexer::{Token, from_next_token, token};
use super::slips::check_comma;
use super::yaml::Scalar;
use crate::diagnostic::{Checked, Diagnostic};
use crate::source::{Name, Span};

/// Words that can start an expression, and so cannot be names.
pub const RESERVED: [&str; 6] = ["if", "not", "refuse", "true", "false", "absent"];
const MAX_DEPTH: usize = 200;

/// How tightly each operator binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Otherwise,
    Or,
    And,
    Not,
    Compare,
    As,
    Range,
    Sum,
    Product,
    Negate,
    Power,
}

/// Each operator, its level, and the level of its right side.
const OPERATORS: [(&str, Operator, Level, Level); 11] = [
    ("otherwise", Operator::Otherwise, Level::Otherwise, Level::Otherwise),
    ("or", Operator::Or, Level::Or, Level::And),
    ("and", Operator::And, Level::And, Level::Not),
    ("in", Operator::In, Level::Compare, Level::As),
    ("..", Operator::Range, Level::Range, Level::Sum),
    ("+", Operator::Add, Level::Sum, Level::Product),
    ("-", Operator::Subtract, Level::Sum, Level::Product),
    ("*", Operator::Multiply, Level::Product, Level::Negate),
    ("/", Operator::Divide, Level::Product, Level::Negate),
    ("mod", Operator::Modulo, Level::Product, Level::Negate),
    ("^", Operator::Power, Level::Power, Level::Negate),
];

pub struct Parser<'a> {
    scalar: &'a Scalar,
    at: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    /// Reads the whole scalar as one `part`.
    pub fn whole<T>(scalar: &'a Scalar, part: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        let mut parser = Self { scalar, at: 0, depth: 0 };
        let parsed = part(&mut parser)?;
        match parser.peek()?.0 {
            Token::End => Ok(parsed),
            Token::Word(_) => {
                Err(parser.expected("an operator").help("if this is text, write it under `text:`"))
            }
            _ => Err(parser.expected("an operator")),
        }
    }

    pub fn expression(&mut self) -> Checked<Expr> {
        self.operators(Level::Otherwise)
    }

    /// The rest of the scalar as text with holes.
    pub fn template(&mut self) -> Checked<Expr> {
        Ok(self.pieces(false)?.at(self.scalar.span_of(0..self.at)))
    }

    /// What follows the first `for`.
    pub fn clauses(&mut self) -> Checked<Vec<Clause>> {
        let mut clauses = Vec::new();
        loop {
            self.deepen()?;
            let item = self.name()?;
            let index = if self.eat("at")? { Some(self.name()?) } else { None };
            self.expect("in")?;
            clauses.push(Clause::For { item, index, source: self.expression()? });
            if self.eat("where")? {
                clauses.push(Clause::Where(self.expression()?));
            }
            if !self.eat("for")? {
                return Ok(clauses);
            }
        }
    }

    /// `name(parameter, ...)`.
    pub fn signature(&mut self) -> Checked<(Name, Vec<Name>)> {
        let name = self.name()?;
        self.expect("(")?;
        Ok((name, self.separated(")", Self::name)?))
    }

    pub fn type_syntax(&mut self) -> Checked<TypeSyntax> {
        self.deepen()?;
        let start = self.peek()?.1.start;
        let keyed = self.eat_pair("map", "of")?;
        let kind = if keyed || self.eat_pair("list", "of")? {
            TypeKind::List { item: Box::new(self.type_syntax()?), keyed }
        } else {
            let parsed = self.operators(Level::Range)?;
            match parsed.kind {
                ExprKind::Binary(Operator::Range, low, high) => TypeKind::Range(*low, *high),
                ExprKind::Name(name) => TypeKind::Named(Name::new(name, parsed.span), Vec::new()),
                ExprKind::Call(name, arguments) => TypeKind::Named(name, arguments),
                _ => {
                    return Err(Diagnostic::new("syntax", parsed.span, "this is not a type")
                        .help("a type is a name such as `u64`, a range such as `0..100`, or `list of` a type"));
                }
            }
        };
        Ok(TypeSyntax { kind, span: self.since(start) })
    }

    pub fn name(&mut self) -> Checked<Name> {
        match self.peek()? {
            (Token::Word(word), place) if !RESERVED.contains(&word) => {
                self.at = place.end;
                Ok(Name::new(word, self.scalar.span_of(place)))
            }
            _ => Err(self.expected("a name")),
        }
    }

    fn operators(&mut self, loosest: Level) -> Checked<Expr> {
        let (depth, start) = (self.depth, self.peek()?.1.start);
        self.deepen()?;
        let mut left = self.prefixed()?.at(self.since(start));
        let mut compared = false;
        loop {
            let (next, place) = self.peek()?;
            let is_comparison = self.comparison()?.is_some();
            if compared && is_comparison && loosest <= Level::Compare {
                return Err(Diagnostic::new(
                    "syntax",
                    self.scalar.span_of(place),
                    "comparisons do not chain",
                )
                .help("write `x in low..high`, or join two comparisons with `and`"));
            }
            compared = is_comparison;
            let operator = match self.comparison()? {
                Some(comparison) => {
                    Some((Operator::Compare(comparison), Level::Compare, Level::As))
                }
                None => OPERATORS
                    .iter()
                    .find(|(sign, ..)| is(&next, sign))
                    .map(|&(_, operator, level, right)| (operator, level, right)),
            };
            let kind = if let Some((operator, _, right)) =
                operator.filter(|(_, level, _)| *level >= loosest)
            {
                self.at = place.end;
                ExprKind::Binary(operator, Box::new(left), Box::new(self.operators(right)?))
            } else if loosest <= Level::As && self.eat("as")? {
                ExprKind::As(Box::new(left), Box::new(self.type_syntax()?))
            } else if loosest <= Level::Compare && self.eat_pair("not", "in")? {
                let within = ExprKind::Binary(
                    Operator::In,
                    Box::new(left),
                    Box::new(self.operators(Level::As)?),
                );
                ExprKind::Not(Box::new(within.at(self.since(start))))
            } else if loosest <= Level::Compare && self.eat("is")? {
                self.presence(left, start)?
            } else {
                self.depth = depth;
                return Ok(left);
            };
            self.deepen()?;
            left = kind.at(self.since(start));
        }
    }

    fn comparison(&self) -> Checked<Option<Comparison>> {
        let next = self.peek()?.0;
        Ok(Comparison::ALL.into_iter().find(|comparison| is(&next, comparison.symbol())))
    }

    fn presence(&mut self, subject: Expr, start: usize) -> Checked<ExprKind> {
        let present = ExprKind::IsPresent(Box::new(subject));
        if self.eat("present")? {
            Ok(present)
        } else if self.eat("absent")? {
            Ok(ExprKind::Not(Box::new(present.at(self.since(start)))))
        } else {
            Err(self.expected("`present` or `absent`").help("to compare, write `==` or `!=`"))
        }
    }

    fn prefixed(&mut self) -> Checked<ExprKind> {
        let start = self.peek()?.1.start;
        if self.eat("not")? {
            return Ok(ExprKind::Not(Box::new(self.operators(Level::Not)?)));
        }
        if self.eat("-")? {
            let zero = ExprKind::Number { units: 0.into(), places: 0 }.at(self.since(start));
            return Ok(ExprKind::Binary(
                Operator::Subtract,
                Box::new(zero),
                Box::new(self.operators(Level::Negate)?),
            ));
        }
        if self.eat("refuse")? {
            return Ok(ExprKind::Refuse(self.name()?));
        }
        if self.eat("if")? {
            let condition = self.expression()?;
            self.expect("then")?;
            let arms = vec![(condition, self.expression()?)];
            let otherwise = if self.eat("else")? { Some(self.expression()?) } else { None };
            return Ok(ExprKind::Cases(Box::new(Cases { arms, otherwise, listed: false })));
        }
        let mut kind = self.primary()?;
        loop {
            let span = self.since(start);
            if self.eat(".")? {
                kind = ExprKind::Field(Box::new(kind.at(span)), self.name()?);
            } else if self.eat("[")? {
                kind = ExprKind::Index(Box::new(kind.at(span)), Box::new(self.expression()?));
                self.expect("]")?;
            } else {
                return Ok(kind);
            }
            self.deepen()?;
        }
    }

    fn primary(&mut self) -> Checked<ExprKind> {
        let (next, place) = self.peek()?;
        let before = std::mem::replace(&mut self.at, place.end);
        Ok(match next {
            Token::Number(units, places) => ExprKind::Number { units, places },
            Token::Date(date) => ExprKind::Date(date),
            Token::Literal(text) => ExprKind::Text(vec![Piece::Literal(text.to_owned())]),
            Token::Sign("\"") => self.pieces(true)?,
            Token::Word("true") => ExprKind::Boolean(true),
            Token::Word("false") => ExprKind::Boolean(false),
            Token::Word("absent") => ExprKind::Absent,
            Token::Word("record") if self.eat("(")? => {
                ExprKind::Record(self.separated(")", Self::named_field)?)
            }
            Token::Word(word) if self.eat("(")? => ExprKind::Call(
                Name::new(word, self.scalar.span_of(place)),
                self.separated(")", Self::argument)?,
            ),
            Token::Word(word) => ExprKind::Name(word.to_owned()),
            Token::Sign("(") => {
                let inner = self.argument()?;
                self.expect(")")?;
                inner.kind
            }
            Token::Sign("[") => match <[Expr; 1]>::try_from(self.separated("]", Self::argument)?) {
                Ok([Expr { kind: each @ ExprKind::Each(_), .. }]) => each,
                Ok(item) => ExprKind::List(item.into()),
                Err(items) => ExprKind::List(items),
            },
            Token::Sign(_) | Token::End => {
                self.at = before;
                return Err(self.expected("a value"));
            }
        })
    }

    fn named_field(&mut self) -> Checked<(Name, Expr)> {
        let name = self.name()?;
        self.expect("=")?;
        Ok((name, self.expression()?))
    }

    /// An expression, or one for each item of a list.
    fn argument(&mut self) -> Checked<Expr> {
        let (depth, start) = (self.depth, self.peek()?.1.start);
        let (mut item, end) = (self.expression()?, self.at);
        if !self.eat("for")? {
            return Ok(item);
        }
        item.written =
            Some(Rc::new(Written { scalar: self.scalar.part(start..end), is_formula: true }));
        let mut each = Each { item, clauses: self.clauses()?, keys: Vec::new() };
        while self.eat(if each.keys.is_empty() { "by" } else { "," })? {
            each.keys.push((self.expression()?, self.eat("descending")?));
        }
        self.depth = depth;
        Ok(ExprKind::Each(Box::new(each)).at(self.since(start)))
    }

    fn separated<T>(&mut self, closer: &str, item: fn(&mut Self) -> Checked<T>) -> Checked<Vec<T>> {
        let (mut items, start) = (Vec::new(), self.at.saturating_sub(1));
        while !self.eat(closer)? {
            items.push(item(self)?);
            if !self.eat(",")? {
                return self.expect(closer).map(|()| items);
            }
            let list = self.scalar.text.get(start..).unwrap_or_default();
            check_comma(list, self.at - 1 - start, self.scalar.span_of(self.at - 1..self.at))?;
        }
        Ok(items)
    }

    /// Text with `{holes}`, up to the closing double quote or else the end of the scalar.
    fn pieces(&mut self, quoted: bool) -> Checked<ExprKind> {
        let (opened, mut pieces, mut literal) = (self.at, Vec::new(), String::new());
        loop {
            let mut rest = self.scalar.text.get(self.at..).unwrap_or_default().chars();
            let (character, following) = (rest.next(), rest.next());
            let place = self.at..self.at + character.map_or(0, char::len_utf8);
            self.at = place.end;
            match character {
                None if quoted => {
                    return Err(Diagnostic::new(
                        "syntax",
                        self.scalar.span_of(opened - 1..opened),
                        "this quote is never closed",
                    ));
                }
                None => break,
                Some('"') if quoted => break,
                Some(brace @ ('{' | '}')) if following == Some(brace) => {
                    self.at += 1;
                    literal.push(brace);
                }
                Some('}') => {
                    return Err(Diagnostic::new(
                        "syntax",
                        self.scalar.span_of(place),
                        "this brace closes nothing",
                    )
                    .help("write `}}` for a brace in the text"));
                }
                Some('{') => {
                    let hole = self.expression().and_then(|hole| self.expect("}").map(|()| hole));
                    let hole = hole.map_err(|error| match error.help {
                        Some(_) => error,
                        None => error.help("a formula goes between `{` and `}`; write `{{` for a brace in the text"),
                    })?;
                    pieces.extend(
                        (!literal.is_empty()).then(|| Piece::Literal(std::mem::take(&mut literal))),
                    );
                    pieces.push(Piece::Hole(hole));
                }
                Some(character) => literal.push(character),
            }
        }
        pieces.extend((!literal.is_empty()).then_some(Piece::Literal(literal)));
        Ok(ExprKind::Text(pieces))
    }

    fn peek(&self) -> Checked<(Token<'a>, Range<usize>)> {
        token(self.scalar, self.at)
    }

    fn eat(&mut self, wanted: &str) -> Checked<bool> {
        if !from_next_token(self.scalar, self.at).starts_with(wanted) {
            return Ok(false);
        }
        let (next, place) = self.peek()?;
        if is(&next, wanted) {
            self.at = place.end;
        }
        Ok(is(&next, wanted))
    }

    fn eat_pair(&mut self, first: &str, second: &str) -> Checked<bool> {
        let before = self.at;
        let both = self.eat(first)? && self.eat(second)?;
        if !both {
            self.at = before;
        }
        Ok(both)
    }

    fn expect(&mut self, wanted: &str) -> Checked<()> {
        if self.eat(wanted)? { Ok(()) } else { Err(self.expected(&format!("`{wanted}`"))) }
    }

    fn expected(&self, what: &str) -> Box<Diagnostic> {
        match self.peek() {
            Err(unreadable) => unreadable,
            Ok((Token::End, _)) => {
                let last = self.scalar.span_of(self.at.saturating_sub(1)..self.at);
                Diagnostic::new("syntax", last, format!("expected {what} after this"))
            }
            Ok((next, place)) => {
                let found = self.scalar.text.get(place.clone()).unwrap_or_default();
                let mistake = Diagnostic::new(
                    "syntax",
                    self.scalar.span_of(place),
                    format!("expected {what}, found `{found}`"),
                );
                if next == Token::Sign("=") {
                    mistake.help("to compare, write `==`")
                } else {
                    mistake
                }
            }
        }
    }

    fn since(&self, start: usize) -> Span {
        self.scalar.span_of(start..self.at.max(start))
    }

    fn deepen(&mut self) -> Checked<()> {
        self.depth += 1;
        if self.depth <= MAX_DEPTH {
            return Ok(());
        }
        Err(Diagnostic::new(
            "too-large",
            self.since(self.at),
            format!("this formula nests deeper than the limit of {MAX_DEPTH}"),
        )
        .help("name some of its parts as values"))
    }
}

fn is(token: &Token<'_>, wanted: &str) -> bool {
    matches!(token, Token::Word(text) | Token::Sign(text) if *text == wanted)
}
