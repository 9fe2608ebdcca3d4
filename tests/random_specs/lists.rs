//! Random formulas over the items of lists.

use std::rc::Rc;

use crate::exact::Exact;
use crate::formula::{Formula, Names, Outcome, Value};
use crate::generator::{Generator, Kind};

pub const CONSTANTS: &str = "constants:
  primes: [2, 3, 5, 7]
  wide: [-1, 0.5, 340282366920938463463374607431768211456]
  bands: [{left: 1000, right: 0.25}, {left: 3, right: 7}, {left: 0, right: -1.125}]
";

fn table(name: &str, rows: &[&[(i128, u32)]]) -> Formula {
    let cell =
        |(units, places): &(i128, u32)| Value::Number(Exact::decimal((*units).into(), *places));
    let row = |row: &&[_]| {
        if let [only] = row { cell(only) } else { Value::List(row.iter().map(cell).collect()) }
    };
    Formula::constant(name, Value::List(rows.iter().map(row).collect()))
}

/// `item at index in source where filter`.
#[derive(Clone)]
pub struct Clause {
    pub text: String,
    item: String,
    source: Formula,
    filter: Option<Formula>,
}

impl Clause {
    /// Gives `visit` the names for each item that passes, until it returns false. `names` carries a
    /// loop's state.
    pub fn each(
        &self,
        names: &mut Names,
        mut visit: impl FnMut(&mut Names) -> Outcome<bool>,
    ) -> Outcome<()> {
        for (index, item) in self.source.of(names)?.items().iter().enumerate() {
            names.insert(format!("{}_at", self.item), Value::whole(index));
            names.insert(self.item.clone(), item.clone());
            if let Value::List(fields) = item {
                names.extend(
                    ["left", "right"]
                        .map(|field| format!("{}.{field}", self.item))
                        .into_iter()
                        .zip(fields.clone()),
                );
            }
            let passes =
                self.filter.as_ref().map_or(Ok(Value::Truth(true)), |filter| filter.of(names))?;
            if passes.holds() && !visit(names)? {
                break;
            }
        }
        Ok(())
    }
}

/// Each item with its key.
type Keyed = Vec<(Value, Value)>;
type Summary = Rc<dyn Fn(Keyed) -> Value>;

pub fn total<'a>(values: impl Iterator<Item = &'a Value>) -> Value {
    Value::Number(values.fold(Exact::whole(0), |sum, value| sum.plus(value.number())))
}

fn firsts(pairs: &Keyed) -> Keyed {
    let is_first = |at: &usize| pairs[..*at].iter().all(|(_, key)| *key != pairs[*at].1);
    (0..pairs.len()).filter(is_first).map(|at| pairs[at].clone()).collect()
}

fn sorted(mut pairs: Keyed) -> Keyed {
    pairs.sort_by(|left, right| left.1.cmp(&right.1));
    pairs
}

fn items(pairs: Keyed) -> Value {
    Value::List(pairs.into_iter().map(|(item, _)| item).collect())
}

fn item_of(pair: Option<&(Value, Value)>) -> Value {
    pair.map_or(Value::Absent, |(item, _)| item.clone())
}

impl Generator {
    /// Brings the item and its index into scope.
    pub fn clause(&mut self, depth: u32) -> Clause {
        let item = self.new_name("x");
        let (whole, decimal) = ([("", Kind::Whole)].as_slice(), [("", Kind::Decimal)].as_slice());
        let row = [(".left", Kind::Whole), (".right", Kind::Decimal)].as_slice();
        let (source, fields) = match self.below(8) {
            0 => (
                table("bands", &[&[(1000, 0), (25, 2)], &[(3, 0), (7, 0)], &[(0, 0), (-1125, 3)]]),
                row,
            ),
            1 | 2 if !self.scope.in_function => (Formula::name("rows"), row),
            3 => {
                let high = self.atom(Kind::Whole).arithmetic("mod", Formula::whole(6));
                let range = Formula::strict("2 .. #0", [high], |[high]| {
                    Some(Value::List(
                        (2..=i64::try_from(&high.number().over).ok()?).map(Value::whole).collect(),
                    ))
                });
                (range, whole)
            }
            4 | 5 => (self.list(Kind::Decimal, depth), decimal),
            _ => (self.list(Kind::Whole, depth), whole),
        };
        self.scope.numbers.push((Kind::Whole, Formula::name(&format!("{item}_at"))));
        self.scope.numbers.extend(
            fields.iter().map(|(field, kind)| (*kind, Formula::name(&format!("{item}{field}")))),
        );
        let filter = match self.below(5) {
            0 => Some(self.condition(depth)),
            1 => Some(self.guard().holds),
            _ => None,
        };
        let written =
            filter.as_ref().map(|filter| format!(" where {}", filter.text)).unwrap_or_default();
        Clause {
            text: format!("{item} at {item}_at in {}{written}", source.text),
            item,
            source,
            filter,
        }
    }

