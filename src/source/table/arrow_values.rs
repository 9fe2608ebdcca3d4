//! The values of an Arrow array, each as the text that says it exactly, and a list or a struct as
//! JSON.

use arrow_array::cast::AsArray;
use arrow_array::types::{self as kinds, ArrowTemporalType};
use arrow_array::{Array, downcast_dictionary_array, downcast_integer_array};
use arrow_schema::{DataType, TimeUnit};
use jiff::Timestamp;

use crate::builtin::Show;
use crate::numeric::{Float, I256, Integer, write_float, write_units};
use crate::{ValueKind, json};

/// How many bytes a binary value has when it is a number, highest first.
const WORD_BYTES: usize = 32;
const UTC: [&str; 4] = ["UTC", "Etc/UTC", "+00:00", "Z"];

/// Appends the value in a row, and nothing for a null.
pub type Writer<'a> = Box<dyn Fn(usize, &mut String) + 'a>;

fn unless_null<'a>(array: &'a dyn Array, write: impl Fn(usize, &mut String) + 'a) -> Writer<'a> {
    match array.nulls() {
        Some(nulls) => Box::new(move |row, out| {
            if nulls.is_valid(row) {
                write(row, out)
            }
        }),
        None => Box::new(write),
    }
}

/// The writer of the field at `path` in nested structs, or what is wrong with its type.
pub fn field_writer<'a>(
    array: &'a dyn Array,
    path: &[usize],
    kind: Option<ValueKind>,
) -> Result<Writer<'a>, String> {
    match path
        .split_first()
        .and_then(|(field, rest)| Some((array.as_struct_opt()?.columns().get(*field)?, rest)))
    {
        Some((field, rest)) => Ok(unless_null(array, field_writer(field, rest, kind)?)),
        None => writer(array, kind),
    }
}

/// `kind` is that of the input that takes the values.
fn writer<'a>(array: &'a dyn Array, kind: Option<ValueKind>) -> Result<Writer<'a>, String> {
    macro_rules! each {
        ($values:expr, $write:expr) => {{
            let (values, write) = ($values, $write);
            unless_null(array, move |row, out| write(out, values.value(row)))
        }};
    }
    let (text, bytes) = (
        |out: &mut String, text: &str| out.push_str(text),
        move |out: &mut String, bytes: &[u8]| write_binary(out, bytes, kind),
    );
    Ok(match array.data_type() {
        DataType::Null => Box::new(|_, _| {}),
        DataType::Boolean => {
            each!(array.as_boolean(), |out: &mut String, truth: bool| truth.show(out))
        }
        DataType::Utf8 => each!(array.as_string::<i32>(), text),
        DataType::LargeUtf8 => each!(array.as_string::<i64>(), text),
        DataType::Utf8View => each!(array.as_string_view(), text),
        DataType::Binary => each!(array.as_binary::<i32>(), bytes),
        DataType::LargeBinary => each!(array.as_binary::<i64>(), bytes),
        DataType::BinaryView => each!(array.as_binary_view(), bytes),
        DataType::FixedSizeBinary(_) => each!(array.as_fixed_size_binary(), bytes),
        DataType::Float32 => each!(array.as_primitive::<kinds::Float32Type>(), float(kind)),
        DataType::Float64 => each!(array.as_primitive::<kinds::Float64Type>(), float(kind)),
        &DataType::Decimal32(_, scale) => {
            each!(array.as_primitive::<kinds::Decimal32Type>(), move |out: &mut String, units| {
                write_decimal(out, i64::from(units), scale)
            })
        }
        &DataType::Decimal64(_, scale) => {
            each!(array.as_primitive::<kinds::Decimal64Type>(), move |out: &mut String, units| {
                write_decimal(out, units, scale)
            })
        }
        &DataType::Decimal128(_, scale) => {
            each!(array.as_primitive::<kinds::Decimal128Type>(), move |out: &mut String, units| {
                write_decimal(out, units, scale)
            })
        }
        &DataType::Decimal256(_, scale) => {
            let values = array.as_primitive::<kinds::Decimal256Type>();
            unless_null(array, move |row, out| {
                let (low, high) = values.value(row).to_parts();
                write_decimal(
                    out,
                    I256::with_limbs([
                        low as u64,
                        (low >> 64) as u64,
                        high as u64,
                        (high >> 64) as u64,
                    ]),
                    scale,
                );
            })
        }
        DataType::Date32 => {
            each!(array.as_primitive::<kinds::Date32Type>(), |out: &mut String, days| write_moment(
                out,
                i128::from(days) * 86_400_000_000_000,
                false
            ))
        }
        DataType::Date64 => moments::<kinds::Date64Type>(array, 1_000_000, false),
        DataType::Timestamp(_, Some(zone))
            if matches!(kind, Some(ValueKind::Date)) && !UTC.contains(&&**zone) =>
        {
            return Err(format!(
                "has times in {zone}, which fall on other days in UTC: cast it to a date"
            ));
        }
        DataType::Timestamp(TimeUnit::Second, zone) => {
            moments::<kinds::TimestampSecondType>(array, 1_000_000_000, zone.is_some())
        }
        DataType::Timestamp(TimeUnit::Millisecond, zone) => {
            moments::<kinds::TimestampMillisecondType>(array, 1_000_000, zone.is_some())
        }
        DataType::Timestamp(TimeUnit::Microsecond, zone) => {
            moments::<kinds::TimestampMicrosecondType>(array, 1_000, zone.is_some())
        }
        DataType::Timestamp(TimeUnit::Nanosecond, zone) => {
            moments::<kinds::TimestampNanosecondType>(array, 1, zone.is_some())
        }
        DataType::List(_)
        | DataType::LargeList(_)
        | DataType::FixedSizeList(..)
        | DataType::Struct(_)
        | DataType::Map(..) => unless_null(array, json_writer(array, kind)?),
        _ => downcast_integer_array!(
            array => unless_null(array, move |row, out| out.push_str(itoa::Buffer::new().format(array.value(row)))),
            _ => downcast_dictionary_array!(
                array => {
                    let values = writer(array.values(), kind)?;
                    Box::new(move |row, out| array.key(row).into_iter().for_each(|key| values(key, out)))
                }
                other => return Err(format!("has the type {other}, which cannot be read: cast it to text"))
            )
        ),
    })
}

