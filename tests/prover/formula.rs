//! A formula as a tree, so that it can be used again, twisted and shrunk.

use std::fmt;
use std::rc::Rc;

use crate::types::Type;

/// The prover takes each use of these for a new value, so a guard on one does not carry over.
const OPAQUE: &[&str] = &[
    "if ",
    "either(",
    "or_else(",
    "list(",
    "own_",
    "group(",
    "object(",
    "otherwise",
    "where",
    " by ",
    " at ",
    "..$",
    "round(",
    "concat(",
    "sort(",
    "distinct(",
    "any(",
    "all(",
    "join(",
    "signed(",
    "grouped(",
    "canonical_json(",
    "\"",
];

/// It knows these again even where their items are written out with a `for`.
const AGGREGATES: [&str; 6] =
    ["sum($0)", "count($0)", "first($0)", "last($0)", "min($0)", "max($0)"];

/// A set of what a formula can depend on: names, guards that hold, and leave to refuse.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Needs(u128);

impl Needs {
    pub const NONE: Self = Self(0);
    pub const REFUSAL: Self = Self(1);

    /// The few specs with too many share the last bit, and at worst are rejected.
    pub fn nth(index: u32) -> Self {
        Self(2 << index.min(126))
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn are_within(self, other: Self) -> bool {
        self.without(other) == Self::NONE
    }
}

#[derive(Clone)]
pub struct Formula {
    pub ty: Type,
    /// Its text, with `$0` to `$9` for the operands. One may stand in several places.
    pub template: Rc<str>,
    pub operands: Rc<[Formula]>,
    pub needs: Needs,
    /// How many formulas it is made of.
    pub size: usize,
}

impl Formula {
    pub fn new(ty: Type, template: &str, operands: impl Into<Rc<[Self]>>) -> Self {
        let operands = operands.into();
        let mut needs = Needs::NONE;
        let mut size = 1;
        for operand in operands.iter() {
            needs = needs.with(operand.needs);
            size += operand.size;
        }
        Self { ty, template: template.into(), operands, needs, size }
    }

    pub fn leaf(ty: Type, text: &str) -> Self {
        Self::new(ty, text, [])
    }

    pub fn typed(self, ty: Type) -> Self {
        Self { ty, ..self }
    }

    pub fn needing(self, needs: Needs) -> Self {
        Self { needs: self.needs.with(needs), ..self }
    }

    /// Itself, as the formula that brings these names or guards into scope.
    pub fn providing(self, provided: Needs) -> Self {
        Self { needs: self.needs.without(provided), ..self }
    }

    pub fn with_operand(&self, index: usize, operand: Self) -> Self {
        let added = operand.needs.without(self.operands[index].needs);
        let mut operands = self.operands.to_vec();
        operands[index] = operand;
        Self {
            needs: self.needs.with(added),
            ..Self::new(self.ty.clone(), &self.template, operands)
        }
    }

    pub fn is_constant(&self) -> bool {
        self.needs.are_within(Needs::REFUSAL)
    }

    /// Whether it is `item for ...`, which cannot stand alone.
    pub fn is_comprehension(&self) -> bool {
        self.template.starts_with('$') && self.template[2..].starts_with(" for ")
    }

    pub fn is_opaque(&self) -> bool {
        let is_aggregate = AGGREGATES.contains(&&*self.template);
        let has_opaque_part = |operand: &Self| {
            if is_aggregate && operand.is_comprehension() {
                operand.has_opaque_word() || operand.operands.iter().any(Self::is_opaque)
            } else {
                operand.is_opaque()
            }
        };
        self.has_opaque_word()
            || self.template.starts_with('[')
            || matches!(self.ty, Type::List(_)) && self.is_comprehension()
            || self.operands.iter().any(has_opaque_part)
    }

    fn has_opaque_word(&self) -> bool {
        OPAQUE.iter().any(|word| self.template.contains(word))
    }

    /// Whether an operator stands outside all its brackets.
    fn needs_brackets(&self) -> bool {
        if self.ty == Type::Fragment {
            return false;
        }
        let mut depth = 0;
        for byte in self.template.bytes() {
            match byte {
                b'(' | b'[' => depth += 1,
                b')' | b']' => depth -= 1,
                b' ' if depth == 0 => return true,
                _ => {}
            }
        }
        self.template.starts_with('-')
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rest = &*self.template;
        while let Some((before, after)) = rest.split_once('$') {
            let operand = &self.operands[usize::from(after.as_bytes()[0] - b'0')];
            rest = &after[1..];

            let is_opened = before.ends_with(['(', '[']) || before.ends_with(", ");
            let is_enclosed = is_opened && rest.starts_with([')', ']', ',']);
            if operand.needs_brackets() && !is_enclosed {
                write!(out, "{before}({operand})")?;
            } else {
                write!(out, "{before}{operand}")?;
            }
        }
        out.write_str(rest)
    }
}
