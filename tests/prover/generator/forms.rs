//! The operators and built-in functions, as forms to fill in, by the type that they give.
//!
//! `$whole` stands for a new operand of that kind, and `$whole1` for the same one wherever it is
//! written: operands.rs has the kinds. `$item` has the type that the form is about, and `$list` is
//! a list of that type. Between backticks are alternatives, of which one is taken.

pub type Forms = &'static [&'static str];

pub const BOOLEAN: Forms = &[
    "$whole `<|<=|>|>=|==|!=` $edge",
    "$whole `<|<=|>|>=|==|!=` $edge",
    "$whole `<|<=|>|>=|==|!=` $whole",
    "$decimal `<|<=|>|>=|==|!=` $decimal",
    "$quotient `<|<=|>|>=|==|!=` $quotient",
    "$ordered `<|<=|>|>=` $ordered",
    "$item `==|!=` $item",
    "$item `==|!=` $literal",
    "$boolean `and|or` $boolean",
    "$boolean `or|and` $boolean",
    "not $boolean",
    "$whole `in|not in` `0..3|1..2|-1..1|2..200`",
    "$decimal `in|not in` $decimal..$decimal",
    "$item `in|not in` [$literal, $item]",
    "$item `in|not in` $list",
    "$key `in|not in` $map",
    "$optional is `present|absent`",
    "$fallible is `present|absent`",
    "`any|all`($booleans)",
    "`all|any`($booleans)",
    "`contains|starts_with|ends_with`($text, $text)",
    "`contains|starts_with|ends_with`($word, `'a'|'s'|'g'`)",
    "matches($text, $pattern)",
    "$bytes `==|<|>=` `'0x00'|'0xff'|'0x00ff'`",
    "$timestamp `==|<|>=` '2024-02-29T00:00:00Z'",
];

pub const WHOLE: Forms = &[
    "$whole `+|-` $whole",
    "$whole `-|+` $whole",
    "$whole `+|-|*` $edge",
    "$whole * $whole",
    "$whole1 * $whole1",
    "$whole1 `+|-|*` (if $whole1 `>|<|==` $edge then $refuse else `$whole1|$whole`)",
    "(if $whole1 `>|<|==` $edge then $refuse else $whole) `+|-|*` $whole1",
    "-$whole",
    "$whole mod $positive",
    "$whole ^ `0|1|2|3`",
    "`2|10|(-2)|(-1)|0` ^ $small",
    "$whole ^ $small",
    "`floor|ceil`($quotient)",
    "`floor|ceil`($whole / $positive)",
    "round($quotient, 0, $mode)",
    "`floor|ceil`(`sqrt($natural)|root($natural, 3)`)",
    "abs($whole)",
    "`min|max|cap`($whole, $whole)",
    "`min|max`($whole, $whole, $edge)",
    "`bit_and|bit_or|bit_xor`($natural, $natural)",
    "`shift_left|shift_right`(`$whole, $small|$whole, 33|$whole, 64|$whole, 1`)",
    "`places($whole, 2)|places($whole, 12)|json_number($whole)`",
    "len($sequence)",
    "len($text)",
    "len(text($decimal))",
    "sum($wholes)",
    "sum($wholes)",
    "count(`$booleans|$list`)",
    "to_integer(slice($bytes, 0, `1|8|9|16|32`))",
    "$date - $date",
    "`year|month|day|weekday|day_of_year|days_in_month|days_in_year`($date)",
    "`year|month|day|weekday|day_of_year|days_in_month|days_in_year`($timestamp)",
];

pub const DECIMAL: Forms = &[
    "$decimal `+|-|*` $decimal",
    "$decimal `-|+` $whole",
    "$whole * `0.1|0.01|1.0|0.25|1.50`",
    "$decimal1 `+|-|*` (if $decimal1 `>|<` $edge then $refuse else $decimal)",
    "-$decimal",
    "$decimal mod `0.3|2|0.25|$positive`",
    "$decimal ^ `2|3|0`",
    "`floor|ceil`($quotient, `1|2|3|19`)",
    "round($quotient, `1|2|3|19`, $mode)",
    "round(`sqrt(abs($quotient))|root(abs($decimal), 3)`, `0|1|2`, $mode)",
    "abs($decimal)",
    "`min|max|cap`($decimal, $decimal)",
    "places($decimal, `0|1|2|9|20`)",
    "json_number($decimal)",
    "sum($decimals)",
    "$timestamp - $timestamp",
];

