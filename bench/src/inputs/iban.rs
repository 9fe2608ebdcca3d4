//! Inputs for `iban`, from 35 countries, 15 to 32 characters long. Two in three are valid; the rest
//! break the check digits, the length, the layout or the country. Half are printed in fours.

use serde_json::Value;

use super::random::{DIGITS, Random};
use super::record::Record;

const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// A country and its runs of digits (`n`), letters (`a`) or either (`c`), from the IBAN registry.
const LAYOUTS: &str = "\
    AE 19n, AT 16n, BE 12n, BG 4a 6n 8c, BR 23n 1a 1c, CH 5n 12c, CY 8n 16c, \
    CZ 20n, DE 18n, DK 14n, EG 25n, ES 20n, FI 14n, FR 10n 11c 2n, \
    GB 4a 14n, GR 7n 16c, HU 24n, IE 4a 14n, IT 1a 10n 12c, JO 4a 4n 18c, KW 4a 22c, \
    LC 4a 24c, LU 3n 13c, MT 4a 5n 18c, MU 4a 19n 3a, NL 4a 10n, NO 11n, PL 24n, \
    PT 21n, RO 4a 16c, SA 2n 18c, SC 4a 20n 3a, SE 20n, TR 6n 16c, UA 6n 19c";

pub fn record(random: &mut Random) -> Value {
    let layouts: Vec<_> = LAYOUTS.split(", ").collect();
    let (country, runs) = random.pick(&layouts).split_at(2);
    let account: String =
        runs.split_whitespace().map(|run| characters_of_run(random, run)).collect();
    let check = check_digits(country, &account);
    let mut iban = format!("{country}{check:02}{account}");
    match random.within(1..=12) {
        1 => iban.replace_range(2..4, &format!("{:02}", check ^ 1)),
        2 => iban.truncate(iban.len() - 1),
        3 => iban.replace_range(4..5, wrong_first_character(runs)),
        4 => iban.replace_range(..2, "ZZ"),
        _ => {}
    }
    if random.one_in(2) {
        for position in (4..iban.len()).step_by(4).rev() {
            iban.insert(position, ' ');
        }
    }
    if random.one_in(8) {
        iban.make_ascii_lowercase();
    }
    Record::default().text("iban", iban).into()
}

fn characters_of_run(random: &mut Random, run: &str) -> String {
    let (length, kind) = run.split_at(run.len() - 1);
    let alphabet = match kind {
        "a" => LETTERS,
        "c" if random.one_in(4) => LETTERS,
        _ => DIGITS,
    };
    random.characters(alphabet, length.parse().expect("a run starts with its length"))
}

/// Every layout above starts with a run of digits or of letters.
fn wrong_first_character(runs: &str) -> &'static str {
    if runs.matches(char::is_alphabetic).next() == Some("n") { "X" } else { "0" }
}

fn check_digits(country: &str, account: &str) -> u32 {
    let rearranged = format!("{account}{country}00");
    let values = rearranged.chars().filter_map(|character| character.to_digit(36));
    98 - values
        .fold(0, |remainder, value| (remainder * if value < 10 { 10 } else { 100 } + value) % 97)
}
