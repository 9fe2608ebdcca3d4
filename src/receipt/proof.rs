//! Signatures: W3C Data Integrity proofs of the suite `eddsa-jcs-2022`, at `audit_signature.proof`.

use ed25519_dalek::Signature;
use sha2::{Digest, Sha256};

use super::key::{Key, from_multibase, public_key};
use crate::Timestamp;
use crate::input::Shortened;
use crate::json::{self, Kind, LongNumbers, Node};

const FIXED: [(&str, &str); 3] = [
    ("type", "DataIntegrityProof"),
    ("cryptosuite", "eddsa-jcs-2022"),
    ("proofPurpose", "assertionMethod"),
];
/// Each is checked over the whole receipt.
const MOST_PROOFS: usize = 100;

/// Who signs, and when.
#[derive(Clone, Debug)]
pub struct Signer {
    /// The key.
    pub key: Key,
    /// The time in each proof.
    pub created: Timestamp,
    /// The proof's `id`, by which a countersignature can name it.
    pub id: Option<String>,
}

fn quoted(text: &str) -> String {
    let mut json = String::new();
    json::write_string(&mut json, text);
    json
}

/// An object whose values are canonical already.
fn object<'a>(members: impl IntoIterator<Item = (&'a str, String)>) -> String {
    let mut out = String::new();
    json::write_object(&mut out, members, |out, value| out.push_str(&value));
    out
}

fn signed_bytes(options: &str, document: &[u8]) -> Vec<u8> {
    [Sha256::digest(options), Sha256::digest(document)].concat()
}

impl Signer {
    /// The proof for a receipt in canonical form, whose own proofs are just those with the
    /// `previous` ids.
    pub(super) fn proof(&self, document: &[u8], previous: &[&str]) -> String {
        let previous = match previous {
            [] => None,
            [only] => Some(quoted(only)),
            ids => {
                Some(format!("[{}]", ids.iter().map(|id| quoted(id)).collect::<Vec<_>>().join(",")))
            }
        };
        let (created, id) = (self.created.to_string(), self.id.as_deref().map(|id| ("id", id)));
        let texts = FIXED
            .into_iter()
            .chain([("created", created.as_str()), ("verificationMethod", self.key.did())])
            .chain(id);
        let mut members: Vec<_> = texts
            .map(|(key, text)| (key, quoted(text)))
            .chain(previous.map(|ids| ("previousProof", ids)))
            .collect();
        members.push((
            "proofValue",
            quoted(&self.key.sign(&signed_bytes(&object(members.clone()), document))),
        ));
        object(members)
    }

    /// The receipt in canonical form with one proof more. A countersignature also covers the proofs
    /// that it has.
    ///
    /// # Errors
    /// If it cannot be canonical, or its proofs cannot be named.
    pub fn sign(&self, receipt: Node<'_>, countersigns: bool) -> Result<String, String> {
        let earlier = proofs_of(receipt)?;
        let ids: Vec<_> = earlier.iter().filter_map(|proof| id_of(*proof)).collect();
        if let Some(id) = self.id.as_deref().filter(|id| ids.contains(id)) {
            return Err(format!("it has a proof with the id {} already", Shortened(id)));
        }
        if countersigns && (ids.is_empty() || ids.len() < earlier.len()) {
            return Err("a countersignature names earlier proofs by id, and it has none or one without: the first signer gives --proof-id".to_owned());
        }
        let mut proofs =
            earlier.iter().map(|proof| canonical(*proof)).collect::<Result<Vec<_>, _>>()?;
        let (covered, previous) =
            if countersigns { (list(&proofs), ids) } else { (None, Vec::new()) };
        let proof = self.proof(with_proof(receipt, covered)?.as_bytes(), &previous);
        if proofs.is_empty() {
            return with_proof(receipt, Some(proof));
        }
        proofs.push(proof);
        with_proof(receipt, list(&proofs))
    }
}

fn list(proofs: &[String]) -> Option<String> {
    (!proofs.is_empty()).then(|| format!("[{}]", proofs.join(",")))
}

fn id_of(proof: Node<'_>) -> Option<&str> {
    proof.get("id")?.as_str()
}

