//! The receipts that one follows from.

use crate::json::{self, Node};

/// A receipt's `chain`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Chain {
    /// Each parent's execution hash and tool id.
    pub parents: Vec<(String, String)>,
    /// One more than the greatest depth among them, or 0.
    pub depth: u32,
}

/// A hash's bytes, with or without `sha256:` before it.
#[must_use]
pub fn hash_bytes(hash: &str) -> Option<[u8; 32]> {
    const_hex::decode_to_array(
        Some(hash.strip_prefix("sha256:").unwrap_or(hash)).filter(|digits| digits.len() == 64)?,
    )
    .ok()
}

impl Chain {
    /// Reads `parent_hashes`, `parent_tool_ids` and `chain_depth` from an object. A depth that is
    /// left out is the least that it can be.
    ///
    /// # Errors
    /// If they are not hashes with an id each, and a depth.
    pub fn read(chain: Node<'_>) -> Result<Self, &'static str> {
        let given = |key: &str| chain.get(key).filter(|node| node.kind() != json::Kind::Null);
        let [hashes, ids] = ["parent_hashes", "parent_tool_ids"].map(|key| {
            let list = given(key).unwrap_or(Node::EMPTY_ARRAY);
            let texts = list.children().map(|(_, item)| item.as_str());
            texts.collect::<Option<Vec<_>>>().filter(|_| list.kind() == json::Kind::Array)
        });
        let hashes = hashes
            .and_then(|hashes| hashes.into_iter().map(hash_bytes).collect::<Option<Vec<_>>>());
        let hashes = hashes.ok_or("parent_hashes is not a list of SHA-256 hashes")?;
        let ids = ids
            .filter(|ids| ids.len() == hashes.len())
            .ok_or("parent_tool_ids does not have one id for each of parent_hashes")?;
        let depth = given("chain_depth")
            .map_or(Ok(u32::from(!hashes.is_empty())), |depth| depth.text().parse());
        let depth = depth
            .ok()
            .filter(|depth| *depth > 0 || hashes.is_empty())
            .ok_or("chain_depth is not a whole number above its parents'")?;
        Ok(Self {
            parents: hashes
                .iter()
                .map(const_hex::encode)
                .zip(ids.into_iter().map(str::to_owned))
                .collect(),
            depth,
        })
    }

    /// Adds a receipt as a parent.
    ///
    /// # Errors
    /// If it has no hash, no tool id or no usable chain.
    pub fn add(&mut self, parent: Node<'_>) -> Result<(), &'static str> {
        let hash = parent.get("execution_hash").and_then(|hash| hash_bytes(hash.text()));
        let (hash, id) = hash
            .zip(parent.get("tool_id").and_then(Node::as_str))
            .ok_or("it has no execution_hash or no tool_id")?;
        let depth = Self::read(parent.get("chain").unwrap_or(Node::NULL))?.depth;
        self.depth = self.depth.max(depth.checked_add(1).ok_or("its chain is too deep")?);
        self.parents.push((const_hex::encode(hash), id.to_owned()));
        Ok(())
    }

    pub(super) fn write(&self, out: &mut String) {
        out.extend([r#"{"chain_depth":"#, itoa::Buffer::new().format(self.depth)]);
        for (key, is_hash) in [(r#","parent_hashes":["#, true), (r#","parent_tool_ids":["#, false)]
        {
            out.push_str(key);
            for (hash, id) in &self.parents {
                json::write_string(out, if is_hash { hash } else { id });
                out.push(',');
            }
            json::close(out, ']');
        }
        out.push('}');
    }
}