pub const QUOTIENT: Forms = &[
    "$decimal / $nonzero",
    "$whole / $positive",
    "$whole * $whole / $positive",
    "$quotient / `2|3|0.3|(-4)|100`",
    "$quotient `+|-|*` $quotient",
    "$whole1 / (if $whole1 < 1 then $refuse else $whole1)",
    "abs($quotient)",
    "`min|max`($quotient, $quotient)",
    "`1.05|0.5|(-1.5)|$nonzero` ^ `$small|-$small|($small - 2)`",
    "$quotient ^ `2|$small`",
    "sum($quotients)",
    "if $boolean then $quotient else $quotient",
];

pub const TEXT: Forms = &[
    "text($item)",
    "text($decimal)",
    "text($word)",
    "\"{$item}`|-|{{`{$item}\"",
    "`grouped|signed`($decimal)",
    "`upper|lower|trim`($text)",
    "`upper|lower`($word)",
    "replace($text, `'a'|''|$text`, `''|'xy'|$text`)",
    "`pad_left|pad_right`($text, `$small|6`, `'0'|'ab'|''`)",
    "concat($text, $text)",
    "slice($text, `$natural|$small, $natural|0, 2|1`)",
    "join($list, `''|', '|$text`)",
    "substitute($text, $pattern, `''|'xy'|$text`)",
    "hex(`$bytes|$text`)",
    "canonical_json($any)",
    "format_date(`$date|$timestamp`, `'%Y'|'%-d %B %Y'|'%A'|'%j'|''`)",
    "`min|max`($text, $text)",
];

pub const BYTES: Forms = &[
    "`sha256|keccak256`(`$bytes|$text`)",
    "to_bytes(`$small, 1|$whole mod 256, 1|$whole mod 65536, 2|$whole mod 2 ^ 64, 9`)",
    "concat($bytes, `$bytes|'0x00'`)",
    "slice($bytes, `$natural|$small, $natural|0, 2|1`)",
    "reverse($bytes)",
    "`min|max`($bytes, $bytes)",
];

pub const DATE: Forms = &[
    "date($timestamp)",
    "date(`2023|2024|1|9999`, $small + 1, `1|28|$small + 1`)",
    "`2024-02-28|1969-12-31` `+|-` $small",
    "add_months(`2024-01-31|2023-12-31`, `$small|-$small`)",
    "`min|max`($date, $date)",
];

pub const TIMESTAMP: Forms = &[
    "timestamp(min(max($date, 1900-01-01), 2100-01-01))",
    "timestamp(`2024-02-29|1970-01-01`) `+|-` $small * `1|0.5|86400|0.000000001`",
    "`min|max`($timestamp, $timestamp)",
];

/// For any type that can be stored.
pub const ANY: Forms = &[
    "if $boolean then $item else $item",
    "if $boolean then $item else $item",
    "$optional otherwise $item",
    "$fallible otherwise $item",
    "$fallible otherwise $fallible otherwise $item",
    "$optional otherwise $refuse",
    "`if $rare then $refuse else $item|if not $rare then $item else $refuse`",
    "`same($item)|either($boolean, $item, $item)|or_else($optional, $item)`",
    "record(p = $item, q = $any).p",
    "[$item, $item][`0|1|$whole mod 2`]",
];

pub const OPTIONAL: Forms = &[
    "`first|last`($list)",
    "`min|max`($keyed)",
    "if $boolean then $item",
    "if $boolean then `$optional|absent` else `$item|$optional`",
    "$optional otherwise $optional",
    "$map[$key]",
];

/// These need items with an order.
pub const OPTIONAL_SCALAR: Forms = &["`first|last|min|max`($list)"];

pub const OPTIONAL_WHOLE: Forms = &[
    "position($text, $text)",
    "position($wholes, $whole)",
    "position($texts, $text)",
    "`places($optional, 3)|json_number($optional)`",
];

pub const OPTIONAL_TEXT: Forms = &["find($text, $pattern)"];