fn one_or_many(node: Option<Node<'_>>) -> Vec<Node<'_>> {
    match node.filter(|node| node.kind() != Kind::Null) {
        Some(many) if many.kind() == Kind::Array => many.children().map(|(_, one)| one).collect(),
        one => one.into_iter().collect(),
    }
}

fn proofs_of(receipt: Node<'_>) -> Result<Vec<Node<'_>>, String> {
    let proofs =
        one_or_many(receipt.get("audit_signature").and_then(|signature| signature.get("proof")));
    if proofs.len() > MOST_PROOFS {
        Err(format!("it has more than the limit of {MOST_PROOFS} proofs"))
    } else {
        Ok(proofs)
    }
}

/// The form that RFC 8785 gives, unless that would not cover every digit.
///
/// # Errors
/// If it has a number that a double cannot hold.
pub fn canonical(node: Node<'_>) -> Result<String, String> {
    let mut out = String::new();
    write_exactly(&mut out, node).map(|()| out)
}

pub(super) fn write_exactly(out: &mut String, node: Node<'_>) -> Result<(), String> {
    json::write_canonical(out, node, LongNumbers::AsDoubles).map_or(Ok(()), |number| {
        Err(format!(
            "a double cannot hold the number {}, so no hash by RFC 8785 covers its digits",
            Shortened(number)
        ))
    })
}

/// An object in canonical form, with this value or with none under one key.
fn replacing(node: Node<'_>, key: &str, value: Option<String>) -> Result<String, String> {
    let others = node
        .children()
        .filter(|(other, _)| *other != key)
        .map(|(other, member)| Ok((other, canonical(member)?)));
    Ok(object(
        others.chain(value.map(|value| Ok((key, value)))).collect::<Result<Vec<_>, String>>()?,
    ))
}

fn with_proof(receipt: Node<'_>, proof: Option<String>) -> Result<String, String> {
    let signature = receipt.get("audit_signature").unwrap_or(Node::EMPTY_OBJECT);
    if signature.kind() != Kind::Object {
        return Err("its audit_signature is not an object".to_owned());
    }
    replacing(receipt, "audit_signature", Some(replacing(signature, "proof", proof)?))
}

/// The `did:key` of each signature, or why one does not hold.
pub fn signers_of(receipt: Node<'_>) -> Result<Vec<String>, String> {
    let proofs = proofs_of(receipt)?;
    let each = proofs.iter().enumerate().map(|(index, proof)| {
        let which = if proofs.len() > 1 {
            format!("signature {}", index + 1)
        } else {
            "the signature".to_owned()
        };
        signer_of(receipt, *proof, &proofs).map_err(|cause| format!("{which} {cause}"))
    });
    each.collect()
}

fn signer_of(receipt: Node<'_>, proof: Node<'_>, all: &[Node<'_>]) -> Result<String, String> {
    let text = |key: &str| proof.get(key).and_then(Node::as_str);
    if let Some((key, wanted)) = FIXED.into_iter().find(|(key, wanted)| text(key) != Some(wanted)) {
        return Err(format!("cannot be checked: its {key} is not {wanted}"));
    }
    let (did, key) = text("verificationMethod")
        .and_then(public_key)
        .ok_or("cannot be checked: it names no Ed25519 did:key")?;
    let signature = text("proofValue")
        .and_then(from_multibase)
        .ok_or("has a proofValue that is not 64 bytes in base58")?;
    let named = one_or_many(proof.get("previousProof"));
    let is_named = |earlier: &&Node<'_>| {
        id_of(**earlier).is_some_and(|id| named.iter().any(|name| name.as_str() == Some(id)))
    };
    let covered = all
        .iter()
        .filter(is_named)
        .map(|earlier| canonical(*earlier))
        .collect::<Result<Vec<_>, _>>()?;
    if covered.len() != named.len() {
        return Err("countersigns a proof that is not there, or is there twice".to_owned());
    }
    let message = signed_bytes(
        &replacing(proof, "proofValue", None)?,
        with_proof(receipt, list(&covered))?.as_bytes(),
    );
    key.verify_strict(&message, &Signature::from_bytes(&signature))
        .or(Err(format!("does not hold: {did} did not sign this receipt as it stands")))?;
    Ok(did.to_owned())
}
