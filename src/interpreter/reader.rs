//! A declared type as a reader: the runtime's own, with its bounds, places and words as data.

use num_bigint::BigInt;
use rulemint_build::model::{
    self, Declared, DeclaredField, DeclaredRecord, Fallback, Presence, Unit, Width,
};

use super::constant::{leak_text, limbs_of};
use super::translator::Translator;
use super::value::Value;
use crate::builtin::calendar;
use crate::input::{
    AddressType, BooleanType, BytesType, DateType, Field, Fields, InputType, JsonType, ListType,
    MapType, NumberReader, Reader, Spelling, TextType, TimestampType, read_word,
};
use crate::json::Node;
use crate::numeric::{I256, I512, Int, Integer, U256, fitting};

/// Up to this many keys of one length are tried in turn.
const FEW_KEYS: usize = 4;

/// Holds the widest input that a spec may declare.
type Widest = Int<8256, 129>;

pub enum TypeReader {
    Boolean,
    Json,
    Address,
    U64(Counts<u64>),
    I64(Counts<i64>),
    I128(Counts<i128>),
    U256(Box<Counts<U256>>),
    I256(Box<Counts<I256>>),
    I512(Box<Counts<I512>>),
    Widest(Box<Counts<Widest>>),
    Date(DateType),
    Timestamp(TimestampType),
    Text(TextType),
    Bytes(BytesType),
    Word(&'static [&'static str]),
    Record(RecordReader),
    List(Box<ListType<TypeReader>>),
    Map(Box<MapType<TypeReader>>),
}

/// A number's type, whose counts a `T` holds.
pub struct Counts<T> {
    min: T,
    max: T,
    places: usize,
    spelling: Spelling,
}

impl<T: Integer> Counts<T> {
    fn new(number: &model::NumberType, spelling: Spelling) -> Self {
        let count = |count: &BigInt| {
            let mut limbs = T::ZERO.limbs();
            let sign = if *count < BigInt::ZERO { u64::MAX } else { 0 };
            for (limb, source) in limbs
                .as_mut()
                .iter_mut()
                .zip(limbs_of(count).into_iter().chain(std::iter::repeat(sign)))
            {
                *limb = source;
            }
            T::with_limbs(limbs)
        };
        Self {
            min: count(&number.range.low),
            max: count(&number.range.high),
            places: number.unit.scale() as usize,
            spelling,
        }
    }

    #[inline(always)]
    fn read<'a>(&self, node: Node<'a>, reader: &mut Reader<'a, '_>) -> Option<Value<'a>> {
        Some(Value::of_integer(self.read_count(node, reader)?, reader.arena))
    }
}

impl<T: Integer> NumberReader for Counts<T> {
    type Count = T;

    #[inline(always)]
    fn min(&self) -> T {
        self.min
    }

    #[inline(always)]
    fn max(&self) -> T {
        self.max
    }

    #[inline(always)]
    fn places(&self) -> usize {
        self.places
    }

    #[inline(always)]
    fn spelling(&self) -> Spelling {
        self.spelling
    }
}

impl<'a> InputType<'a> for TypeReader {
    type Value = Value<'a>;

    #[inline(always)]
    fn read(&self, node: Node<'a>, reader: &mut Reader<'a, '_>) -> Option<Value<'a>> {
        let mut value = Value::Unusable;
        self.read_into(&mut value, node, reader)?;
        Some(value)
    }
}

impl TypeReader {
    /// Returning the commonest value would take it through memory in other pieces than it has.
    #[inline(always)]
    fn read_into<'a>(
        &self,
        value: &mut Value<'a>,
        node: Node<'a>,
        reader: &mut Reader<'a, '_>,
    ) -> Option<()> {
        match self {
            Self::U64(counts) => *value = Value::narrow(counts.read_count(node, reader)?),
            _ => *value = self.read_any(node, reader)?,
        }
        Some(())
    }

