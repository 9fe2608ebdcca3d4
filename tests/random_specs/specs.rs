//! Whole random specs. Each grows by one error or value at a time, and keeps those that the
//! compiler accepts.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use crate::formula::{Formula, Names, Outcome, Value};
use crate::generator::{Generator, Kind, setting};
use crate::harness::{self, REFUSAL, Trial};
use crate::lists::CONSTANTS;
use crate::numbers::CODES;

const VALUES_A_SPEC: usize = 8;
const INPUTS_A_SPEC: usize = 200;
const GUARD_CODES: [&str; 2] = ["FIRST_GUARD", "SECOND_GUARD"];
/// A random formula may well hold a case that cannot decide or that always refuses, which the
/// compiler rightly rejects.
const RIGHTLY_REJECTED: [&str; 2] = ["unreachable-case", "always-refuses"];

#[derive(Clone, Default)]
struct Draft {
    id: String,
    inputs: String,
    functions: String,
    /// Each gives a refusal where its condition holds.
    errors: Vec<Formula>,
    /// Each with its name, and how the payload shows it with no trailing zeros.
    values: Vec<(String, Formula, String)>,
}

impl Draft {
    fn trial(&self, vectors: Vec<(Json, Json)>) -> Trial {
        let Self { id, inputs, functions, .. } = self;
        let codes = CODES.map(|code| format!("  {code}: {{message: No.}}\n")).concat();
        let errors: String = self.errors.iter().map(|error| error.text.as_str()).collect();
        let (values, output): (String, String) = (self.values.iter())
            .map(|(name, formula, shown)| {
                (format!("  {name}: {}\n", formula.text), format!("  {name}: '{{{shown}}}'\n"))
            })
            .unzip();
        let sections =
            format!("inputs:\n{inputs}{CONSTANTS}functions:\n{functions}errors:\n{errors}{codes}");
        Trial::new(
            id,
            &format!("{sections}values:\n{values}output:\n  done: true\n{output}{REFUSAL}"),
            vectors,
        )
    }

    fn payload(&self, mut names: Names) -> Outcome<Json> {
        self.errors.iter().try_for_each(|error| error.of(&names).map(drop))?;
        let mut payload = json!({"done": true});
        for (name, formula, _) in &self.values {
            let value = formula.of(&names)?;
            payload[name] = json_of(&value);
            names.insert(name.clone(), value);
        }
        Ok(payload)
    }
}

fn json_of(value: &Value) -> Json {
    match value {
        Value::Absent => Json::Null,
        Value::Truth(truth) => json!(truth),
        Value::Word(word) => json!(word),
        Value::Number(number) => json!(number.text()),
        Value::List(items) => items.iter().map(json_of).collect(),
    }
}

impl Generator {
    /// An error on the inputs, whose opposite joins the scope.
    fn error(&mut self, code: &'static str) -> Formula {
        let raise = move |holds: bool| if holds { Err(code) } else { Ok(Value::Absent) };
        if code == GUARD_CODES[0] {
            let when = self.guard().fails;
            let text = format!("  {code}: {{when: '{}', message: No.}}\n", when.text);
            return Formula::new(text, move |names| raise(when.of(names)?.holds()));
        }
        let (clause, when) = self.scoped(|dice| {
            dice.scope.optionals.clear();
            dice.scope.positive.clear();
            dice.scope.numbers.retain(|(_, number)| number.text.len() == 1);
            (dice.clause(0), dice.condition(0))
        });
        let text =
            format!("  {code}: {{for: '{}', when: '{}', message: No.}}\n", clause.text, when.text);
        Formula::new(text, move |names| {
            clause
                .each(&mut names.clone(), |names| raise(when.of(names)?.holds()).map(|_| true))
                .map(|()| Value::Absent)
        })
    }