fn float<F: Float>(kind: Option<ValueKind>) -> impl Fn(&mut String, F) {
    move |out, float| {
        if kind.is_some() { write_float(out, float) } else { out.push_str(&float.to_string()) }
    }
}

fn write_decimal(out: &mut String, units: impl Integer, scale: i8) {
    write_units(out, units, scale.max(0).unsigned_abs().into(), 0);
    out.extend(std::iter::repeat_n('0', scale.min(0).unsigned_abs().into()));
}

/// Old writers leave text unmarked, so binary is hex only where it is a word, or is wanted as
/// bytes, or is no text.
fn write_binary(out: &mut String, bytes: &[u8], kind: Option<ValueKind>) {
    let text = str::from_utf8(bytes).ok().filter(|text| !text.contains(char::is_control));
    match (kind, text) {
        (Some(ValueKind::Number { .. }), _)
            if bytes.len() == WORD_BYTES && !bytes.iter().all(u8::is_ascii_digit) =>
        {
            bytes.show(out)
        }
        (Some(ValueKind::Number { .. }), None) => out
            .push_str(&format!("{} bytes of binary, where a number has {WORD_BYTES}", bytes.len())),
        (Some(ValueKind::Bytes), Some(text))
            if text.strip_prefix("0x").is_some_and(|hex| const_hex::check(hex).is_ok()) =>
        {
            out.push_str(text)
        }
        (Some(ValueKind::Bytes), _) | (_, None) => bytes.show(out),
        (_, Some(text)) => out.push_str(text),
    }
}

fn moments<T: ArrowTemporalType<Native = i64>>(
    array: &dyn Array,
    nanoseconds: i128,
    has_zone: bool,
) -> Writer<'_> {
    let values = array.as_primitive::<T>();
    unless_null(array, move |row, out| {
        write_moment(out, i128::from(values.value(row)) * nanoseconds, has_zone)
    })
}

/// With no zone it is a time on the wall, and at midnight just a date.
fn write_moment(out: &mut String, nanoseconds: i128, has_zone: bool) {
    let text = Timestamp::from_nanosecond(nanoseconds)
        .map_or_else(|_| "beyond the calendar".to_owned(), |instant| instant.to_string());
    out.push_str(if has_zone {
        &text
    } else {
        text.trim_end_matches('Z').trim_end_matches("T00:00:00")
    });
}

