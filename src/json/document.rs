//! A parsed JSON value, stored flat in document order, and borrowed views of its parts.

use std::ops::Range;

/// What a [`Node`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `null`.
    Null,
    /// `true` or `false`.
    Boolean,
    /// A number, kept as its source text.
    Number,
    /// A string.
    String,
    /// Text from a source with no types, such as a command-line argument.
    Cell,
    /// A list.
    Array,
    /// An object.
    Object,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub const EMPTY: Self = Self { start: 0, end: 0 };

    #[inline]
    pub fn of(self, text: &str) -> &str {
        text.get(self.start as usize..self.end as usize).unwrap_or_default()
    }
}

impl From<Range<usize>> for Span {
    #[inline]
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Slot {
    pub kind: Kind,
    pub key: Span,
    pub text: Span,
    /// How many of the slots after this one lie inside it.
    pub descendants: u32,
}

/// Ends the container in the slot at `index`, which holds every slot after it.
#[inline]
pub(super) fn seal(slots: &mut [Slot], index: usize, source: Span) {
    if let Some([container, inside @ ..]) = slots.get_mut(index..) {
        (container.descendants, container.text) = (inside.len() as u32, source);
    }
}

/// A JSON value and the storage for it.
#[derive(Clone, Debug, Default)]
pub struct Document {
    /// The source, some padding, and then each string that had escapes, without them.
    pub(super) text: String,
    pub(super) slots: Vec<Slot>,
    pub(super) specials: super::special::Specials,
}

impl Document {
    /// The whole value; null while the document is empty.
    #[inline]
    #[must_use]
    pub fn root(&self) -> Node<'_> {
        Children { text: &self.text, slots: &self.slots }
            .next()
            .map_or(Node::NULL, |(_, node)| node)
    }

    /// Empties it, and keeps its memory.
    pub fn clear(&mut self) {
        self.text.clear();
        self.slots.clear();
    }

    /// Adds a scalar. `key` counts only inside an object.
    pub fn push(&mut self, key: &str, kind: Kind, text: &str) {
        let (key, text) = (self.store(key), self.store(text));
        self.slots.push(Slot { kind, key, text, descendants: 0 });
    }

    /// Adds a list or an object, which holds whatever `fill` adds.
    pub fn push_container(&mut self, key: &str, kind: Kind, fill: impl FnOnce(&mut Self)) {
        let index = self.slots.len();
        self.push(key, kind, "");
        fill(self);
        seal(&mut self.slots, index, Span::EMPTY);
    }

    /// Adds a copy of a value from another document.
    pub fn push_copy(&mut self, key: &str, node: Node<'_>) {
        match node.kind {
            Kind::Array | Kind::Object => self.push_container(key, node.kind, |copy| {
                node.children().for_each(|(key, child)| copy.push_copy(key, child));
            }),
            kind => self.push(key, kind, node.text()),
        }
    }

    pub(super) fn store(&mut self, text: &str) -> Span {
        self.text.push_str(text);
        (self.text.len() - text.len()..self.text.len()).into()
    }
}

/// A value inside a [`Document`].
#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    kind: Kind,
    /// The document's text, which `source` and the slots point into.
    text: &'a str,
    source: Span,
    slots: &'a [Slot],
}

impl<'a> Node<'a> {
    /// `null`.
    pub const NULL: Self =
        Self { kind: Kind::Null, text: "null", source: Span { start: 0, end: 4 }, slots: &[] };
    /// `[]`.
    pub const EMPTY_ARRAY: Self =
        Self { kind: Kind::Array, text: "", source: Span::EMPTY, slots: &[] };
    /// `{}`.
    pub const EMPTY_OBJECT: Self =
        Self { kind: Kind::Object, text: "", source: Span::EMPTY, slots: &[] };

    /// Text with no type of its own.
    #[must_use]
    pub const fn cell(text: &'a str) -> Self {
        Self {
            kind: Kind::Cell,
            text,
            source: Span { start: 0, end: text.len() as u32 },
            slots: &[],
        }
    }

    /// What it is.
    #[inline]
    #[must_use]
    pub fn kind(self) -> Kind {
        self.kind
    }

