//! Formulas that bring out what the prover believes. A belief about a number shows in the range of
//! a difference, and one about a condition in a branch that is called dead.

use super::Generator;
use super::forms::{self, Forms};
use super::twists::Latitude;
use crate::formula::Formula;
use crate::types::Type;

const DIFFERENCE: Comparison = Comparison { forms: DIFFERENCES, ty: Type::Whole, if_absent: "0" };
const DIFFERENCES: Forms = &[
    "$0 - $1",
    "$0 - $1",
    "if $0 `<|==|>` $1 then 1 else 0",
    "if $0 `>|<=|==` $edge then $1 else -$1",
];
const TWO_GUARDS: Forms =
    &["if $0 and $1 then $2 else 0", "if not $0 then 0 else if $1 then $2 else 1"];
const BRANCHES: Forms = &["if $0 then 1 else 0", "if $0 then $whole else $whole"];

/// Two formulas that a prover might take for the same value.
pub struct Twins {
    pub first: Formula,
    pub second: Formula,
}

/// A way to set twins side by side. Its forms have a measure of each as `$0` and `$1`.
pub struct Comparison {
    pub forms: Forms,
    pub ty: Type,
    pub if_absent: &'static str,
}

impl Generator {
    pub fn add_probe(&mut self) {
        let probe = self.probe();
        self.add_named(Type::Whole, probe);
    }

    pub fn probe(&mut self) -> Formula {
        match self.dice.below(100) {
            0..22 if let Some(probe) = self.scoped(Self::under_two_guards) => probe,
            22..58 => {
                let twins = self.twins();
                self.compared(&twins, &DIFFERENCE)
            }
            58..76 => self.guarded(&Type::Whole, 2),
            76..88 => {
                let condition = self.guarded(&Type::Boolean, 2);
                self.around(&Type::Whole, BRANCHES, &[&condition])
            }
            _ => {
                let subject = self.subject();
                let condition = self.test(&subject);
                self.around(&Type::Whole, BRANCHES, &[&condition])
            }
        }
    }

    /// Each of two facts about the same operands may be sound, and the two together not.
    fn under_two_guards(&mut self) -> Option<Formula> {
        let first = self.new_guard(0)?;
        self.assume(&first);
        let second = self.related_guard()?;
        self.assume(&second);

        let relied_on = self.dice.pick(&[&first, &second]).unlocked.as_ref()?;
        let measured = self.measure(relied_on);
        let operands = [&first.condition, &second.condition, &measured];
        let probe = self.around(&Type::Whole, TWO_GUARDS, &operands);
        Some(probe.providing(first.need.with(second.need)))
    }

    /// A number or a condition about something that the spec has.
    pub fn observation(&mut self, ty: &Type) -> Option<Formula> {
        let subject = if self.dice.percent(50) { self.pooled(|_| true) } else { None };
        let subject = subject.or_else(|| self.atom(|_| true))?;
        match ty {
            Type::Whole => Some(self.measure(&subject)),
            Type::Boolean => Some(self.test(&subject)),
            _ => None,
        }
    }

    fn subject(&mut self) -> Formula {
        if self.dice.percent(45)
            && let Some(used) = self.pooled(|_| true)
        {
            return used;
        }

        let list = self.atom(|ty| matches!(ty, Type::List(item) if item.is_scalar()));
        let subject = match list.and_then(|list| list.ty.item()) {
            Some(item) if item.is_number() && self.dice.percent(20) => {
                self.generic(&item, &["sum($list)"], 0)
            }
            Some(item) if self.dice.percent(50) => {
                self.generic(&item.optional(), forms::OPTIONAL_SCALAR, 0)
            }
            _ => {
                let ty = self.storable_type();
                self.compound(&ty, 1)
            }
        };
        self.remember(&subject);
        subject
    }

    pub fn twins(&mut self) -> Twins {
        let first = self.subject();
        let second = match self.dice.below(100) {
            0..10 => first.clone(),
            10..25 => self.formula(&first.ty, 1),
            25..55 => self.twist(&first, Latitude::SameType),
            _ => self.twist(&first, Latitude::Widened),
        };
        let ty = if second.ty.fits(&first.ty) { first.ty.clone() } else { second.ty.clone() };
        Twins { first: first.typed(ty.clone()), second: second.typed(ty) }
    }

