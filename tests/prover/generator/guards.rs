//! Conditions, each with an operation that is safe only where the condition holds.

use super::Generator;
use super::forms::Forms;
use super::operands::Filling;
use super::twists::Latitude;
use crate::formula::{Formula, Needs};
use crate::types::Type;

pub struct Guard {
    pub condition: Formula,
    /// What it makes safe, if anything.
    pub unlocked: Option<Formula>,
    pub need: Needs,
}

impl Guard {
    pub fn failure(&self) -> Formula {
        Formula::new(Type::Boolean, "not $0", [self.condition.clone()])
    }
}

struct Pairing {
    when: &'static str,
    then: &'static str,
    /// The type of `then`, where that is not `$item`'s.
    gives: Option<Type>,
}

const fn whole(when: &'static str, then: &'static str) -> Pairing {
    Pairing { when, then, gives: Some(Type::Whole) }
}

const fn quotient(when: &'static str, then: &'static str) -> Pairing {
    Pairing { when, then, gives: Some(Type::Quotient) }
}

const fn item(when: &'static str, then: &'static str) -> Pairing {
    Pairing { when, then, gives: None }
}

const ON_NUMBERS: &[Pairing] = &[
    whole("$whole1 `!= 0|> 0|>= 2|< 0`", "`floor|ceil`(`$whole|100` / $whole1)"),
    whole("$whole1 `> 0|>= 2`", "$whole mod $whole1"),
    whole("$whole1 != `1|2|3`", "floor(100 / ($whole1 - `1|2|3`))"),
    whole("$whole1 `>|!=|<` $whole2", "floor(`$whole|100` / ($whole1 - $whole2))"),
    whole("$whole1 >= $whole2", "`floor(sqrt($whole1 - $whole2))|bit_or($whole1 - $whole2, 1)`"),
    whole("$whole1 in 0..3", "`$whole1 as 0..3|2 ^ $whole1|[4, 0, 2, 1][$whole1]`"),
    whole("$whole1 >= 0 and $whole1 <= 4", "`sum(y for y in 1..$whole1)|shift_left(3, $whole1)`"),
    whole("$whole1 == `1|-1` or $whole1 == `2|3`", "floor(6 / $whole1)"),
    whole("$whole1 * $whole2 > 0", "floor(100 / ($whole2 * $whole1))"),
    whole(
        "$whole1 >= 0 and $whole2 >= 0 and $whole2 < $whole3",
        "$whole1 - `floor|ceil`($whole1 * $whole2 / $whole3)",
    ),
    whole("len($sequence1) `> 0|>= 2|!= 0`", "floor(100 / len($sequence1))"),
    whole(
        "`all(y > 0 for y in $wholes1)|not any(y < 1 for y in $wholes1)`",
        "`sum|count`(floor(100 / y) for y in $wholes1)",
    ),
    quotient("$decimal1 `!= 0|> 0|< -0.5`", "$decimal / $decimal1"),
    quotient("$decimal1 `>|!=` $decimal2", "$decimal / ($decimal1 - $decimal2)"),
    quotient("$decimal1 > 0", "1 / ((1 + $decimal1) ^ `2|($small + 1)` - 1)"),
];

const ON_ITEMS: &[Pairing] = &[
    whole("$item1 in $list1", "position($list1, $item1)"),
    item("len($list1) `> 0|>= 2|!= 0`", "`first|last|min|max`($list1)"),
    item("len($list1) > 0", "`first|last|min|max`($list1)"),
    item("`first|last|min|max`($list1) is present", "`first|last|min|max`($list1)"),
    item("`first|last|min|max`($list1) is present", "`first|last|min|max`($list1)"),
    item("len($list1) > 1", "$list1[`0|1|len($list1) - 2`]"),
    item("$whole1 >= 0 and $whole1 < len($list1)", "$list1[$whole1]"),
    item("$optional1 is present", "$optional1"),
    item("$fallible1 is present", "$fallible1"),
    item("$key1 in $map1", "$map1[$key1]"),
];

/// `$0` is the guard's condition, and `$1` relies on it.
const CHOICES: Forms = &[
    "if $0 then $1 else $2",
    "if $0 then $1 else $2",
    "if not $0 then $2 else $1",
    "if $0 then $1 else if $rare then $refuse else $2",
    "if $0 and $boolean then $1 else $2",
    "if not $0 or $boolean then $2 else $1",
];
const CONNECTIVES: Forms = &["$0 and $1", "not $0 or $1"];

