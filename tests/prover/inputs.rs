//! Records for a spec to run on, drawn from the edges of what its inputs allow.

use serde_json::{Map, Value, json};

use crate::dice::Dice;

const MAP_KEYS: [&str; 8] = ["a", "b", "ab", "big", "small", "1", "5.5", " c"];
/// A list with a `max` up to this is sometimes full.
const LONGEST_FULL_LIST: usize = 12;

/// The values worth trying for a declared type.
#[derive(Clone)]
pub enum Domain {
    /// The least or shortest first.
    OneOf(Vec<Value>),
    List(Box<Items>),
    Map(Box<Items>),
    Record(Vec<Member>),
}

#[derive(Clone)]
pub struct Items {
    pub domain: Domain,
    pub min: usize,
    pub max: usize,
}

#[derive(Clone)]
pub struct Member {
    pub name: String,
    pub domain: Domain,
    pub may_be_absent: bool,
}

/// A sum or a product reaches its bound only when all its parts are at theirs.
#[derive(Clone, Copy)]
enum Lean {
    Low,
    High,
    Ends,
    Anywhere,
}

pub fn record(inputs: &[Member], dice: &mut Dice) -> Value {
    let lean = if dice.percent(60) {
        Lean::Anywhere
    } else {
        dice.pick(&[Lean::Low, Lean::High, Lean::High, Lean::Ends])
    };
    let mut record = object(inputs, lean, dice);

    if dice.percent(2) {
        let invalid = dice.pick(&[json!(null), json!("-1e9"), json!("?"), json!([[]]), json!(0.5)]);
        record.insert(inputs[dice.below(inputs.len())].name.clone(), invalid);
    }
    Value::Object(record)
}

fn object(members: &[Member], lean: Lean, dice: &mut Dice) -> Map<String, Value> {
    let mut object = Map::new();
    for member in members {
        if !(member.may_be_absent && dice.percent(30)) {
            object.insert(member.name.clone(), value(&member.domain, lean, dice));
        }
    }
    object
}

fn value(domain: &Domain, lean: Lean, dice: &mut Dice) -> Value {
    match domain {
        Domain::OneOf(samples) => samples[leaning(0, samples.len() - 1, lean, dice)].clone(),
        Domain::Record(members) => Value::Object(object(members, lean, dice)),
        Domain::List(items) => {
            (0..length(items, lean, dice)).map(|_| value(&items.domain, lean, dice)).collect()
        }
        Domain::Map(items) => {
            let keys = MAP_KEYS.iter().cycle().skip(dice.below(MAP_KEYS.len()));
            let keys = keys.take(length(items, lean, dice));
            keys.map(|key| (*key, value(&items.domain, lean, dice))).collect()
        }
    }
}

fn length(items: &Items, lean: Lean, dice: &mut Dice) -> usize {
    let longest = if items.max <= LONGEST_FULL_LIST { items.max } else { items.min + 4 };
    leaning(items.min, longest, lean, dice)
}

fn leaning(low: usize, high: usize, lean: Lean, dice: &mut Dice) -> usize {
    match lean {
        Lean::Low if dice.percent(75) => low,
        Lean::High if dice.percent(85) => high,
        Lean::Ends => dice.pick(&[low, high]),
        _ => dice.between(low, high),
    }
}