    pub fn compared(&mut self, twins: &Twins, comparison: &Comparison) -> Formula {
        let Twins { first, second } = twins;
        let inner = first.ty.present();
        if *inner != first.ty && !first.is_opaque() && !second.is_opaque() && self.dice.percent(80)
        {
            let present = Twins {
                first: first.clone().typed(inner.clone()),
                second: second.clone().typed(inner.clone()),
            };
            let operands = [first.clone(), second.clone(), self.compared(&present, comparison)];
            let template =
                format!("if $0 is present and $1 is present then $2 else {}", comparison.if_absent);
            return Formula::new(comparison.ty.clone(), &template, operands);
        }

        // With the same dice, both get the same measure.
        let dice = self.dice;
        let first = self.measure(first);
        self.dice = dice;
        let second = self.measure(second);
        self.around(&comparison.ty, comparison.forms, &[&first, &second])
    }

    /// A whole number that depends on the formula.
    pub fn measure(&mut self, formula: &Formula) -> Formula {
        let forms: Forms = match &formula.ty {
            Type::Whole if self.dice.percent(75) => return formula.clone(),
            Type::Whole => &["len(`text|text|grouped|signed`($0))"],
            Type::Decimal => &["len(text($0))", "`floor|ceil`($0`| * 10| * 100`)"],
            Type::Quotient => &["`floor|ceil`($0`| * 10`)"],
            Type::Boolean => &["if $0 then 1 else 0", "if $0 then 0 else 2", "len(text($0))"],
            Type::Text | Type::Word(_) => &[
                "len($0)",
                "len($0)",
                "len(`upper|lower|characters`($0))",
                "position($0, `'a'|'b'|'i'`) otherwise -1",
            ],
            Type::Bytes => &["len($0)", "len(hex($0))", "to_integer(slice($0, 0, 2))"],
            Type::Date => &[
                "$0 - 2024-02-29",
                "`year|month|day|weekday|day_of_year|days_in_month|days_in_year`($0)",
                "len(text($0))",
            ],
            Type::Timestamp => &["floor($0 - timestamp(2024-02-29))", "day($0)", "len(text($0))"],
            Type::Json => &["len(canonical_json($0))", "$0`|.a|.a.b` as i8 otherwise 0"],
            Type::List(_) | Type::Map(_) if self.dice.percent(55) => &["`len|len|count`($0)"],
            Type::List(_) | Type::Map(_) => {
                let item = self.measure(&Formula::leaf(formula.ty.item().unwrap(), "y"));
                let forms =
                    &["sum($1 for y in $0)", "`first|last|min|max`($1 for y in $0) otherwise 0"];
                return self.around(&Type::Whole, forms, &[formula, &item]);
            }
            Type::Optional(inner) | Type::Fallible(inner) => {
                let present = self.present_part(formula, inner);
                let measured = self.measure(&present);
                if formula.is_opaque() {
                    return measured;
                }
                return Formula::new(
                    Type::Whole,
                    "if $0 is present then $1 else -1",
                    [formula.clone(), measured],
                );
            }
            Type::Record(fields) => {
                let field = self.dice.pick(fields);
                let template = format!("$0.{}", field.name);
                return self.measure(&Formula::new(field.ty, &template, [formula.clone()]));
            }
            Type::Fragment => unreachable!("a fragment is no value"),
        };
        self.around(&Type::Whole, forms, &[formula])
    }

    /// The optional itself if a guard on it carries over, and otherwise with a fallback.
    fn present_part(&mut self, optional: &Formula, inner: &Type) -> Formula {
        if optional.is_opaque() {
            Formula::new(inner.clone(), "$0 otherwise $1", [optional.clone(), self.literal(inner)])
        } else {
            optional.clone().typed(inner.clone())
        }
    }

    /// A condition that depends on the formula.
    pub fn test(&mut self, formula: &Formula) -> Formula {
        let forms: Forms = match &formula.ty {
            Type::Boolean => &["$0", "not $0"],
            Type::Optional(_) | Type::Fallible(_) if self.dice.percent(50) => {
                &["$0 is `present|absent`"]
            }
            Type::Word(_) | Type::Text if self.dice.percent(60) => &["$0 `==|!=` $literal"],
            ty if ty.is_ordered() && *ty != Type::Text => &["$0 `<|<=|>|>=|==|!=` $literal"],
            _ => {
                let measured = self.measure(formula);
                return self.around(
                    &Type::Boolean,
                    &["$0 `<|<=|>|>=|==|!=` `1|2|3`"],
                    &[&measured],
                );
            }
        };
        self.around(&Type::Boolean, forms, &[formula])
    }
}
