//! The limits on input that an environment variable can raise, so that one setting serves every
//! interface. Each is read once.

use std::fmt;
use std::sync::OnceLock;

/// The longest record.
pub static RECORD_BYTES: Limit = Limit::new("RULEMINT_MAX_RECORD_MIB", 64, 512, Unit::Mebibytes);
/// How deep the lists and objects of a record may nest.
pub static NESTING: Limit = Limit::new("RULEMINT_MAX_NESTING", 64, 256, Unit::Count(""));
/// The most columns in a text table.
pub static COLUMNS: Limit =
    Limit::new("RULEMINT_MAX_COLUMNS", 20_000, 1_000_000, Unit::Count(" columns"));
/// How far a large compressed file may unpack.
pub static UNPACKING: Limit =
    Limit::new("RULEMINT_MAX_UNPACKING", 200, 1_000_000, Unit::Count(" times its size"));
/// How many steps a tool may take for one record.
pub static STEPS: Limit =
    Limit::new("RULEMINT_MAX_MILLION_STEPS", 1000, 1_000_000, Unit::Count(" million"));
/// How much a tool may build for one record, beyond an allowance for the record's own size.
pub static MEMORY: Limit = Limit::new("RULEMINT_MAX_MEMORY_MIB", 64, 2048, Unit::Mebibytes);

/// How deep a receipt or a fixture file may nest: the deepest record, inside a payload, inside an
/// envelope.
pub const RECEIPT_NESTING: usize = 512;

/// The longest receipt, which leaves room for the payload of the longest record.
#[must_use]
pub fn receipt_bytes() -> usize {
    RECORD_BYTES.get().saturating_mul(16).max(1 << 30)
}

/// Whether every variable that is set is usable. One that is not leaves its limit at the default.
///
/// # Errors
/// Naming the first that is not.
pub fn check() -> Result<(), String> {
    let unusable = [&RECORD_BYTES, &NESTING, &COLUMNS, &UNPACKING, &STEPS, &MEMORY]
        .into_iter()
        .find(|limit| limit.setting().is_none());
    unusable.map_or(Ok(()), |limit| {
        Err(format!("{} takes a whole number from 1 to {}", limit.variable, limit.highest))
    })
}

enum Unit {
    Mebibytes,
    Count(&'static str),
}

/// One limit. It is shown with its value and its variable.
pub struct Limit {
    variable: &'static str,
    default: usize,
    highest: usize,
    unit: Unit,
    setting: OnceLock<Option<usize>>,
}

impl Limit {
    const fn new(variable: &'static str, default: usize, highest: usize, unit: Unit) -> Self {
        Self { variable, default, highest, unit, setting: OnceLock::new() }
    }

    #[inline]
    fn setting(&self) -> Option<usize> {
        *self.setting.get_or_init(|| {
            match std::env::var_os(self.variable).filter(|text| !text.is_empty()) {
                Some(text) => text
                    .to_str()?
                    .trim()
                    .parse()
                    .ok()
                    .filter(|value| (1..=self.highest).contains(value)),
                None => Some(self.default),
            }
        })
    }

    /// Its value. A size is in bytes.
    #[inline]
    pub fn get(&self) -> usize {
        let value = self.setting().unwrap_or(self.default);
        if matches!(self.unit, Unit::Mebibytes) { value << 20 } else { value }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = if let Unit::Count(unit) = self.unit { unit } else { " MiB" };
        write!(
            formatter,
            "the limit of {}{unit}, which {} raises",
            self.setting().unwrap_or(self.default),
            self.variable
        )
    }
}
