//! A formula as a spec writes it, together with what it means.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::exact::Exact;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    Absent,
    Truth(bool),
    /// A number, or a date as its count of days.
    Number(Exact),
    Word(&'static str),
    List(Vec<Value>),
}

/// A value, or the code that the input is refused with.
pub type Outcome<T = Value> = Result<T, &'static str>;
/// The value of each name. A field is named by its path.
pub type Names = BTreeMap<String, Value>;

/// No tool refuses with this, so a spec that is accepted and gets here fails the test.
pub const UNDEFINED: &str = "the formula has no value for this input";

impl Value {
    pub fn number(&self) -> &Exact {
        if let Self::Number(number) = self { number } else { panic!("{self:?} is not a number") }
    }

    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { panic!("{self:?} is not a list") }
    }

    pub fn holds(&self) -> bool {
        *self == Self::Truth(true)
    }

    pub fn whole(number: impl Into<num_bigint::BigInt>) -> Self {
        Self::Number(Exact::whole(number))
    }
}

#[derive(Clone)]
pub struct Formula {
    pub text: String,
    meaning: Rc<Meaning>,
}

type Meaning = dyn Fn(&Names) -> Outcome;

impl Formula {
    pub fn new(text: String, meaning: impl Fn(&Names) -> Outcome + 'static) -> Self {
        Self { text, meaning: Rc::new(meaning) }
    }

    pub fn of(&self, names: &Names) -> Outcome {
        (self.meaning)(names)
    }

    pub fn name(name: &str) -> Self {
        let key = name.to_owned();
        Self::new(key.clone(), move |names| Ok(names[&key].clone()))
    }

    pub fn constant(text: &str, value: Value) -> Self {
        Self::new(text.to_owned(), move |_| Ok(value.clone()))
    }

    pub fn literal(number: Exact) -> Self {
        Self::constant(&format!("({})", number.text()), Value::Number(number))
    }

    pub fn whole(number: i64) -> Self {
        Self::literal(Exact::whole(number))
    }

    pub fn refuse(code: &'static str) -> Self {
        Self::new(format!("refuse {code}"), move |_| Err(code))
    }

    /// `#0`, `#1` and so on in `template` stand for the parts, which `meaning` evaluates as it
    /// needs them.
    pub fn lazy<const N: usize>(
        template: &str,
        parts: [Self; N],
        meaning: impl Fn(&[Self; N], &Names) -> Outcome + 'static,
    ) -> Self {
        let numbered = parts.iter().enumerate();
        let text = numbered.fold(template.to_owned(), |text, (at, part)| {
            text.replace(&format!("#{at}"), &part.text)
        });
        Self::new(format!("({text})"), move |names| meaning(&parts, names))
    }

    /// Evaluates every part, from left to right.
    pub fn strict<const N: usize>(
        template: &str,
        parts: [Self; N],
        meaning: impl Fn([Value; N]) -> Option<Value> + 'static,
    ) -> Self {
        Self::lazy(template, parts, move |parts, names| {
            let values = parts.iter().map(|part| part.of(names)).collect::<Outcome<Vec<_>>>()?;
            meaning(values.try_into().unwrap()).ok_or(UNDEFINED)
        })
    }

    pub fn numeric<const N: usize>(
        template: &str,
        parts: [Self; N],
        meaning: impl Fn([&Exact; N]) -> Option<Exact> + 'static,
    ) -> Self {
        Self::strict(template, parts, move |values| {
            meaning(values.each_ref().map(Value::number)).map(Value::Number)
        })
    }

    pub fn arithmetic(self, operator: &'static str, other: Self) -> Self {
        Self::numeric(&format!("#0 {operator} #1"), [self, other], move |[left, right]| {
            match operator {
                "+" => Some(left.plus(right)),
                "-" => Some(left.minus(right)),
                "*" => Some(left.times(right)),
                "/" => left.divided(right),
                "mod" => left.modulo(right),
                _ => left.power(right),
            }
        })
    }

    pub fn compare(self, operator: &'static str, other: Self) -> Self {
        Self::strict(&format!("#0 {operator} #1"), [self, other], move |[left, right]| {
            Some(Value::Truth(match operator {
                "==" => left == right,
                "!=" => left != right,
                "<" => left < right,
                "<=" => left <= right,
                ">" => left > right,
                _ => left >= right,
            }))
        })
    }

    pub fn connect(self, word: &'static str, other: Self) -> Self {
        Self::lazy(&format!("#0 {word} #1"), [self, other], move |[left, right], names| {
            let left = left.of(names)?;
            if left.holds() == (word == "and") { right.of(names) } else { Ok(left) }
        })
    }

    pub fn choose(self, then: Self, otherwise: Self) -> Self {
        Self::lazy(
            "if #0 then #1 else #2",
            [self, then, otherwise],
            |[test, then, otherwise], names| {
                if test.of(names)?.holds() { then.of(names) } else { otherwise.of(names) }
            },
        )
    }

    pub fn otherwise(self, fallback: Self) -> Self {
        Self::lazy(
            "#0 otherwise #1",
            [self, fallback],
            |[optional, fallback], names| match optional.of(names)? {
                Value::Absent => fallback.of(names),
                present => Ok(present),
            },
        )
    }

    pub fn is_present(&self) -> Self {
        Self::strict("#0 is present", [self.clone()], |[value]| {
            Some(Value::Truth(value != Value::Absent))
        })
    }
}
