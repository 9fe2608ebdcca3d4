//! Values that must be true for every input. They show a wrong meaning, which no range does.

use super::Generator;
use super::constants::Table;
use super::probes::Comparison;
use crate::formula::Formula;
use crate::types::Type;

/// How the name of such a value starts.
pub const LAW_PREFIX: &str = "law_";

struct Law {
    name: &'static str,
    form: &'static str,
}

const fn law(name: &'static str, form: &'static str) -> Law {
    Law { name, form }
}

/// `[x][0]` is `x`, though the prover cannot tell.
const LAWS: &[Law] = &[
    law("hidden_item", "$item1 == [$item1][0]"),
    law("hidden_condition", "(if $boolean1 then 1 else 0) == count([$boolean1])"),
    law("hidden_sum", "$decimal1 `+|-|*` $decimal2 == [$decimal1][0] `+|-|*` [$decimal2][0]"),
    law("hidden_extreme", "`min|max`($decimal1, $decimal2) == `min|max`([$decimal1, $decimal2])"),
    law("hidden_length", "len($sequence1) == len([$sequence1, $sequence1][1])"),
    law("through_text", "(text($whole1) as i300 otherwise $whole1) == $whole1"),
    law("same_json", "canonical_json($any1) == canonical_json(same($any1))"),
    law(
        "division",
        "floor($decimal1 / $positive1) * $positive1 + $decimal1 mod $positive1 == $decimal1",
    ),
    law("floor_and_ceil", "floor($quotient1, `0|1|3`) == -ceil(-$quotient1, `0|1|3`)"),
    law("rounding", "round($quotient1, 1, $mode) in floor($quotient1, 1)..ceil($quotient1, 1)"),
    law("floor_is_below", "floor($quotient1) <= $quotient1 and $quotient1 < floor($quotient1) + 1"),
    law("quotient", "$decimal1 / $nonzero1 * $nonzero1 == $decimal1"),
    law(
        "root",
        "floor(sqrt($natural1)) ^ 2 <= $natural1 and ceil(sqrt($natural1)) ^ 2 >= $natural1",
    ),
    law("power", "$decimal1 ^ ($small1 + 1) == $decimal1 ^ $small1 * $decimal1"),
    law(
        "bits",
        "bit_and($natural1, $natural2) + bit_or($natural1, $natural2) == $natural1 + $natural2",
    ),
    law("shift", "shift_right(shift_left($whole1, `1|33|64`), `1|33|64`) == $whole1"),
    law("cast", "(($whole1 as -2..3) is present) == ([$whole1][0] in -2..3)"),
    law("exact_cast", "(($quotient1 as -9..9) is present) == any(e == $quotient1 for e in -9..9)"),
    law("order", "($ordered1 < $ordered2) == not ([$ordered1][0] >= [$ordered2][0])"),
    law("equal_text", "($word1 == $word2) == (text($word1) == text($word2))"),
    law("list_length", "len(`sort|reverse|list`($list1)) == count(true for e in $list1)"),
    law("list_member", "($item1 in $list1) == any(e == $item1 for e in $list1)"),
    law(
        "list_position",
        "all(($list1[position($list1, e) otherwise 0] otherwise e) == e for e in $list1)",
    ),
    law(
        "list_index",
        "(($list1[$whole1]) is present) == any(i == $whole1 and e is present for e at i in $list1)",
    ),
    law("list_least", "canonical_json(min($list1)) == canonical_json(first(sort($list1)))"),
    law("list_last", "canonical_json(last($list1)) == canonical_json(first(reverse($list1)))"),
    law("list_pick", "(`first|last|min|max`($list1) is present) == any(true for e in $list1)"),
    law("list_sum", "sum($decimals1) == sum(reverse($decimals1))"),
    law("list_all", "all($booleans1) == (count($booleans1) == len($booleans1))"),
    law("list_groups", "len(group(e for e in $list1 by e)) == len(distinct($list1))"),
    law(
        "list_slices",
        "len(slice($list1, 0, $natural1)) + len(slice($list1, $natural1)) == len($list1)",
    ),
    law("map_member", "($key1 in $map1) == any(e.key == $key1 for e in $map1)"),
    law(
        "map_lookup",
        "all(canonical_json($map1[e.key]) == canonical_json(e.value) for e in $map1)",
    ),
    law("fallback", "$optional1 is present or ($optional1 otherwise $item1) == $item1"),
    law("text_length", "len(concat($text1, $text2)) == len(characters($text1)) + len($text2)"),
    law("text_split", "join(split($text1, $text2), $text2) == $text1"),
    law("text_position", "contains($text1, $text2) == (position($text1, $text2) is present)"),
    law("bytes_hex", "(hex($bytes1) as bytes otherwise $bytes1) == $bytes1"),
    law(
        "date_parts",
        "(date(year($date1), month($date1), day($date1)) otherwise 2000-01-02) == $date1",
    ),
    law("date_order", "($date1 - $date2 > 0) == (text($date1) > text($date2))"),
    law("day_of_instant", "text(date($timestamp1)) == slice(text($timestamp1), 0, 10)"),
    law("refusal_in_product", "0 * (if $rare1 then $refuse else $whole) == 0 and not [$rare1][0]"),
    law(
        "refusal_in_list",
        "`len|count`([if $rare1 then $refuse else $whole]) == 1 and not [$rare1][0]",
    ),
    law(
        "refusal_in_record",
        "record(p = if $rare1 then $refuse else 0, q = true).q and not [$rare1][0]",
    ),
    law(
        "refusal_in_presence",
        "(if $rare1 then $refuse else [$item]) is present and not [$rare1][0]",
    ),
];