    /// A value, which joins the scope, and how to show it.
    fn value(&mut self, name: &str) -> (Formula, String) {
        let (kind, depth) = (self.pick(&[Kind::Whole, Kind::Decimal]), self.pick(&[2, 2, 3]));
        let (number, list) =
            (format!("places({name}, 0)"), format!("list(places(item, 0) for item in {name})"));
        let (formula, shown, scope) = match self.below(14) {
            0 => return (self.condition(depth), name.to_owned()),
            1 | 2 => (self.optional(kind, depth), number, &mut self.scope.optionals),
            3 | 4 => (self.list(kind, depth), list, &mut self.scope.lists),
            5 => (self.repeated(kind, true), list, &mut self.scope.lists),
            6 | 7 => (self.repeated(kind, false), number, &mut self.scope.numbers),
            8 => (self.cases(kind), number, &mut self.scope.numbers),
            _ => (self.number(kind, depth), number, &mut self.scope.numbers),
        };
        scope.push((kind, Formula::name(name)));
        (formula, shown)
    }

    fn cases(&mut self, kind: Kind) -> Formula {
        let [when, then] = [self.condition(1), self.number(kind, 1)];
        let unsafe_side = self.side(kind, 1);
        let (guard, safe) = self.scoped(|dice| (dice.guard(), dice.number(kind, 2)));
        let [a, b, c, d, e] =
            [&when, &then, &guard.fails, &unsafe_side, &safe].map(|part| &part.text);
        let text = format!(
            "[{{when: '{a}', then: '{b}'}}, {{when: '{c}', then: '{d}'}}, {{otherwise: '{e}'}}]"
        );
        let mut cases = when.choose(then, guard.fails.choose(unsafe_side, safe));
        cases.text = text;
        cases
    }

    /// A loop with a `total`, which moves by bounded steps, and a `held`, which is kept in a type.
    fn repeated(&mut self, kind: Kind, collects: bool) -> Formula {
        let (start, most) = ([self.atom(kind), self.atom(kind)], 1 + self.below(6));
        let state = ["total", "held"];
        let (clause, goes_on, next, result) = self.scoped(|dice| {
            let clause = (!dice.one_in(3)).then(|| dice.clause(1));
            let (step, total) = (dice.number(kind, 1), Formula::name("total"));
            dice.scope.numbers.extend(state.map(|name| (kind, Formula::name(name))));
            let moved = total.clone().arithmetic(dice.pick(&["+", "-"]), step);
            let moved = if dice.one_in(2) { dice.condition(0).choose(moved, total) } else { moved };
            let held = dice.number(kind, 2);
            let held = dice.fitted(held, kind).otherwise(dice.literal(kind));
            let goes_on = (clause.is_none() || dice.one_in(4)).then(|| dice.condition(0));
            (
                clause,
                goes_on,
                [moved, held],
                Formula::name("total").arithmetic("-", Formula::name("held")),
            )
        });
        let pair = |[total, held]: &[Formula; 2]| {
            format!("{{total: '{}', held: '{}'}}", total.text, held.text)
        };
        let text = format!(
            "{{start: {}, {}, {}next: {}, {}: '{}'}}",
            pair(&start),
            clause.as_ref().map_or(format!("at_most: {most}, error: ONE"), |clause| format!(
                "for: '{}'",
                clause.text
            )),
            goes_on.as_ref().map(|test| format!("while: '{}', ", test.text)).unwrap_or_default(),
            pair(&next),
            if collects { "collect" } else { "is" },
            result.text,
        );
        Formula::new(text, move |names| {
            let (mut names, mut collected) = (names.clone(), Vec::new());
            let assign = |names: &mut Names, [total, held]: &[Formula; 2]| -> Outcome<()> {
                let values = [total.of(names)?, held.of(names)?];
                names.extend(state.map(str::to_owned).into_iter().zip(values));
                Ok(())
            };
            let is_unfinished = |names: &Names| {
                goes_on.as_ref().map_or(Ok(true), |test| test.of(names).map(|truth| truth.holds()))
            };
            let mut step = |names: &mut Names| {
                let steps = is_unfinished(names)?;
                if steps {
                    assign(names, &next)?;
                    collected.push(result.of(names)?);
                }
                Ok(steps)
            };
            assign(&mut names, &start)?;
            match &clause {
                Some(clause) => clause.each(&mut names, step)?,
                None => {
                    (0..most).try_for_each(|_| step(&mut names).map(drop))?;
                    if is_unfinished(&names)? {
                        return Err("ONE");
                    }
                }
            }
            if collects { Ok(Value::List(collected)) } else { result.of(&names) }
        })
    }
}