    /// In `template`, `#0` is `item for ...` and `#1` is a key. It stops at the first item that
    /// `decides`.
    fn over_items(
        &mut self,
        template: &str,
        depth: u32,
        item: impl FnOnce(&mut Self) -> Formula,
        decides: fn(&Value) -> bool,
        summary: Summary,
    ) -> Formula {
        let is_keyed = template.contains("#1");
        let (clause, mut item, key) =
            self.scoped(|dice| (dice.clause(depth), item(dice), dice.number(Kind::Decimal, 1)));
        item.text = format!("{} for {}", item.text, clause.text);
        Formula::lazy(template, [item, key], move |[item, key], names| {
            let mut pairs = Vec::new();
            clause.each(&mut names.clone(), |names| {
                let item = item.of(names)?;
                let goes_on = !decides(&item);
                pairs.push((item.clone(), if is_keyed { key.of(names)? } else { item }));
                Ok(goes_on)
            })?;
            Ok(summary(pairs))
        })
    }

    fn over_numbers(&mut self, kind: Kind, depth: u32, options: &[(&str, Summary)]) -> Formula {
        let (template, summary) = self.pick(options);
        let decides: fn(&Value) -> bool =
            if template.starts_with("first") { |_| true } else { |_| false };
        self.over_items(template, depth, |dice| dice.number(kind, depth), decides, summary)
    }

    /// Each divisor is small, or a power of something that may or may not change from item to item.
    pub fn sum_of_quotients(&mut self, depth: u32) -> Formula {
        let item = |dice: &mut Self| {
            let [base, exponent] =
                [6, 3].map(|end| dice.atom(Kind::Whole).arithmetic("mod", Formula::whole(end)));
            let base = base.arithmetic("+", Formula::whole(1));
            let divisor = if dice.one_in(2) { base } else { base.arithmetic("^", exponent) };
            dice.atom(Kind::Decimal).arithmetic("/", divisor)
        };
        self.over_items(
            "sum(#0)",
            depth,
            item,
            |_| false,
            Rc::new(|pairs| total(pairs.iter().map(|pair| &pair.0))),
        )
    }

    pub fn list(&mut self, kind: Kind, depth: u32) -> Formula {
        let Some(depth) = depth.checked_sub(1) else {
            let named = self.of_kind(kind, |scope| &scope.lists).filter(|_| !self.one_in(5));
            return named.unwrap_or_else(|| self.constant_list(kind));
        };
        match self.below(8) {
            0 => Formula::strict(
                "[#0, #1]",
                [self.number(kind, depth), self.number(kind, depth)],
                |items| Some(Value::List(items.into())),
            ),
            1 => Formula::strict(
                "concat(#0, reverse(#1))",
                [self.list(kind, depth), self.list(kind, depth)],
                |[left, right]| {
                    Some(Value::List(
                        left.items().iter().chain(right.items().iter().rev()).cloned().collect(),
                    ))
                },
            ),
            2 => self.condition(depth).choose(self.list(kind, depth), self.list(kind, depth)),
            _ => self.arranged(kind, depth),
        }
    }

    fn constant_list(&mut self, kind: Kind) -> Formula {
        if kind == Kind::Whole {
            return table("primes", &[&[(2, 0)], &[(3, 0)], &[(5, 0)], &[(7, 0)]]);
        }
        let items = [
            Exact::whole(-1),
            Exact::decimal(5.into(), 1),
            Exact::whole(num_bigint::BigInt::from(1) << 128),
        ];
        Formula::constant("wide", Value::List(items.map(Value::Number).into()))
    }

