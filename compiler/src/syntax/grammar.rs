//! The keys of every mapping in a spec, with what each means and holds. The parser rejects any
//! other key, and the JSON Schema for editors is made from the same tables.

/// A mapping with a fixed set of keys.
pub struct Block {
    /// What a message calls it, and what the schema does.
    pub what: &'static str,
    pub id: &'static str,
    pub keys: &'static [Key],
    pub required: &'static [&'static str],
}

#[derive(Clone, Copy)]
pub struct Key {
    pub name: &'static str,
    pub holds: Holds,
    pub doc: &'static str,
}

#[derive(Clone, Copy)]
pub enum Holds {
    /// Text, or an expression.
    Scalar,
    Anything,
    Flag,
    OneOf(&'static [&'static str]),
    Block(&'static Block),
    ListOf(&'static Holds),
    /// A mapping from names of the author's choice.
    Named(&'static Holds),
    /// An expression, cases or a [`FORMULA`], and a type or a [`DECLARATION`]. These contain
    /// themselves.
    Formula,
    Declaration,
    Either(&'static [Holds]),
}

impl Block {
    pub fn names(&self) -> impl Iterator<Item = &'static str> + Clone {
        self.keys.iter().map(|key| key.name)
    }
}

const fn key(name: &'static str, holds: Holds, doc: &'static str) -> Key {
    Key { name, holds, doc }
}

use Holds::{Anything, Declaration, Either, Flag, Formula, ListOf, Named, OneOf, Scalar};

pub const TYPE: Holds = Either(&[Scalar, ListOf(&Scalar)]);
const NAMES: Holds = ListOf(&Scalar);
const WRITTEN_AS: Holds = OneOf(&["text", "number"]);

const DOC: Key =
    key("doc", Scalar, "What it is. It shows in `describe`, `--explain` and the Rust API.");
const SOURCE: Key =
    key("source", Scalar, "The text that it implements, such as a clause or a function.");
const FOR: Key = key(
    "for",
    Scalar,
    "Once for each item: `item in list`, `item at index in list` or `n in 1..12`, with an optional `where`.",
);
const LET: Key = key("let", Named(&Formula), "Local names, worked out in order.");
const WHERE: Key = key(
    "where",
    Scalar,
    "Leaves out the items for which this does not hold. It can use the names under `let`.",
);
const CASE_WHEN: Key = key(
    "when",
    Scalar,
    "The condition. The first case that holds decides; the last may have none.",
);
const SUMMARY: Key = key("summary", Scalar, "What it is for, in one line.");
const USE: Key = key(
    "use",
    NAMES,
    "Libraries in spec/lib/, or among those that Rulemint ships, whose types, constants and functions it uses.",
);
const TYPES: Key = key("types", Named(&Declaration), "Named types.");
const CONSTANTS: Key =
    key("constants", Named(&Anything), "Plain data: numbers, text, lists and tables.");
const FUNCTIONS: Key = key(
    "functions",
    Named(&Formula),
    "Each key is a signature, such as `fee_on(amount, rate)`, and each value its formula.",
);
const FLAGS: Key =
    key("flags", ListOf(&Anything), "The receipt's compliance_flags: words, or `{when, then}`.");

pub const SPEC: Block = Block {
    what: "a spec",
    id: "spec",
    required: &["id", "version", "not_proven"],
    keys: &[
        key("id", Scalar, "The tool's id, which goes into its receipts."),
        key("name", Scalar, "A short name for commands. The default is the id."),
        key(
            "version",
            Scalar,
            "x.y.z. Of several specs with one id, the highest version is the current one.",
        ),
        SUMMARY,
        key("mcp_name", Scalar, "Its name for agents."),
        key("mandate_type", Scalar, "The receipt's key of that name."),
        USE,
        TYPES,
        CONSTANTS,
        FUNCTIONS,
        key("inputs", Named(&Declaration), "What the tool takes."),
        key("values", Named(&Formula), "What it works out, in any order."),
        key(
            "verdicts",
            Named(&OneOf(&["fail", "undetermined", "pass"])),
            "Its own verdict words, worst first, each with its outcome.",
        ),
        key(
            "checks",
            Named(&Either(&[ListOf(&Holds::Block(&CHECK_CASE)), Holds::Block(&CHECK)])),
            "Each gives a finding: a verdict and a message.",
        ),
        key(
            "errors",
            Named(&Holds::Block(&ERROR)),
            "Error codes. An error makes the outcome `refused`.",
        ),
        key(
            "report_errors",
            OneOf(&["all", "first"]),
            "Whether a refusal lists all the problems with the inputs, or the first.",
        ),
        key(
            "not_proven",
            ListOf(&Either(&[Scalar, Holds::Block(&NOT_PROVEN)])),
            "What a pass does not establish.",
        ),
        key(
            "numbers_written_as",
            WRITTEN_AS,
            "Whether numbers are JSON strings, or JSON numbers where a double holds them.",
        ),
        key(
            "output",
            Anything,
            "The values to put in the payload, or the whole payload as JSON with `{holes}`.",
        ),
        FLAGS,
        key(
            "figures",
            NAMES,
            "The inputs and values that `run` shows a person, and that a table has columns for.",
        ),
        key("totals", NAMES, "The amounts that a batch adds up."),
        key(
            "at_stake",
            Scalar,
            "The amount by which a record is off. A batch adds it up, over and under apart, and ranks discrepancies by it.",
        ),
        key("refusal", Holds::Block(&REFUSAL), "The payload and the flags of a refusal."),
        key(
            "outcome_signs",
            ListOf(&Holds::Block(&SIGN)),
            "How `diff` reads the outcome in a stored receipt, where the payload has no verdict. The first that fits decides.",
        ),
        key("example", Named(&Anything), "An input for `describe` to show."),
    ],
};

pub const LIBRARY: Block = Block {
    what: "a library",
    id: "library",
    required: &[],
    keys: &[SUMMARY, USE, TYPES, CONSTANTS, FUNCTIONS],
};

pub const DECLARATION: Block = Block {
    what: "a declaration",
    id: "declaration",
    required: &[],
    keys: &[
        key(
            "type",
            TYPE,
            "u64, i32, 0..100, decimal, boolean, text, bytes32, address, date, timestamp, json, `list of T`, `map of T`, a list of words, or a named type.",
        ),
        key(
            "fields",
            Named(&Declaration),
            "Makes it a record. Beside `type: list` or `type: map`, makes each item one.",
        ),
        DOC,
        key("min", Scalar, "The lowest number or date, or the shortest length."),
        key("max", Scalar, "The highest number or date, or the longest length."),
        key("optional", Flag, "It may be absent."),
        key("default", Anything, "What stands in when it is absent."),
        key("error", Scalar, "The code for any problem with it."),
        key("written_as", WRITTEN_AS, "How a number is recorded in policy_parameters."),
        key("as_given", Flag, "Record a JSON number as a number and a JSON string as a string."),
    ],
};

pub const FORMULA: Block = Block {
    what: "a formula",
    id: "formula_block",
    required: &[],
    keys: &[
        DOC,
        SOURCE,
        key("when", Scalar, "The value is absent unless this holds."),
        FOR,
        LET,
        WHERE,
        key("is", Formula, "A formula, or a list of cases."),
        key("text", Scalar, "Text with `{holes}`."),
        key("record", Named(&Formula), "A record's fields."),
        key(
            "list",
            ListOf(&Formula),
            "A list's items. One with `when` is left out unless it holds.",
        ),
        key("type", TYPE, "The type that the value must fit."),
        key(
            "error",
            Scalar,
            "The code to refuse with if it does not fit `type`, or a loop passes `at_most`.",
        ),
        key("start", Named(&Formula), "A loop's state before the first step."),
        key("next", Named(&Formula), "A loop's state after each step, from the state before it."),
        key("while", Scalar, "A loop stops when this no longer holds."),
        key("at_most", Scalar, "The most steps of a loop with no `for`."),
        key("collect", Formula, "Makes a loop's result a list, with this after each step."),
    ],
};

pub const CASE: Block = Block {
    what: "a case",
    id: "case",
    required: &[],
    keys: &[
        CASE_WHEN,
        key("then", Formula, "The result."),
        key("otherwise", Formula, "The result if no case before it holds."),
    ],
};

pub const CHECK: Block = Block {
    what: "a check",
    id: "check",
    required: &["cases"],
    keys: &[
        DOC,
        SOURCE,
        key("when", Scalar, "There is no finding unless this holds."),
        FOR,
        LET,
        WHERE,
        key("cases", ListOf(&Holds::Block(&CHECK_CASE)), "The first that holds decides."),
    ],
};

pub const CHECK_CASE: Block = Block {
    what: "a case",
    id: "check_case",
    required: &["verdict", "message"],
    keys: &[
        CASE_WHEN,
        key("verdict", Scalar, "pass, fail or undetermined, or one of the spec's own `verdicts`."),
        key("message", Scalar, "Text with `{holes}`."),
    ],
};

pub const ERROR: Block = Block {
    what: "an error",
    id: "error",
    required: &[],
    keys: &[
        DOC,
        SOURCE,
        FOR,
        key("when", Scalar, "Raises it. From then on the compiler knows that this is false."),
        key(
            "message",
            Scalar,
            "Text with `{holes}`. For an input's error, `{problem}` is the reader's own sentence.",
        ),
    ],
};

pub const REFUSAL: Block = Block {
    what: "a refusal",
    id: "refusal",
    required: &[],
    keys: &[
        key(
            "output",
            Anything,
            "The payload as JSON with `{holes}`, which can use `errors` and the inputs that are usable.",
        ),
        FLAGS,
    ],
};

pub const NOT_PROVEN: Block = Block {
    what: "an item of `not_proven`",
    id: "not_proven",
    required: &["item", "detail"],
    keys: &[key("item", Scalar, "What is not proven."), key("detail", Scalar, "Why not.")],
};

pub const SIGN: Block = Block {
    what: "a sign of an outcome",
    id: "sign",
    required: &["outcome", "at", "is"],
    keys: &[
        key(
            "outcome",
            OneOf(&["pass", "fail", "undetermined", "refused"]),
            "The outcome that it shows.",
        ),
        key("at", Scalar, "A dotted path in the receipt, such as output_payload.status."),
        key("is", Anything, "The value there."),
    ],
};

/// Only the parser uses this, since in a payload any other mapping is data.
pub const DIRECTIVE: Block = Block {
    what: "a condition in a payload",
    id: "directive",
    required: &["then"],
    keys: &[
        CASE_WHEN,
        FOR,
        key("then", Anything, "What to write."),
        key("otherwise", Anything, "What to write if `when` does not hold."),
    ],
};
