//! Lists and maps, and the `for` clauses that everything which runs over one has.

use super::Generator;
use super::forms::{self, Forms};
use crate::formula::{Formula, Needs};
use crate::types::{Entry, Type};

const RANGES: Forms = &["`1..3|0..2|-1..1|2..2`", "`0|1|2`..$small", "$small..`3|$small`"];
const KEYS: Forms = &["$item`| descending`", "$item", "$item, $whole`| descending`"];

/// What follows the first `for`.
pub struct Clauses {
    pub text: Formula,
    /// The names and guards that they bring into scope.
    pub provided: Needs,
    /// The name of the last `for`'s item.
    pub item: Formula,
}

impl Generator {
    pub fn list(&mut self, item: &Type, depth: i32) -> Formula {
        let forms = match item {
            Type::Json if self.dice.percent(70) => forms::JSON_LIST,
            Type::Optional(_) => return self.comprehension(item, depth),
            Type::Text if self.dice.percent(25) => forms::TEXT_LIST,
            _ if self.dice.percent(65) => return self.comprehension(item, depth),
            _ if item.is_scalar() && self.dice.percent(25) => forms::SCALAR_LIST,
            _ => forms::LIST,
        };
        let mut filling = self.filling(depth).about(item);
        self.fill_one_of(&item.list(), forms, &mut filling)
    }

    pub fn map(&mut self, entry: &Entry, depth: i32) -> Formula {
        let (template, item) = match &entry.value {
            Type::List(item) => ("group($1 for $0 by $2)", &**item),
            value => ("object($1 for $0 by $2)", value),
        };
        self.scoped(|generator| {
            let clauses = generator.clauses(depth);
            let item = generator.made_of(&clauses.item, item, depth);
            let key = generator.made_of(&clauses.item, &entry.key, 0);

            let ty = Type::map(entry.key.clone(), entry.value.clone());
            Formula::new(ty, template, [clauses.text, item, key]).providing(clauses.provided)
        })
    }

    /// `item for ...`, which in brackets is a list.
    pub fn comprehension(&mut self, item: &Type, depth: i32) -> Formula {
        self.scoped(|generator| {
            let clauses = generator.clauses(depth);
            let made = generator.made_of(&clauses.item, item, depth);
            Formula::new(item.list(), "$1 for $0", [clauses.text, made]).providing(clauses.provided)
        })
    }

    /// `item for ... by key`.
    pub fn keyed_comprehension(&mut self, item: &Type, depth: i32) -> Formula {
        self.scoped(|generator| {
            let clauses = generator.clauses(depth);
            let made = generator.made_of(&clauses.item, item, depth);
            let keys = generator.one_of(&Type::Fragment, KEYS, 0);
            Formula::new(Type::Fragment, "$1 for $0 by $2", [clauses.text, made, keys])
                .providing(clauses.provided)
        })
    }

    /// A formula that is likely to use `source`.
    pub fn made_of(&mut self, source: &Formula, ty: &Type, depth: i32) -> Formula {
        if self.dice.percent(50) {
            return self.formula(ty, depth.max(0));
        }

        let made = match ty {
            _ if source.ty.fits(ty) && ty != &Type::Quotient => return source.clone(),
            Type::Whole | Type::Decimal => self.measure(source),
            Type::Boolean => self.test(source),
            Type::Text if source.ty.is_scalar() => {
                Formula::new(Type::Text, "text($0)", [source.clone()])
            }
            _ => return self.formula(ty, depth.max(0)),
        };
        self.remember(&made);
        made
    }

    /// One or two `for`s, whose names stay in scope.
    pub fn clauses(&mut self, depth: i32) -> Clauses {
        let outside = self.scope.provided;
        let mut clauses = self.clause(depth);
        if self.dice.percent(8) {
            let inner = self.clause(depth - 1);
            clauses.text = Formula::new(Type::Fragment, "$0 for $1", [clauses.text, inner.text]);
            clauses.item = inner.item;
        }
        if self.dice.percent(15) {
            clauses.text = self.filtered(clauses.text, depth);
        } else if self.dice.percent(10) {
            let threshold = self.measure(&clauses.item);
            let forms = &["$0 where $whole `>=|>=|>|<|!=` $1"];
            clauses.text = self.around(&Type::Fragment, forms, &[&clauses.text, &threshold]);
        }
        Clauses { provided: self.scope.provided.without(outside), ..clauses }
    }

    /// The clauses with a `where`, whose guard stays in force.
    pub fn filtered(&mut self, clauses: Formula, depth: i32) -> Formula {
        let guard = self.guard((depth - 1).max(0));
        self.assume(&guard);
        Formula::new(Type::Fragment, "$0 where $1", [clauses, guard.condition])
    }

    /// One `for`, whose names stay in scope.
    pub fn clause(&mut self, depth: i32) -> Clauses {
        let outside = self.scope.provided;
        let source = self.source(depth);
        let ty = source.ty.item().unwrap_or(Type::Whole);
        // Now and then it hides another name.
        let item = match self.locals.iter().find(|local| local.ty == ty) {
            Some(any) if self.dice.percent(10) => any.clone(),
            _ => self.local(&ty),
        };
        self.scope.enter(&item);

        let template = if self.dice.percent(12) {
            let index = self.local(&Type::Whole);
            self.scope.enter(&index);
            format!("{item} at {index} in $0")
        } else {
            format!("{item} in $0")
        };
        let text = Formula::new(Type::Fragment, &template, [source]);
        Clauses { text, provided: self.scope.provided.without(outside), item }
    }

    /// A list, a map or a range.
    fn source(&mut self, depth: i32) -> Formula {
        match self.atom(|ty| ty.item().is_some()) {
            Some(list) if depth > 0 && self.dice.percent(20) => self.formula(&list.ty, depth),
            Some(list) if self.dice.percent(92) => list,
            _ if depth >= 0 && self.dice.percent(40) => {
                let ty = self.scalar_type().list();
                self.formula(&ty, 0)
            }
            _ if depth < 0 => Formula::leaf(Type::Fragment, "0..2"),
            _ => self.one_of(&Type::Fragment, RANGES, 0),
        }
    }
}