    fn arranged(&mut self, kind: Kind, depth: u32) -> Formula {
        let descending = |pairs: Keyed| {
            items(sorted(pairs.into_iter().rev().collect()).into_iter().rev().collect())
        };
        let group_totals = |pairs: Keyed| {
            let group = |(_, key): (Value, Value)| {
                total(pairs.iter().filter(|pair| pair.1 == key).map(|pair| &pair.0))
            };
            Value::List(sorted(firsts(&pairs)).into_iter().map(group).collect())
        };
        let options: [(&str, Summary); 7] = [
            ("list(#0)", Rc::new(items)),
            ("sort(#0)", Rc::new(|pairs| items(sorted(pairs)))),
            ("sort(#0 by #1 descending)", Rc::new(descending)),
            ("distinct(#0)", Rc::new(|pairs| items(firsts(&pairs)))),
            ("distinct(#0 by #1)", Rc::new(|pairs| items(firsts(&pairs)))),
            (
                "[entry.value for entry in object(#0 by #1)]",
                Rc::new(|pairs| items(sorted(firsts(&pairs)))),
            ),
            ("[sum(entry.value) for entry in group(#0 by #1)]", Rc::new(group_totals)),
        ];
        self.over_numbers(kind, depth, &options)
    }

    /// One item, or absent.
    pub fn chosen_item(&mut self, kind: Kind, depth: u32) -> Formula {
        let options: [(&str, Summary); 4] = [
            ("first(#0)", Rc::new(|pairs| item_of(pairs.first()))),
            ("last(#0)", Rc::new(|pairs| item_of(pairs.last()))),
            ("max(#0)", Rc::new(|pairs| item_of(sorted(pairs).last()))),
            ("min(#0 by #1)", Rc::new(|pairs| item_of(sorted(pairs).first()))),
        ];
        self.over_numbers(kind, depth, &options)
    }

    pub fn number_from_items(&mut self, kind: Kind, depth: u32) -> Formula {
        match self.below(6) {
            0 => {
                let count = |pairs: Keyed| {
                    Value::whole(pairs.iter().filter(|(item, _)| item.holds()).count())
                };
                self.over_items(
                    "count(#0)",
                    depth,
                    |dice| dice.condition(depth),
                    |_| false,
                    Rc::new(count),
                )
            }
            1 => Formula::strict("len(#0)", [self.list(kind, depth)], |[list]| {
                Some(Value::whole(list.items().len()))
            }),
            2 => self.chosen_item(kind, depth).otherwise(self.side(kind, depth)),
            3 => self.indexed(kind, depth),
            _ => self.over_numbers(
                kind,
                depth,
                &[("sum(#0)", Rc::new(|pairs| total(pairs.iter().map(|pair| &pair.0))))],
            ),
        }
    }

    fn indexed(&mut self, kind: Kind, depth: u32) -> Formula {
        let is_guarded = self.one_in(2);
        let (list, index) =
            (self.list(kind, if is_guarded { 0 } else { depth }), self.recognisable(Kind::Whole));
        let template =
            if is_guarded { "if #1 >= 0 and #1 < len(#0) then #0[#1]" } else { "#0[#1]" };
        let item = Formula::strict(template, [list, index], |[list, index]| {
            let item = usize::try_from(&index.number().over)
                .ok()
                .and_then(|index| list.items().get(index));
            Some(item.cloned().unwrap_or(Value::Absent))
        });
        item.otherwise(self.side(kind, depth))
    }

    pub fn quantified(&mut self, depth: u32) -> Formula {
        let (template, decides, summary): (_, fn(&Value) -> bool, Summary) = if self.one_in(2) {
            (
                "any(#0)",
                Value::holds,
                Rc::new(|pairs| Value::Truth(pairs.iter().any(|pair| pair.0.holds()))),
            )
        } else {
            (
                "all(#0)",
                |item| !item.holds(),
                Rc::new(|pairs| Value::Truth(pairs.iter().all(|pair| pair.0.holds()))),
            )
        };
        self.over_items(template, depth, |dice| dice.condition(depth), decides, summary)
    }
}