impl Generator {
    pub fn guard(&mut self, depth: i32) -> Guard {
        if self.dice.percent(80) {
            for _ in 0..3 {
                let related = if self.dice.percent(40) { self.related_guard() } else { None };
                if let Some(guard) = related.or_else(|| self.new_guard(depth)) {
                    return guard;
                }
            }
        }

        let condition = self.formula(&Type::Boolean, depth + 1);
        Guard { condition, unlocked: None, need: Needs::NONE }
    }

    /// A guard on operands of its own.
    pub fn new_guard(&mut self, depth: i32) -> Option<Guard> {
        let has_items = self.scope.has(|ty| ty.item().is_some() || ty.present() != ty);
        let is_on_items = self.dice.percent(if has_items { 55 } else { 10 });
        let pairings = if is_on_items { ON_ITEMS } else { ON_NUMBERS };

        let mut filling = self.filling(depth);
        filling.is_guard = true;
        let pairing = self.suitable(pairings, |pairing| pairing.when, &filling);
        self.paired(pairing, filling)
    }

    /// A second fact about the operands of the latest guard.
    pub fn related_guard(&mut self) -> Option<Guard> {
        let is_usable = |earlier: &&Filling| earlier.is_within(self.scope.provided);
        let filling = self.guarded.iter().rfind(is_usable)?.clone();

        let is_related = |pairing: &&Pairing| filling.shares_an_operand_with(pairing.when);
        let pairing = self.dice.pick_any(ON_NUMBERS.iter().chain(ON_ITEMS).filter(is_related))?;
        self.paired(pairing, filling)
    }

    fn paired(&mut self, pairing: &Pairing, mut filling: Filling) -> Option<Guard> {
        let mut condition = self.fill(&Type::Boolean, pairing.when, &mut filling);
        // Now and then a guard is left on what it should not carry over from.
        if filling.is_futile && self.dice.percent(97) {
            return None;
        }
        self.remember(&condition);

        let ty = pairing.gives.as_ref().or(filling.item.as_ref()).unwrap().clone();
        let unlocked = self.fill(&ty, pairing.then, &mut filling);
        self.guarded.push(filling);

        // A guard that is nearly right is accepted only if it is enough, or by mistake.
        if self.dice.percent(6) {
            condition = self.twist(&condition, Latitude::SameType);
        }

        let need = self.new_need();
        self.guards = self.guards.with(need);
        let unlocked = unlocked.needing(need);
        self.remember(&unlocked);
        Some(Guard { condition, unlocked: Some(unlocked), need })
    }

    pub fn assume(&mut self, guard: &Guard) {
        if let Some(unlocked) = &guard.unlocked {
            self.scope.enter(unlocked);
        }
    }

    /// A formula for where the guard holds.
    pub fn relying_on(&mut self, guard: &Guard, ty: &Type, depth: i32) -> Formula {
        self.scoped(|generator| {
            generator.assume(guard);
            if depth > 0 && generator.dice.percent(35) {
                return generator.guarded(ty, depth);
            }
            let subject = guard.unlocked.as_ref().unwrap_or_else(|| compared(&guard.condition));
            generator.made_of(subject, ty, depth)
        })
    }

    pub fn guarded(&mut self, ty: &Type, depth: i32) -> Formula {
        // A choice cannot pass a failure on.
        let ty = &if let Type::Fallible(inner) = ty { inner.optional() } else { ty.clone() };
        let guard = self.guard(depth - 2);
        let then = self.relying_on(&guard, ty, depth - 1);

        let whole = if *ty == Type::Boolean && self.dice.percent(70) {
            self.around(ty, CONNECTIVES, &[&guard.condition, &then])
        } else {
            let otherwise = self.formula(ty, (depth - 2).max(0));
            self.around(ty, CHOICES, &[&guard.condition, &then, &otherwise])
        };
        whole.providing(guard.need)
    }
}

/// What a condition is most likely to tell the prover about.
fn compared(condition: &Formula) -> &Formula {
    let is_comparison =
        condition.template.starts_with("$0 ") && !condition.template.contains(" for ");
    match condition.operands.first() {
        Some(operand) if is_comparison && operand.ty.is_scalar() => operand,
        _ => condition,
    }
}
