//! Names for values. Every formula is pure, so the same operation on the same values gets the same
//! name, and what a guard says of one applies to the other.

use std::collections::HashMap;
use std::rc::Rc;

use super::{Condition, Linear};
use crate::ir::{Arithmetic, Builtin, Comparison};
use crate::model::{EnumType, Unit};

/// A value that is not broken down further. A newer one is greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(pub(super) usize);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Term(Term),
    /// The count in a number, a date or an instant.
    Number(Linear),
    Truth(Condition),
    /// When it is present, and what it is then.
    Optional(Condition, Rc<Symbol>),
    Record(Rc<[(String, Symbol)]>),
}

/// How a symbol is to be read. Two values with one symbol are the same only if this is too.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Reading {
    Plain,
    /// A count of this unit.
    Count(Unit),
    /// A word that sorts as this enum's do, and not as text.
    Word(Rc<EnumType>),
}

/// What gives a term its value, from its operands.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Text(String),
    Bytes(Vec<u8>),
    /// Whether an optional is present.
    Presence,
    /// What an optional holds where it is present.
    Content,
    Field(String),
    Length,
    Arithmetic(Arithmetic),
    Floor,
    Ceil,
    Compare(Comparison),
    /// The place of a text among these words.
    PlaceAmong(Vec<String>),
    Builtin(Builtin),
    /// A text read as the type with this description.
    Parse(String),
    Spelling,
    /// A record as a map, in the way that this describes.
    Table(String),
    /// The item of a list, in the loop at this depth and the clause at this place.
    Item {
        nesting: usize,
        clause: usize,
    },
    Sum,
    First,
    Last,
    Least,
    Greatest,
}

#[derive(PartialEq, Eq, Hash)]
struct Definition {
    operation: Operation,
    operands: Vec<(Symbol, Reading)>,
}

/// What a term depends on.
#[derive(Clone, Copy)]
enum Dependence {
    /// Only on terms with no definition, of which this is the newest.
    Since(Term),
    /// On the item of a loop, or on something that is not followed.
    Varies,
}

struct Entry {
    definition: Option<Rc<Definition>>,
    dependence: Dependence,
}

/// The terms made so far.
#[derive(Default)]
pub struct Terms {
    entries: Vec<Entry>,
    defined: HashMap<Rc<Definition>, Term>,
}

impl Terms {
    /// A value that equals no other.
    pub fn fresh(&mut self) -> Term {
        let term = Term(self.entries.len());
        self.entries.push(Entry { definition: None, dependence: Dependence::Since(term) });
        term
    }

    /// The result of an operation whose meaning does not depend on how its operands are read.
    pub fn of(&mut self, operation: Operation, operands: &[&Symbol]) -> Term {
        let operands = operands.iter().map(|symbol| ((*symbol).clone(), Reading::Plain));
        self.of_readings(operation, operands.collect())
    }

    pub fn of_readings(&mut self, operation: Operation, operands: Vec<(Symbol, Reading)>) -> Term {
        let definition = Definition { operation, operands };
        if let Some(term) = self.defined.get(&definition) {
            return *term;
        }

        let term = Term(self.entries.len());
        let dependence =
            self.newest_source(&definition).map_or(Dependence::Varies, Dependence::Since);
        let definition = Rc::new(definition);
        self.entries.push(Entry { definition: Some(definition.clone()), dependence });
        self.defined.insert(definition, term);
        term
    }

    pub fn product(&mut self, left: &Linear, right: &Linear) -> Term {
        let first = Symbol::Number(left.min(right).clone());
        let second = Symbol::Number(left.max(right).clone());
        self.of(Operation::Arithmetic(Arithmetic::Multiply), &[&first, &second])
    }

    /// The two factors, if it is a product.
    pub fn factors(&self, term: Term) -> Option<[&Linear; 2]> {
        self.operands(term, &Operation::Arithmetic(Arithmetic::Multiply))
    }

    /// The base and the exponent, if it is a power.
    pub fn power(&self, term: Term) -> Option<[&Linear; 2]> {
        self.operands(term, &Operation::Builtin(Builtin::Power))
    }

    /// Whether a sum is the same for every item of a loop that started after `before` was made.
    pub fn is_fixed(&self, form: &Linear, before: Term) -> bool {
        form.terms.iter().all(|(term, _)| self.since(*term).is_some_and(|since| since < before))
    }

    fn operands(&self, term: Term, operation: &Operation) -> Option<[&Linear; 2]> {
        let definition = self.entries.get(term.0)?.definition.as_ref()?;
        match definition.operands.as_slice() {
            [(Symbol::Number(first), _), (Symbol::Number(second), _)]
                if definition.operation == *operation =>
            {
                Some([first, second])
            }
            _ => None,
        }
    }

    fn since(&self, term: Term) -> Option<Term> {
        match self.entries.get(term.0)?.dependence {
            Dependence::Since(since) => Some(since),
            Dependence::Varies => None,
        }
    }

    fn newest_source(&self, definition: &Definition) -> Option<Term> {
        if let Operation::Item { .. } = definition.operation {
            return None;
        }
        let mut newest = Term(0);
        for (operand, _) in &definition.operands {
            match operand {
                Symbol::Term(term) => newest = newest.max(self.since(*term)?),
                Symbol::Number(form) => {
                    for (term, _) in &form.terms {
                        newest = newest.max(self.since(*term)?);
                    }
                }
                _ => return None,
            }
        }
        Some(newest)
    }
}