    fn read_any<'a>(&self, node: Node<'a>, reader: &mut Reader<'a, '_>) -> Option<Value<'a>> {
        let arena = reader.arena;
        match self {
            Self::Boolean => BooleanType.read(node, reader).map(Value::truth),
            Self::Json => JsonType.read(node, reader).map(Value::Json),
            Self::Address => AddressType.read(node, reader).map(Value::Bytes),
            Self::U64(counts) => counts.read(node, reader),
            Self::I64(counts) => counts.read(node, reader),
            Self::I128(counts) => counts.read(node, reader),
            Self::U256(counts) => counts.read(node, reader),
            Self::I256(counts) => counts.read(node, reader),
            Self::I512(counts) => counts.read(node, reader),
            Self::Widest(counts) => read_widest(counts, node, reader),
            Self::Date(ty) => {
                ty.read(node, reader).map(|date| Value::narrow(calendar::day_number(date)))
            }
            Self::Timestamp(ty) => {
                ty.read(node, reader).map(|instant| Value::narrow(instant.as_nanosecond()))
            }
            Self::Text(ty) => ty.read(node, reader).map(Value::Text),
            Self::Bytes(ty) => ty.read(node, reader).map(Value::Bytes),
            Self::Word(words) => read_word(words.iter().copied(), node, reader).map(Value::size),
            Self::Record(record) => {
                let fields = arena.filled(record.fields.len(), |_| Value::Unusable);
                record.read(node, reader, fields).then_some(Value::Parts(fields))
            }
            Self::List(ty) => ty.read(node, reader).map(Value::Parts),
            Self::Map(ty) => {
                let entries = ty.read(node, reader)?.iter();
                Some(Value::Parts(arena.list_of(
                    entries.map(|entry| Value::pair(Value::Text(entry.key), entry.value, arena)),
                )))
            }
        }
    }
}

/// Not inlined, so that other readers do not pay for its stack.
#[inline(never)]
fn read_widest<'a>(
    counts: &Counts<Widest>,
    node: Node<'a>,
    reader: &mut Reader<'a, '_>,
) -> Option<Value<'a>> {
    counts.read(node, reader)
}

pub struct RecordReader {
    /// In the order of their keys.
    fields: Vec<FieldReader>,
    /// For each length, the keys that have it, sorted, with their places in `fields`.
    keys_by_length: Vec<Vec<(&'static [u8], usize)>>,
}

struct FieldReader {
    field: Field<TypeReader>,
    if_absent: IfAbsent,
}

enum IfAbsent {
    Problem,
    Absent,
    Read(Node<'static>),
}

impl RecordReader {
    /// Puts each usable field at its place in the spec, and says whether all are usable.
    pub fn read<'a>(
        &self,
        node: Node<'a>,
        reader: &mut Reader<'a, '_>,
        values: &mut [Value<'a>],
    ) -> bool {
        let places = reader.arena.filled(self.fields.len(), |_| 0);
        let Some(mut fields) = Fields::open(node, reader, places, |key| self.slot_of(key)) else {
            return false;
        };

        let mut is_usable = true;
        for FieldReader { field, if_absent } in &self.fields {
            let node = fields.take(field, matches!(if_absent, IfAbsent::Problem), reader);
            let value = fitting(values.get_mut(field.position));
            match (node, if_absent) {
                (Some(Some(node)), _) | (Some(None), &IfAbsent::Read(node)) => {
                    let read =
                        field.read_by(|reader| field.ty.read_into(value, node, reader), reader);
                    is_usable &= read.is_some();
                }
                (Some(None), _) => *value = Value::Absent,
                (None, _) => is_usable = false,
            }
        }
        fields.close(reader);
        is_usable
    }

    #[inline(always)]
    fn slot_of(&self, key: &[u8]) -> usize {
        let keys = self.keys_by_length.get(key.len()).map_or(&[][..], Vec::as_slice);
        let found = if keys.len() <= FEW_KEYS {
            keys.iter().find(|(known, _)| is_same_key(known, key))
        } else {
            keys.binary_search_by_key(&key, |(known, _)| known)
                .ok()
                .and_then(|place| keys.get(place))
        };
        found.map_or(usize::MAX, |(_, slot)| *slot)
    }
}

/// For keys of one length. Most fit two overlapping pieces, which compare with no call.
#[inline(always)]
fn is_same_key(known: &[u8], key: &[u8]) -> bool {
    fn has_same_ends<const PIECE: usize>(known: &[u8], key: &[u8]) -> bool {
        known.first_chunk::<PIECE>() == key.first_chunk()
            && known.last_chunk::<PIECE>() == key.last_chunk()
    }
    match key.len() {
        4..8 => has_same_ends::<4>(known, key),
        8..16 => has_same_ends::<8>(known, key),
        16..=32 => has_same_ends::<16>(known, key),
        _ => known == key,
    }
}

impl Translator {
    pub fn record_reader(&mut self, record: &DeclaredRecord) -> RecordReader {
        let placed = record.fields.iter().zip(record.slots()).enumerate();
        let mut fields: Vec<_> = placed
            .map(|(position, (field, slot))| self.field_reader(field, position, slot))
            .collect();
        fields.sort_by_key(|reader| reader.field.slot);

        let longest = record.fields.iter().map(|field| field.name.len()).fold(0, usize::max);
        let mut keys_by_length = vec![Vec::new(); longest + 1];
        for FieldReader { field, .. } in &fields {
            fitting(keys_by_length.get_mut(field.name.len()))
                .push((field.name.as_bytes(), field.slot));
        }
        RecordReader { fields, keys_by_length }
    }

