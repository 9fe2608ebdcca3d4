//! A formula of a given type: a name, something from the pool, or a new form.

use super::Generator;
use super::forms::{self, Forms};
use super::twists::Latitude;
use crate::formula::Formula;
use crate::types::Type;

const LARGEST_POOLED: usize = 16;

impl Generator {
    /// At depth 0 it is a name if there is one of the type. Below that it is no form at all.
    pub fn formula(&mut self, ty: &Type, depth: i32) -> Formula {
        if depth >= 0
            && self.dice.percent(if depth == 0 { 20 } else { 30 })
            && let Some(used) = self.pooled(|own| own.fits(ty))
        {
            return if self.dice.percent(30) {
                self.twist(&used, Latitude::SameType)
            } else {
                used
            };
        }

        // No name is a true quotient, so that needs a form even at the bottom.
        let is_bottom = if *ty == Type::Quotient { depth < 0 } else { depth <= 0 };
        if (is_bottom || self.dice.percent(25))
            && let Some(atom) = self.atom(|own| own.fits(ty))
        {
            return atom;
        }

        if depth < 0 {
            return self.last_resort(ty);
        }
        let formula = self.compound(ty, depth);
        self.remember(&formula);
        formula
    }

    pub fn atom(&mut self, test: impl Fn(&Type) -> bool) -> Option<Formula> {
        self.dice.pick_recent(self.scope.atoms.iter().filter(|atom| test(&atom.ty))).cloned()
    }

    pub fn pooled(&mut self, test: impl Fn(&Type) -> bool) -> Option<Formula> {
        // Now and then a formula leaves its guard behind, which the prover should notice.
        let provided = if self.dice.percent(3) {
            self.scope.provided.with(self.guards)
        } else {
            self.scope.provided
        };
        let is_usable = |used: &&Formula| used.needs.are_within(provided) && test(&used.ty);
        self.dice.pick_recent(self.pool.iter().filter(is_usable)).cloned()
    }

    pub fn remember(&mut self, formula: &Formula) {
        if !formula.is_constant() && formula.size <= LARGEST_POOLED {
            self.pool.push(formula.clone());
        }
    }

    /// Even here a number or a condition should depend on the inputs, or all above it is folded.
    fn last_resort(&mut self, ty: &Type) -> Formula {
        let wants_number = Type::Whole.fits(ty);
        if (wants_number || *ty == Type::Boolean)
            && self.dice.percent(80)
            && let Some(atom) = self.atom(|_| true)
        {
            return if wants_number { self.measure(&atom) } else { self.test(&atom) };
        }
        self.literal(ty)
    }

    /// A formula that is more than a name.
    pub fn compound(&mut self, ty: &Type, depth: i32) -> Formula {
        let special = match self.dice.below(100) {
            0..12 if depth > 0 => Some(self.guarded(ty, depth)),
            12..32 => self.call(ty, depth - 1),
            32..52 => self.lookup(ty, depth - 1),
            52..60 => self.projection(ty, depth - 1),
            60..72 if depth > 0 && ty.present() == ty && ty.is_storable() => {
                Some(self.generic(ty, forms::ANY, depth - 1))
            }
            72..84 => self.observation(ty),
            _ => None,
        };
        special.unwrap_or_else(|| self.own_form(ty, depth - 1))
    }

    /// A form that gives this type and no other.
    fn own_form(&mut self, ty: &Type, depth: i32) -> Formula {
        let forms = match ty {
            Type::Boolean => forms::BOOLEAN,
            Type::Whole => forms::WHOLE,
            Type::Decimal if self.dice.percent(25) => return self.own_form(&Type::Whole, depth),
            Type::Decimal => forms::DECIMAL,
            Type::Quotient => forms::QUOTIENT,
            Type::Text => forms::TEXT,
            Type::Bytes => forms::BYTES,
            Type::Date => forms::DATE,
            Type::Timestamp => forms::TIMESTAMP,
            Type::Word(_) | Type::Json => return self.generic(ty, forms::ANY, depth),
            Type::Optional(inner) => return self.optional(inner, depth),
            Type::Fallible(inner) => return self.fallible(inner, depth),
            Type::List(item) => return self.list(item, depth),
            Type::Map(entry) => return self.map(entry, depth),
            Type::Record(_) if self.dice.percent(50) => return self.generic(ty, forms::ANY, depth),
            Type::Record(fields) => {
                return self.record(fields, |generator, ty| generator.formula(ty, depth));
            }
            Type::Fragment => unreachable!("a fragment is no value"),
        };
        self.one_of(ty, forms, depth)
    }

    /// A form whose `$item` is what `ty` is or holds.
    pub fn generic(&mut self, ty: &Type, forms: Forms, depth: i32) -> Formula {
        let mut filling = self.filling(depth).about(ty.present());
        self.fill_one_of(ty, forms, &mut filling)
    }

    fn optional(&mut self, inner: &Type, depth: i32) -> Formula {
        let has_list = self.scope.has(|ty| ty.item().is_some());
        let forms = match inner {
            _ if inner.is_scalar() && has_list && self.dice.percent(60) => forms::OPTIONAL_SCALAR,
            Type::Whole if self.dice.percent(30) => forms::OPTIONAL_WHOLE,
            Type::Text if self.dice.percent(15) => forms::OPTIONAL_TEXT,
            Type::Json => forms::OPTIONAL_JSON,
            _ => forms::OPTIONAL,
        };
        self.generic(&inner.optional(), forms, depth)
    }

    fn fallible(&mut self, inner: &Type, depth: i32) -> Formula {
        let has_list = self.scope.has(|ty| ty.fits(&inner.list()));
        let forms = match inner {
            _ if has_list && self.dice.percent(60) => forms::FALLIBLE,
            Type::Whole => forms::FALLIBLE_WHOLE,
            Type::Decimal => forms::FALLIBLE_DECIMAL,
            Type::Text => forms::FALLIBLE_TEXT,
            Type::Bytes => forms::FALLIBLE_BYTES,
            Type::Date => forms::FALLIBLE_DATE,
            Type::Timestamp => forms::FALLIBLE_TIMESTAMP,
            Type::Word(words) => {
                self.declare_enumeration(words);
                let form = format!("`$text|$word|text($word)|upper($word)` as {}", words.name);
                let mut filling = self.filling(depth);
                return self.fill(&inner.fallible(), &form, &mut filling);
            }
            _ => forms::FALLIBLE,
        };
        self.generic(&inner.fallible(), forms, depth)
    }

    /// A field of a record that is worked out, such as the first of a list.
    fn projection(&mut self, ty: &Type, depth: i32) -> Option<Formula> {
        let field_of = |record: &Type| match record {
            Type::Record(fields) => {
                fields.iter().find(|field| field.ty.fits(ty.present())).cloned()
            }
            _ => None,
        };
        let record = self.type_in_use(|record| field_of(record).is_some())?;
        let field = field_of(&record)?;

        let whole = match ty {
            Type::Optional(_) => record.optional(),
            Type::Fallible(_) => record.fallible(),
            _ => record,
        };
        let whole = self.formula(&whole, depth);
        Some(Formula::new(ty.clone(), &format!("$0.{}", field.name), [whole]))
    }
}
