//! Random number types, and the inputs of a spec with values at the edges of their ranges.

use num_bigint::BigInt;
use serde_json::{Map, Value as Json, json};

use crate::calendar::{LAST_DAY, written};
use crate::exact::{Exact, MODES};
use crate::formula::{Formula, Names, Value};
use crate::generator::{Generator, Kind};

const LONGEST_LIST: usize = 5;

#[derive(Clone)]
pub struct NumberType {
    pub text: String,
    low: BigInt,
    high: BigInt,
    places: u32,
}

impl NumberType {
    pub fn holds(&self, number: &Exact) -> bool {
        let units = number.units(self.places);
        self.low <= units && units <= self.high && Exact::decimal(units, self.places) == *number
    }

    fn kind(&self) -> Kind {
        if self.places == 0 { Kind::Whole } else { Kind::Decimal }
    }
}

enum Shape {
    Single,
    Optional,
    /// With its fewest items.
    List(usize),
}

pub struct Inputs {
    /// The lines under `inputs`.
    pub text: String,
    numbers: Vec<(&'static str, Shape, NumberType)>,
    /// The fields `left` and `right` of each item of `rows`.
    row: [NumberType; 2],
}

impl Generator {
    pub fn number_type(&mut self, kind: Kind) -> NumberType {
        let (bits, one) = (self.width(), BigInt::from(1));
        let places = if kind == Kind::Whole { 0 } else { self.pick(&[1, 2, 2, 6, 18, 20]) };
        let (text, low, high) = match (self.below(5), kind) {
            (0 | 1, Kind::Whole) => (format!("u{bits}"), BigInt::ZERO, (&one << bits) - 1),
            (2, Kind::Whole) => {
                (format!("i{bits}"), -(&one << (bits - 1)), (&one << (bits - 1)) - 1)
            }
            (0 | 1, _) => {
                let digits = 1 + bits as u32 / 4;
                let largest = BigInt::from(10).pow(digits + places) - &one;
                (format!("decimal({digits}, {places})"), -&largest, largest)
            }
            _ => {
                let width = self.width();
                let low: BigInt = self.bits(width) * self.pick(&[-1, -1, 0, 1]);
                let high = &low + self.bits(bits) + self.pick(&[0, 1, 1, 9]);
                let ends = [&low, &high]
                    .map(|end| Exact::decimal(end.clone(), places).with_places(places));
                (ends.join(" .. "), low, high)
            }
        };
        self.landmarks.extend([&low, &high].map(|end| Exact::decimal(end.clone(), places)));
        NumberType { text, low, high, places }
    }

    /// Declares the inputs and brings them into scope.
    pub fn inputs(&mut self) -> Inputs {
        let (mut text, mut numbers) =
            (format!("  mode: [{}]\n  flag: boolean\n", MODES.join(", ")), Vec::new());
        text += "  early: {type: date, min: 1899-12-31, max: 2101-03-01}\n  any_day: date\n";
        let (whole, decimal, fewest) = (Kind::Whole, Kind::Decimal, self.below(2));
        for (name, shape, kind) in [
            ("a", Shape::Single, whole),
            ("b", Shape::Single, whole),
            ("c", Shape::Single, whole),
            ("d", Shape::Single, decimal),
            ("e", Shape::Single, decimal),
            ("maybe", Shape::Optional, whole),
            ("perhaps", Shape::Optional, decimal),
            ("counts", Shape::List(fewest), whole),
            ("prices", Shape::List(0), decimal),
        ] {
            let (ty, bound) = (self.number_type(kind), self.pick(&[LONGEST_LIST, 1_000_000]));
            let (declared, scope) = match shape {
                Shape::Single => (format!("'{}'", ty.text), &mut self.scope.numbers),
                Shape::Optional => {
                    (format!("'{}', optional: true", ty.text), &mut self.scope.optionals)
                }
                Shape::List(min) => (
                    format!("'list of {}', min: {min}, max: {bound}", ty.text),
                    &mut self.scope.lists,
                ),
            };
            scope.push((ty.kind(), Formula::name(name)));
            text += &format!("  {name}: {{type: {declared}}}\n");
            numbers.push((name, shape, ty));
        }
        let row = [whole, decimal].map(|kind| self.number_type(kind));
        text += &format!(
            "  rows: {{type: list, fields: {{left: '{}', right: '{}'}}}}\n",
            row[0].text, row[1].text
        );
        Inputs { text, numbers, row }
    }

    /// One record, as the tool reads it and as the formulas see it.
    pub fn record(&mut self, inputs: &Inputs) -> (Json, Names) {
        let (mut record, mut names, mut chosen) = (Map::new(), Names::new(), Vec::new());
        let mut put = |name: &str, json: Json, value: Value| {
            record.insert(name.to_owned(), json);
            names.insert(name.to_owned(), value);
        };
        for (name, shape, ty) in &inputs.numbers {
            let (json, value) = match shape {
                Shape::Optional if self.one_in(3) => (Json::Null, Value::Absent),
                Shape::Single | Shape::Optional => self.sample(ty, &mut chosen),
                Shape::List(fewest) => self.samples(*fewest, |dice| dice.sample(ty, &mut chosen)),
            };
            put(name, json, value);
        }
        let (json, value) = self.samples(0, |dice| {
            let [left, right] = inputs.row.each_ref().map(|ty| dice.sample(ty, &mut chosen));
            (json!({"left": left.0, "right": right.0}), Value::List(vec![left.1, right.1]))
        });
        put("rows", json, value);
        let (mode, flag) = (self.pick(&MODES), self.one_in(2));
        put("mode", mode.into(), Value::Word(mode));
        put("flag", flag.into(), Value::Truth(flag));
        for (name, first, last) in [("early", 693_594, 767_068), ("any_day", 0, LAST_DAY)] {
            let between = first + self.below((last - first) as usize) as i64;
            let day = self.pick(&[first, last, 730_178, between, between]);
            put(name, written(day).into(), Value::whole(day));
        }
        (Json::Object(record), names)
    }

    fn samples(
        &mut self,
        fewest: usize,
        mut item: impl FnMut(&mut Self) -> (Json, Value),
    ) -> (Json, Value) {
        let (json, values) =
            (0..self.below(LONGEST_LIST + 1).max(fewest)).map(|_| item(self)).unzip();
        (Json::Array(json), Value::List(values))
    }

    /// A number at or beside an end of the type, zero, a number of the spec's, or another input; or
    /// any other.
    fn sample(&mut self, ty: &NumberType, chosen: &mut Vec<Exact>) -> (Json, Value) {
        let (span, landmarks) = (&ty.high - &ty.low + 1_u8, self.landmarks.clone());
        let near = match self.below(10) {
            0 | 1 => ty.low.clone(),
            2 | 3 => ty.high.clone(),
            4 => BigInt::ZERO,
            5 => self.pick(&landmarks).units(ty.places),
            6 if !chosen.is_empty() => self.pick(chosen).units(ty.places),
            7 => self.bits(4) * self.pick(&[-1, 1]) * BigInt::from(10).pow(ty.places) / 2,
            _ => &ty.low + self.bits(span.bits() + 8) % span,
        };
        let units: BigInt = near + self.pick(&[-1, 0, 0, 0, 1]);
        let number = Exact::decimal(units.clamp(ty.low.clone(), ty.high.clone()), ty.places);
        chosen.push(number.clone());
        (number.text().into(), Value::Number(number))
    }
}