    /// Whether it is a list or an object.
    #[inline]
    #[must_use]
    pub fn is_container(self) -> bool {
        matches!(self.kind, Kind::Array | Kind::Object)
    }

    /// A string's content or another scalar's source text. A container has none.
    #[inline]
    #[must_use]
    pub fn text(self) -> &'a str {
        if self.is_container() { "" } else { self.source.of(self.text) }
    }

    /// The document's text from the node's start on, and how much of that is the node. Reading
    /// whole words past its end spares a branch on its length.
    #[inline(always)]
    pub(crate) fn text_and_beyond(self) -> (&'a [u8], usize) {
        let length = self.source.end - self.source.start;
        (
            self.text.as_bytes().get(self.source.start as usize..).unwrap_or_default(),
            length as usize,
        )
    }

    /// The same, cut to `BYTES`, if there are that many.
    #[inline(always)]
    pub(crate) fn window<const BYTES: usize>(self) -> Option<(&'a str, usize)> {
        let start = self.source.start as usize;
        Some((self.text.get(start..start + BYTES)?, (self.source.end - self.source.start) as usize))
    }

    /// A parsed list or object as it was written. Anything else has none.
    #[must_use]
    pub fn source(self) -> &'a str {
        if self.is_container() { self.source.of(self.text) } else { "" }
    }

    /// The content, if it is a string.
    #[must_use]
    pub fn as_str(self) -> Option<&'a str> {
        (self.kind == Kind::String).then(|| self.text())
    }

    /// An object's members, or a list's items with empty keys.
    #[inline]
    #[must_use]
    pub fn children(self) -> Children<'a> {
        Children { text: self.text, slots: self.slots }
    }

    /// The value at a dotted path, in which a number picks a list's item. A key may have dots of
    /// its own.
    #[must_use]
    pub fn at(self, path: &str) -> Option<Self> {
        if self.kind == Kind::Array {
            let (index, rest) =
                path.split_once('.').map_or((path, None), |(index, rest)| (index, Some(rest)));
            let (_, item) = self.children().nth(index.parse().ok()?)?;
            return rest.map_or(Some(item), |rest| item.at(rest));
        }
        self.children().find_map(|(key, member)| match path.strip_prefix(key)? {
            "" => Some(member),
            rest => member.at(rest.strip_prefix('.')?),
        })
    }

    /// The member with this key, if it is an object that has one.
    #[inline]
    #[must_use]
    pub fn get(self, key: &str) -> Option<Self> {
        let mut rest = Some(self.children()).filter(|_| self.kind == Kind::Object)?;
        loop {
            if let (place, name) = (rest.place(), rest.next_key()?)
                && name == key.as_bytes()
            {
                return self.children().at(place);
            }
        }
    }
}

/// The keys and values directly inside a [`Node`].
#[derive(Clone, Debug)]
pub struct Children<'a> {
    pub(super) text: &'a str,
    pub(super) slots: &'a [Slot],
}

impl<'a> Children<'a> {
    /// A place to come back to with [`Self::at`]. It is zero only at the end.
    #[inline(always)]
    pub(crate) fn place(&self) -> u32 {
        self.slots.len() as u32
    }

    #[inline(always)]
    pub(crate) fn at(&self, place: u32) -> Option<Node<'a>> {
        let (slot, rest) =
            self.slots.get(self.slots.len().wrapping_sub(place as usize)..)?.split_first()?;
        let slots = rest.get(..slot.descendants as usize).unwrap_or_default();
        Some(Node { kind: slot.kind, text: self.text, source: slot.text, slots })
    }

    /// The next key, with no work spent on its value.
    #[inline(always)]
    pub(crate) fn next_key(&mut self) -> Option<&'a [u8]> {
        let (slot, rest) = self.slots.split_first()?;
        self.slots = rest.get(slot.descendants as usize..)?;
        self.text.as_bytes().get(slot.key.start as usize..slot.key.end as usize)
    }
}

impl<'a> Iterator for Children<'a> {
    type Item = (&'a str, Node<'a>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let (slot, rest) = self.slots.split_first()?;
        let (inside, after) = rest.split_at_checked(slot.descendants as usize)?;
        self.slots = after;
        Some((
            slot.key.of(self.text),
            Node { kind: slot.kind, text: self.text, source: slot.text, slots: inside },
        ))
    }
}