const HIDDEN_TWINS: Comparison = Comparison {
    forms: &[
        "[$0 - $1][0] == [$0][0] - [$1][0]",
        "(if $0 `<|==|>` $1 then 1 else 0) == count([[$0][0] `<|==|>` [$1][0]])",
    ],
    ty: Type::Fragment,
    if_absent: "true",
};

impl Generator {
    /// A law is a fragment, so that shrinking changes its operands and never the law itself.
    pub fn add_law(&mut self) {
        let table = self.tables.first().cloned();
        // A value may have an enum of only some of the words, and then another is just a name.
        let word = self.inputs().into_iter().find(|input| matches!(input.ty, Type::Word(_)));
        match self.dice.below(100) {
            0..70 if let Some(table) = table => self.add_table_law(&table),
            0..20 if let Some(word) = word => self.add_word_law(word),
            70..80 if let Some(map) = self.input_map() => {
                self.state_law(
                    "trimmed_keys",
                    &format!("all(e.key == trim(e.key) for e in {map})"),
                    &[],
                );
            }
            20..45 => {
                let twins = self.twins();
                let law = self.compared(&twins, &HIDDEN_TWINS);
                self.state_law("hidden_twins", &law.template, &law.operands);
            }
            _ => {
                let mut filling = self.filling(1);
                let Law { name, form } = self.suitable(LAWS, |law| law.form, &filling);
                let law = self.fill(&Type::Fragment, form, &mut filling);
                self.state_law(name, &law.template, &law.operands);
            }
        }
    }

    fn state_law(&mut self, name: &str, template: &str, operands: &[Formula]) {
        let law = Formula::new(Type::Fragment, template, operands);
        self.spec.declare("values", &format!("{LAW_PREFIX}{name}"), law);
    }

    /// A table against a chain of comparisons.
    fn add_table_law(&mut self, table: &Table) {
        let key = self.formula(&table.key, 1);
        let name = &table.name;
        if self.dice.percent(50) {
            let tests: Vec<_> = table.rows.iter().map(|row| format!("$0 == {}", row.key)).collect();
            let template = format!("($0 in {name}) == ({})", tests.join(" or "));
            return self.state_law("table_member", &template, &[key]);
        }

        let mut chain = String::new();
        for row in &table.rows {
            let cell = row.cell.as_deref().unwrap_or("$1");
            chain.push_str(&format!("if $0 == {} then {cell} else ", row.key));
        }
        let template = format!("({name}[$0] otherwise $1) == ({chain}$1)");
        let fallback = self.literal(&table.cell);
        self.state_law("table_lookup", &template, &[key, fallback]);
    }

    /// A word means the same with quotes and without.
    fn add_word_law(&mut self, value: Formula) {
        let Type::Word(words) = value.ty else { unreachable!("it was chosen for its type") };
        let word = self.dice.pick(words.words);
        let template = format!("($0 == {word}) == (text($0) == '{word}')");
        self.state_law("bare_word", &template, &[value]);
    }

    fn input_map(&self) -> Option<Formula> {
        self.inputs().into_iter().find(|input| matches!(input.ty, Type::Map(_)))
    }
}