    fn field_reader(
        &mut self,
        declared: &DeclaredField,
        position: usize,
        slot: usize,
    ) -> FieldReader {
        let field = Field {
            name: leak_text(&declared.name),
            key: format!("\"{}\":", declared.name).leak(),
            position,
            slot,
            code: declared.error.map(|error| self.error(error)),
            ty: self.type_reader(&declared.declared),
        };
        let if_absent = match declared.fallback() {
            Some(Fallback::EmptyList) => IfAbsent::Read(Node::EMPTY_ARRAY),
            Some(Fallback::EmptyObject) => IfAbsent::Read(Node::EMPTY_OBJECT),
            Some(Fallback::Cell(text)) => IfAbsent::Read(Node::cell(leak_text(text))),
            None if declared.presence == Presence::Optional => IfAbsent::Absent,
            None => IfAbsent::Problem,
        };
        FieldReader { field, if_absent }
    }

    fn type_reader(&mut self, declared: &Declared) -> TypeReader {
        match declared {
            Declared::Boolean => TypeReader::Boolean,
            Declared::Json => TypeReader::Json,
            Declared::Address => TypeReader::Address,
            Declared::Number { number, as_number, as_given } => {
                let plain = if *as_number { Spelling::NUMBER } else { Spelling::TEXT };
                number_reader(number, if *as_given { plain.or_as_given() } else { plain })
            }
            Declared::Text(length) => {
                TypeReader::Text(TextType { min: length.min as usize, max: length.max as usize })
            }
            Declared::Bytes(length) => {
                TypeReader::Bytes(BytesType { min: length.min as usize, max: length.max as usize })
            }
            Declared::Enum(definition) => TypeReader::Word(self.constants.words(definition)),
            Declared::Record(record) => TypeReader::Record(self.record_reader(record)),
            Declared::List { item, length, keyed } => {
                let item = self.type_reader(item);
                let min = length.min as usize;
                let max = length.max as usize;
                if *keyed {
                    TypeReader::Map(Box::new(MapType { item, min, max }))
                } else {
                    TypeReader::List(Box::new(ListType { item, min, max }))
                }
            }
        }
    }
}

/// Any type that holds the range reads the same numbers, and refuses the others in the same words.
fn number_reader(number: &model::NumberType, spelling: Spelling) -> TypeReader {
    let holds = |bits, signed| Width { bits, signed }.holds(&number.range);
    match number.unit {
        Unit::Date => {
            let Counts { min, max, .. } = Counts::new(number, spelling);
            TypeReader::Date(DateType { min: calendar::date_at(min), max: calendar::date_at(max) })
        }
        Unit::Instant => {
            let Counts { min, max, .. } = Counts::new(number, spelling);
            TypeReader::Timestamp(TimestampType {
                min: calendar::instant_at(min),
                max: calendar::instant_at(max),
            })
        }
        _ if holds(64, false) => TypeReader::U64(Counts::new(number, spelling)),
        _ if holds(64, true) => TypeReader::I64(Counts::new(number, spelling)),
        _ if holds(128, true) => TypeReader::I128(Counts::new(number, spelling)),
        _ if holds(256, false) => TypeReader::U256(Box::new(Counts::new(number, spelling))),
        _ if holds(256, true) => TypeReader::I256(Box::new(Counts::new(number, spelling))),
        _ if holds(512, true) => TypeReader::I512(Box::new(Counts::new(number, spelling))),
        _ => TypeReader::Widest(Box::new(Counts::new(number, spelling))),
    }
}
