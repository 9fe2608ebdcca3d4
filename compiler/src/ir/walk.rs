//! The parts of each operation, and what can be told of an operation from its parts. What only an
//! explanation reads is not a part.

use super::{Expr, Kind, Piece, Source, Statement};

#[derive(Clone, Copy)]
pub enum Node<'a> {
    Expr(&'a Expr),
    Statement(&'a Statement),
}

/// Visits a node and all that is in it, the bodies of functions too, but not the inside of
/// literals.
pub fn walk<'a>(node: Node<'a>, visit: &mut dyn FnMut(Node<'a>)) {
    visit(node);
    let mut walk_part = |part| walk(part, visit);
    match node {
        Node::Expr(expr) if expr.is_literal() => {}
        Node::Expr(expr) => expr.kind.parts(&mut walk_part),
        Node::Statement(statement) => statement.parts(&mut walk_part),
    }
}

fn exprs<'a>(all: impl IntoIterator<Item = &'a Expr>, visit: &mut dyn FnMut(Node<'a>)) {
    for expr in all {
        visit(Node::Expr(expr));
    }
}

fn statements<'a>(all: &'a [Statement], visit: &mut dyn FnMut(Node<'a>)) {
    for statement in all {
        visit(Node::Statement(statement));
    }
}

impl Kind {
    fn parts<'a>(&'a self, visit: &mut dyn FnMut(Node<'a>)) {
        match self {
            Self::Number(_)
            | Self::Boolean(_)
            | Self::Text(_)
            | Self::Bytes(_)
            | Self::Json(_)
            | Self::Absent
            | Self::Variable(_) => {}
            Self::Present(inner)
            | Self::Constant(_, inner)
            | Self::Field(inner, _)
            | Self::IsPresent(inner)
            | Self::Proven(inner)
            | Self::Cast(inner)
            | Self::Count(inner)
            | Self::OfCount(inner)
            | Self::Not(inner)
            | Self::Refuse(_, inner)
            | Self::Observed(_, inner) => visit(Node::Expr(inner)),
            Self::Arithmetic(_, left, right) | Self::Compare(_, left, right) => {
                exprs([left, right], visit);
            }
            Self::List(all) | Self::Logic(_, all) | Self::Builtin(_, all) | Self::Spell(all) => {
                exprs(all, visit);
            }
            Self::Record(fields) => exprs(fields.iter().map(|(_, field)| field), visit),
            Self::Divide(division) => {
                exprs([&division.dividend, &division.divisor], visit);
                exprs(division.rounding.arms.iter().map(|(condition, _)| condition), visit);
            }
            Self::Written(body) | Self::Gather(_, body) => statements(body, visit),
            Self::Call(function, arguments) => {
                exprs(arguments.iter().chain([&function.body]), visit);
            }
            Self::Choice(arms, last) => {
                exprs(arms.iter().flat_map(|arm| [&arm.condition, &arm.result]), visit);
                visit(Node::Expr(last));
            }
            Self::Block(body, result) => {
                statements(body, visit);
                visit(Node::Expr(result));
            }
        }
    }
}

impl Statement {
    fn parts<'a>(&'a self, visit: &mut dyn FnMut(Node<'a>)) {
        match self {
            Self::Break(_)
            | Self::Explain(_)
            | Self::Write(Piece::Literal(_) | Piece::Close(_)) => {}
            Self::Let(_, value)
            | Self::LetMutable(_, value)
            | Self::Assign(_, value)
            | Self::Evaluate(value)
            | Self::Expect(value)
            | Self::PushPresent(value)
            | Self::Write(Piece::Spelling(value) | Piece::String(value) | Piece::Number(value))
            | Self::Finding { message: value, .. }
            | Self::Raise(_, value) => visit(Node::Expr(value)),
            Self::If { condition, then, otherwise } => {
                visit(Node::Expr(condition));
                statements(then, visit);
                statements(otherwise, visit);
            }
            Self::For { source, body, .. } => {
                match source {
                    Source::Items(list) => visit(Node::Expr(list)),
                    Source::Numbers { low, high } => exprs([low, high], visit),
                }
                statements(body, visit);
            }
            Self::Push { keys, item } => {
                exprs(keys.iter().map(|key| &key.value).chain([item]), visit)
            }
        }
    }
}

/// Worked out once for each expression, so that asking never walks a tree.
#[derive(Clone, Copy, Debug)]
pub(super) struct Traits {
    can_refuse: bool,
    is_literal: bool,
    is_fixed: bool,
    depth: u32,
}

impl Traits {
    const LEAF: Self = Self { can_refuse: false, is_literal: true, is_fixed: true, depth: 1 };

    pub fn of(kind: &Kind) -> Self {
        let mut traits = Self::LEAF;
        kind.parts(&mut |part| traits.include(part));
        match kind {
            Kind::Variable(variable) => traits.is_fixed = variable.is_fixed,
            Kind::Refuse(..) => traits.can_refuse = true,
            _ => {}
        }
        traits.is_literal &= matches!(
            kind,
            Kind::Number(_)
                | Kind::Boolean(_)
                | Kind::Text(_)
                | Kind::Bytes(_)
                | Kind::Json(_)
                | Kind::Absent
                | Kind::Present(_)
                | Kind::List(_)
                | Kind::Record(_)
                | Kind::Constant(..)
        );
        traits
    }

    fn include(&mut self, part: Node<'_>) {
        let part = match part {
            Node::Expr(expr) => expr.traits,
            Node::Statement(statement) => {
                let mut traits = Self::LEAF;
                statement.parts(&mut |part| traits.include(part));
                traits
            }
        };
        self.can_refuse |= part.can_refuse;
        self.is_literal &= part.is_literal;
        self.is_fixed &= part.is_fixed;
        self.depth = self.depth.max(part.depth + 1);
    }
}

impl Expr {
    pub fn can_refuse(&self) -> bool {
        self.traits.can_refuse
    }

    /// Whether it is written out in full.
    pub fn is_literal(&self) -> bool {
        self.traits.is_literal
    }

    /// Whether it depends on no input.
    pub fn is_fixed(&self) -> bool {
        self.traits.is_fixed
    }

    /// How deep its parts nest.
    pub fn depth(&self) -> u32 {
        self.traits.depth
    }

    /// The expression without what only an explanation reads at its top.
    pub fn unexplained(&self) -> Self {
        let is_explanation = |statement: &Statement| matches!(statement, Statement::Explain(_));
        match &*self.kind {
            Kind::Observed(_, inner) => inner.retyped(self.ty.clone()).unexplained(),
            Kind::Block(body, result) if body.iter().all(is_explanation) => {
                // A refusal has no value, so it keeps its own type.
                let ty = if result.ty.is_never() { &result.ty } else { &self.ty };
                result.retyped(ty.clone()).unexplained()
            }
            _ => self.clone(),
        }
    }
}