/// What became of the formulas and of the inputs.
#[derive(Default)]
struct Tally {
    accepted: usize,
    /// The diagnostics of formulas that had all their guards, by code.
    rejected: BTreeMap<&'static str, Vec<String>>,
    answered: usize,
}

/// Keeps what `add` does to the draft and the scope, if the compiler accepts it.
fn grow(
    dice: &mut Generator,
    draft: &mut Draft,
    tally: &mut Tally,
    add: impl FnOnce(&mut Generator, &mut Draft),
) {
    let (scope, mut grown) = (dice.scope.clone(), draft.clone());
    dice.is_reckless = false;
    add(dice, &mut grown);
    grown.functions.extend(dice.functions.drain(..));
    let Some((code, text)) = grown.trial(Vec::new()).mistakes().into_iter().next() else {
        tally.accepted += 1;
        return *draft = grown;
    };
    dice.scope = scope;
    if !dice.is_reckless {
        tally.rejected.entry(code).or_default().push(text);
    }
}

fn random_trial(seed: u64, index: u64, tally: &mut Tally) -> Trial {
    let mut dice = Generator::new(seed, index);
    let inputs = dice.inputs();
    let mut draft = Draft {
        id: format!("seed-{seed}-spec-{index}"),
        inputs: inputs.text.clone(),
        ..Draft::default()
    };
    for code in GUARD_CODES {
        if dice.one_in(3) {
            grow(&mut dice, &mut draft, tally, |dice, draft| draft.errors.push(dice.error(code)));
        }
    }
    for _ in 0..VALUES_A_SPEC {
        grow(&mut dice, &mut draft, tally, |dice, draft| {
            let name = dice.new_name("v");
            let (formula, shown) = dice.value(&name);
            draft.values.push((name, formula, shown));
        });
    }
    let vectors = (0..INPUTS_A_SPEC).map(|_| {
        let (record, names) = dice.record(&inputs);
        (
            record,
            draft.payload(names).inspect(|_| tally.answered += 1).unwrap_or_else(harness::refused),
        )
    });
    draft.trial(vectors.collect())
}

#[test]
fn generated_specs_agree_with_exact_arithmetic() {
    let (seed, specs) = setting();
    let mut tally = Tally::default();
    let trials: Vec<_> = (0..specs).map(|index| random_trial(seed, index, &mut tally)).collect();
    let Tally { accepted, mut rejected, answered } = tally;
    let counts: Vec<_> = rejected.iter().map(|(code, texts)| (*code, texts.len())).collect();
    println!(
        "seed {seed}: {accepted} formulas accepted, rejected {counts:?}; {answered} inputs not refused"
    );
    rejected.retain(|code, _| !RIGHTLY_REJECTED.contains(code));
    let unproven: Vec<_> = rejected.into_values().flatten().collect();
    println!("{}", unproven.join("\n"));

    harness::run("generated", &trials);
    assert!(accepted * 4 >= trials.len() * VALUES_A_SPEC * 3, "too few formulas are accepted");
    assert!(unproven.len() * 50 <= accepted, "too many safe formulas are rejected");
    assert!(answered * 4 >= trials.len() * INPUTS_A_SPEC, "too few inputs get as far as a payload");
}
