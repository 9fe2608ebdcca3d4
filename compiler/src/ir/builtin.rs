//! The operations that are one call of the runtime. Each back end binds every one of them.

/// Its arguments are those of the spec's function of that name, unless they are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Builtin {
    Absolute,
    /// An integer of the result's width, and an exponent of 64 bits.
    Power,
    /// A dividend, a divisor and a degree, to a count of quarters that rounds as the root does.
    RootInQuarters,
    /// A sum of quotients so far, and one more.
    AddQuotient,

    Upper,
    Lower,
    Trim,
    Contains,
    StartsWith,
    EndsWith,
    Replace,
    PadLeft,
    PadRight,
    Split,
    Characters,
    Join,
    TextLength,
    TextSlice,
    TextPosition,
    /// A number's spelling.
    Signed,
    /// A number's spelling.
    Grouped,

    /// The pattern comes first in these four. It is one of its type's words.
    Matches,
    Find,
    FindAll,
    Substitute,

    /// An enum's value to its word.
    WordText,
    /// These five read a text as an input of the result's type would be read.
    ParseWord,
    ParseNumber,
    ParseDate,
    ParseInstant,
    ParseHex,

    /// A text to its bytes.
    Utf8,
    Sha256,
    Keccak256,
    Hex,
    ToBytes,
    ToInteger,

    /// These four take lists or bytes.
    Length,
    Slice,
    Concat,
    Reverse,
    Position,
    /// A list and an index.
    Item,
    /// A map and a key.
    Lookup(KeyMatch),
    /// A map and a key.
    HasKey(KeyMatch),
    /// Some optional verdicts, to the one that comes first in their enum.
    Worst,

    Year,
    Month,
    Day,
    Weekday,
    DayOfYear,
    DaysInMonth,
    DaysInYear,
    DateOf,
    AddMonths,
    FormatDate,
    FormatInstant,

    /// JSON, and a key as a canonical JSON string.
    JsonMember,
    JsonItems,
    JsonText,
}

/// When a map's key is the one that is looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum KeyMatch {
    Equal,
    /// Both are texts that spell the same number.
    SameNumber,
}