/// Writes JSON in which each single value is a string.
fn json_writer<'a>(array: &'a dyn Array, kind: Option<ValueKind>) -> Result<Writer<'a>, String> {
    let item_kind = kind.map(|kind| {
        if let ValueKind::List(item) | ValueKind::Map(item) = kind {
            *item
        } else {
            ValueKind::Json
        }
    });
    let list = |items: &'a dyn Array,
                bounds: Box<dyn Fn(usize) -> std::ops::Range<usize> + 'a>|
     -> Result<Writer<'a>, String> {
        let item = json_writer(items, item_kind)?;
        Ok(Box::new(move |row, out| {
            write_members(out, ['[', ']'], bounds(row), |index, out| item(index, out))
        }))
    };
    let write: Writer<'a> = match array.data_type() {
        DataType::List(_) => list(
            array.as_list::<i32>().values(),
            Box::new(|row| bounds(array.as_list::<i32>().value_offsets(), row)),
        )?,
        DataType::LargeList(_) => list(
            array.as_list::<i64>().values(),
            Box::new(|row| bounds(array.as_list::<i64>().value_offsets(), row)),
        )?,
        &DataType::FixedSizeList(_, size) => list(
            array.as_fixed_size_list().values(),
            Box::new(move |row| row * size as usize..(row + 1) * size as usize),
        )?,
        DataType::Map(..) => {
            let map = array.as_map();
            let (key, value) =
                (json_writer(map.keys(), None)?, json_writer(map.values(), item_kind)?);
            Box::new(move |row, out| {
                write_members(out, ['{', '}'], bounds(map.value_offsets(), row), |index, out| {
                    key(index, out);
                    out.push(':');
                    value(index, out);
                });
            })
        }
        DataType::Struct(fields) => {
            // A field that is no input is one of the table's other columns.
            let each = fields.iter().zip(array.as_struct().columns()).map(|(field, values)| {
                (field.name(), values, kind.map(|kind| member_of(kind, field.name())))
            });
            let members = each.filter(|(.., kind)| !matches!(kind, Some(None))).map(
                |(name, values, kind)| {
                    let (key, kind) =
                        kind.flatten().map_or((name.as_str(), None), |(key, kind)| {
                            (key.unwrap_or(name), Some(kind))
                        });
                    Ok((key, json_writer(values, kind)?))
                },
            );
            let members = members.collect::<Result<Vec<_>, String>>()?;
            Box::new(move |row, out| {
                write_members(out, ['{', '}'], &members, |(key, value), out| {
                    json::write_string(out, key);
                    out.push(':');
                    value(row, out);
                });
            })
        }
        _ => {
            let scalar = writer(array, kind)?;
            Box::new(move |row, out| {
                let start = out.len();
                scalar(row, out);
                let text = out.split_off(start);
                json::write_string(out, &text);
            })
        }
    };
    Ok(Box::new(
        move |row, out| if array.is_null(row) { out.push_str("null") } else { write(row, out) },
    ))
}

/// The input's own spelling of a field's name and its kind. A near miss stays as it is, for the
/// reader to refuse.
fn member_of(kind: ValueKind, name: &str) -> Option<(Option<&'static str>, ValueKind)> {
    let ValueKind::Record(fields) = kind else {
        return Some((None, kind.member(name).unwrap_or(ValueKind::Json)));
    };
    let same = fields
        .iter()
        .find(|field| super::columns::folded(field.name) == super::columns::folded(name));
    let near = || {
        crate::input::closest(name, fields.iter().map(|field| field.name))
            .map(|_| (None, ValueKind::Json))
    };
    same.map(|field| (Some(field.name), field.kind)).or_else(near)
}

fn bounds<T: Copy + TryInto<usize>>(offsets: &[T], row: usize) -> std::ops::Range<usize> {
    let at =
        |index: usize| offsets.get(index).and_then(|offset| (*offset).try_into().ok()).unwrap_or(0);
    at(row)..at(row + 1)
}

fn write_members<T>(
    out: &mut String,
    [open, close]: [char; 2],
    members: impl IntoIterator<Item = T>,
    write: impl Fn(T, &mut String),
) {
    out.push(open);
    for member in members {
        write(member, out);
        out.push(',');
    }
    json::close(out, close);
}