pub const OPTIONAL_JSON: Forms = &["$json`.a|.b|.a.b|['a']`"];

pub const FALLIBLE: Forms = &["$list[`$whole|0|1|$small`]", "$list1[len($list1) - `1|2|$whole`]"];

pub const FALLIBLE_WHOLE: Forms = &[
    "$whole as $range",
    "$whole as $range",
    "$quotient as $range",
    "$text as $range",
    "text($decimal) as $range",
    "$json`|.a|.a.b` as $range",
];

pub const FALLIBLE_DECIMAL: Forms = &[
    "$quotient as `decimal(2, 1)|0.00..9.99|-1.5..1.5|decimal|decimal(17, 2)`",
    "$text as `decimal(2, 1)|0.00..9.99|decimal`",
    "$json`|.a|.b` as `decimal(2, 1)|decimal`",
];

pub const FALLIBLE_TEXT: Forms =
    &["`$text|$word|text($item)` as short_text", "$json`|.a|.b` as text"];

pub const FALLIBLE_BYTES: Forms = &["`$bytes|$text|hex($bytes)` as `bytes1|bytes2|bytes|address`"];

pub const FALLIBLE_DATE: Forms = &[
    "$date `+|-` `$whole|$small`",
    "add_months($date, `$whole|$small`)",
    "date(`2024|2023|$whole`, `2|$whole|12`, `$whole|29|31`)",
    "`$date|$text|text($date)` as `date|2024-01-01..2024-12-31`",
];

pub const FALLIBLE_TIMESTAMP: Forms = &[
    "$timestamp `+|-` `$whole|$small * 0.5|0.000000001`",
    "timestamp($date)",
    "`$text|text($timestamp)` as timestamp",
];

pub const LIST: Forms = &[
    "[$item`|, $item|, $item, $item`]",
    "[`$item, |`if $boolean then $item]",
    "list($list)",
    "reverse($list)",
    "concat($list, `$list|[$item]`)",
    "slice($list, `$natural|$small, $natural|0, 2|1`)",
    "`sort|distinct`($keyed)",
];

pub const SCALAR_LIST: Forms = &["`sort|distinct`($list)"];

pub const TEXT_LIST: Forms =
    &["split($text, `','|'a'|''|$text`)", "characters($text)", "find_all($text, $pattern)"];

pub const JSON_LIST: Forms = &["$json`|.a|.b` as list of json otherwise []"];

pub const NATURAL: Forms =
    &["abs($whole)", "max($whole, 0)", "$whole mod `3|4|256`", "len($sequence)", "`0|1|2|255`"];

pub const POSITIVE: Forms = &[
    "`1|2|3|7|10|2 ^ 33|2 ^ 64`",
    "`2|3|100`",
    "max($whole, `1|2`)",
    "abs($whole) + 1",
    "len($sequence) + 1",
];

pub const NONZERO: Forms = &["$positive", "-$positive", "abs($decimal) + `0.1|0.25`", "`0.5|-0.3`"];

/// From 0 to 5, for exponents and for the ends of ranges.
pub const SMALL: Forms = &[
    "$whole mod `2|3|6`",
    "min(max($whole, 0), `2|4`)",
    "min(len($sequence), `3|5`)",
    "$whole as 0..4 otherwise `0|5`",
];

/// Conditions that hold for few inputs, to refuse on.
pub const RARE: Forms = &[
    "$whole == `$edge|$whole`",
    "len($sequence) == `0|1|3`",
    "$whole > $whole + `1|2`",
    "$boolean and $decimal < $edge",
];

pub const MODE: Forms = &[
    "`half_even|half_up|half_down|half_floor|half_ceil|up|down|floor|ceil`",
    "`half_even|half_up|half_down|half_floor|half_ceil|up|down|floor|ceil`",
    "if $boolean then `floor|up` else `ceil|half_even`",
];

pub const RANGE: Forms =
    &["`0..3|1..9|-2..2|u1|u8|i8|0..100|1..1`", "`u8|u63|u64|i64|u65|i128|u128|u256|1..2^64`"];

pub const PATTERN: Forms = &["`'a'|'[0-9]+'|'a*'|'(a)?b'|''`"];
