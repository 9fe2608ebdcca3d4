//! The walk over a spec's syntax. It looks names up, finds the mistakes that concern how a formula
//! is written, and hands each operation to `lower`, which has the types and the proofs.
//!
//! A function is checked anew at each call, with what is known of its arguments.

mod aggregate;
mod body;
mod branch;
mod builtin;
mod call;
mod constants;
mod declared;
mod expression;
mod iteration;
mod limits;
mod operand;
mod operator;
mod payload;
mod repeat;
mod scope;
mod settle;
mod signatures;
mod tool;
mod trace;
mod witness;

use std::collections::BTreeMap;
use std::rc::Rc;

pub use tool::check_tool;

use self::declared::NamedType;
use self::limits::Work;
use self::scope::Scope;
use self::trace::CaseNames;
use crate::diagnostic::{Checked, Diagnostics};
use crate::facts::Linear;
use crate::lower::{Builder, Lowering, MODES};
use crate::model::EnumType;
use crate::resolve::{Definitions, Usage};
use crate::syntax::ast::Written;
use crate::unit::Unit;

struct Checker<'s> {
    definitions: &'s Definitions<'s>,
    verdicts: Rc<EnumType>,
    types: BTreeMap<&'s str, NamedType<'s>>,
    scope: Scope,
    place: Place,
    builder: Builder,
    usage: Usage,
    case_names: CaseNames,
    work: Work,
}

/// What surrounds the formula being checked.
#[derive(Clone, Default)]
struct Place {
    /// The definition that it is part of, which names the types that it makes.
    owner: String,
    /// In a message or a payload, where it is too late to refuse.
    is_reporting: bool,
    /// In a function or a loop, where a case may be dead for these arguments and live for others.
    is_reused: bool,
    /// Checked only to learn something, so its mistakes are never shown.
    is_trial: bool,
    /// The functions that it is called through.
    calls: Vec<String>,
    /// The value, check, error or function whose steps go to the explanation.
    explained: Option<String>,
    /// The YAML value that it stands in, which has its text for the explanation.
    written: Option<Rc<Written>>,
    /// How many lists are being run over around it.
    nesting: usize,
    /// How many steps the ranges around it take at the least.
    counted: u64,
    /// The numbers in the state of the loops around it. A choice between numbers keeps its distance
    /// from these.
    anchors: Vec<Linear>,
}

impl<'s> Checker<'s> {
    /// A checker that knows the spec's constants and types.
    fn new(unit: &Unit, definitions: &'s Definitions<'s>, diagnostics: &mut Diagnostics) -> Self {
        let spec = definitions.spec;
        let verdicts = EnumType {
            name: "Verdict".to_owned(),
            doc: "A check's verdict. The worst comes first.".to_owned(),
            words: spec.verdicts.iter().map(|(word, _)| word.text.clone()).collect(),
        };
        let mut scope = Scope::default();
        scope.add_words(verdicts.words.iter().cloned());
        scope.add_words(MODES.map(|(word, _)| word.to_owned()));
        let types =
            definitions.types.iter().map(|ty| (ty.name.text.as_str(), NamedType::Unchecked(ty)));

        let mut checker = Self {
            definitions,
            verdicts: Rc::new(verdicts),
            types: types.collect(),
            scope,
            place: Place { counted: 1, ..Place::default() },
            builder: Builder::new(spec.numbers_as_json, unit.allowance.effort()),
            usage: Usage::default(),
            case_names: CaseNames::default(),
            work: Work::allowed_for(unit),
        };
        for (name, node) in &definitions.constants {
            let constant = diagnostics.keep(checker.constant(name, node));
            checker.scope.add_constant(&name.text, constant);
        }
        for ty in &definitions.types {
            diagnostics.keep(checker.named_type(&ty.name));
        }
        checker
    }

    fn within<T>(
        &mut self,
        change: impl FnOnce(&mut Place),
        inside: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outside = self.place.clone();
        self.builder.spend(outside.anchors.len() + outside.owner.len() / 64);
        change(&mut self.place);
        let result = inside(self);
        self.place = outside;
        result
    }

    fn owned_by<T>(&mut self, name: &str, inside: impl FnOnce(&mut Self) -> T) -> T {
        self.within(|place| name.clone_into(&mut place.owner), inside)
    }

    /// For the item of a list that the owner makes.
    fn as_item<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        self.within(|place| place.owner.push_str("_item"), inside)
    }

    /// Checks what is never reached, for its type alone. `None` if it has a mistake even so.
    fn unreached<T>(&mut self, inside: impl FnOnce(&mut Self) -> Checked<T>) -> Option<T> {
        let was_unreached = std::mem::replace(&mut self.builder.is_unreached, true);
        let result = self.within(Place::become_unreached, |checker| checker.scoped(inside));
        self.builder.is_unreached = was_unreached;
        result.ok()
    }
}

impl Place {
    fn become_unreached(&mut self) {
        self.is_reused = true;
        self.is_trial = true;
        self.explained = None;
    }
}

impl Lowering for Checker<'_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.builder
    }

    /// Forgets the names as well as the facts that `inside` adds.
    fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.builder.knowledge.mark();
        let result = self.with_own_names(inside);
        self.builder.knowledge.restore(mark);
        result
    }
}
